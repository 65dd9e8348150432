package gradle_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/gradle"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", gradle.Plugin) }
