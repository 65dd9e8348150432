package vitest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/vitest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", vitest.Plugin) }

func FuzzVitest(f *testing.F) { adaptertest.Fuzz(f, vitest.Plugin, "vitest") }
