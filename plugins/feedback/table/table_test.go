package table_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/feedback/table"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) { sdktest.Run(t, "testdata", table.Plugin) }
