package pyright_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/pyright"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", pyright.Plugin) }
