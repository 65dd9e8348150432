package maven_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/maven"
	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", maven.Plugin) }

func FuzzFiles(f *testing.F) { adaptertest.FuzzEcosystem(f, maven.Plugin) }
