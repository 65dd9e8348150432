package gotest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/gotest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", gotest.Plugin) }
