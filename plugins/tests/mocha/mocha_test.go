package mocha_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/mocha"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", mocha.Plugin) }
