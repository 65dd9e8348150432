package vitest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/vitest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", vitest.Plugin) }
