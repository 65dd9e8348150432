package checkstyle_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/checkstyle"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", checkstyle.Plugin) }
