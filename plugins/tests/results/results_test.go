package results_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/results"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", results.Plugin) }

func FuzzResults(f *testing.F) { adaptertest.Fuzz(f, results.Plugin) }
