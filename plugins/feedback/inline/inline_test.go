package inline_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/inline"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", inline.Plugin) }
