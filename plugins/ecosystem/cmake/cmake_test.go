package cmake_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/cmake"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", cmake.Plugin) }
