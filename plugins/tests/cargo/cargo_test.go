package cargo_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/tests/cargo"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", cargo.Plugin) }
