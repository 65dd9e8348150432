package ruff_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/lint/ruff"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", ruff.Plugin) }

func FuzzParse(f *testing.F) { adaptertest.FuzzLinter(f, ruff.Plugin) }
