package sarif_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/sarif"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", sarif.Plugin) }
