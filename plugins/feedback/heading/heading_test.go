package heading_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/heading"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", heading.Plugin) }
