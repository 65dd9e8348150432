package ruby_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/ruby"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", ruby.Plugin) }
