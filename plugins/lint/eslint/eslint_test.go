package eslint_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/eslint"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", eslint.Plugin) }
