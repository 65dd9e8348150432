package field_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/field"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", field.Plugin) }
