package tap_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/tap"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", tap.Plugin) }

func FuzzTAP(f *testing.F) { adaptertest.Fuzz(f, tap.Plugin, "node", "mocha-tap", "vitest-tap") }
