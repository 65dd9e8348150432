package xunit_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/xunit"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", xunit.Plugin) }

func FuzzParse(f *testing.F) { adaptertest.Fuzz(f, xunit.Plugin) }
