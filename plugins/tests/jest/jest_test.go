package jest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/jest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", jest.Plugin) }
