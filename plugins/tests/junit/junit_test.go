package junit_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/junit"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", junit.Plugin) }
