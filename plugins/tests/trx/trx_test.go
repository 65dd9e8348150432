package trx_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/trx"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", trx.Plugin) }
