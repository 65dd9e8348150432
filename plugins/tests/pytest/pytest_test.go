package pytest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/pytest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", pytest.Plugin) }
