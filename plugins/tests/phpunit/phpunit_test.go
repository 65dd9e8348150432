package phpunit_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/phpunit"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", phpunit.Plugin) }
