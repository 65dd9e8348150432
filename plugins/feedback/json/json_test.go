package json_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/json"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", json.Plugin) }
