package unittest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/unittest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", unittest.Plugin) }
