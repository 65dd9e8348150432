package ruff_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/lint/ruff"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", ruff.Plugin) }
