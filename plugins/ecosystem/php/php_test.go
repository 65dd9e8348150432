package php_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/php"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", php.Plugin) }
