package dotnet_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/dotnet"
	"github.com/verdict/verdict/plugins/internal/adaptertest"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", dotnet.Plugin) }

func FuzzFiles(f *testing.F) { adaptertest.FuzzEcosystem(f, dotnet.Plugin) }
