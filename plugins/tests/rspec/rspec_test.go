package rspec_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/rspec"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", rspec.Plugin) }
