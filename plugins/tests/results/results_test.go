package results_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/results"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", results.Plugin) }
