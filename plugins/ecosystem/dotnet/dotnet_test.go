package dotnet_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/dotnet"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", dotnet.Plugin) }
