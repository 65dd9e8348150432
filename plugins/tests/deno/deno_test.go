package deno_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/deno"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", deno.Plugin) }
