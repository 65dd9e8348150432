package xunit_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/xunit"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", xunit.Plugin) }
