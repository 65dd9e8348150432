package tap_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/tap"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", tap.Plugin) }
