package section_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/section"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", section.Plugin) }
