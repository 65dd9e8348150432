package gradle_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/gradle"
	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", gradle.Plugin) }

func FuzzFiles(f *testing.F) { adaptertest.FuzzEcosystem(f, gradle.Plugin) }
