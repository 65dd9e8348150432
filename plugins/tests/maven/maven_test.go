package maven_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/plugins/tests/maven"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", maven.Plugin) }

func FuzzParse(f *testing.F) { adaptertest.Fuzz(f, maven.Plugin) }
