package sarif_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/lint/sarif"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", sarif.Plugin) }

func FuzzParse(f *testing.F) { adaptertest.FuzzLinter(f, sarif.Plugin) }
