package bun_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/bun"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", bun.Plugin) }
