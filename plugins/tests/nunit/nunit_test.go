package nunit_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/nunit"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", nunit.Plugin) }
