package ctrf_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/ctrf"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", ctrf.Plugin) }
