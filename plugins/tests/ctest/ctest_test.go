package ctest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/ctest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", ctest.Plugin) }
