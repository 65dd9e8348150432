package gotest_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/gotest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", gotest.Plugin) }

func FuzzGotest(f *testing.F) { adaptertest.Fuzz(f, gotest.Plugin, "go") }
