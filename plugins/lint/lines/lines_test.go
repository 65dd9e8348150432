package lines_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/lines"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", lines.Plugin) }
