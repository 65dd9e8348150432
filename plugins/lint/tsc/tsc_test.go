package tsc_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/tsc"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", tsc.Plugin) }
