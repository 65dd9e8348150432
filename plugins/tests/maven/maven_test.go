package maven_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/maven"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", maven.Plugin) }
