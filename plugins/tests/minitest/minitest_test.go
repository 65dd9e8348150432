package minitest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/minitest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", minitest.Plugin) }
