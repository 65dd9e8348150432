package citation_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/citation/json"
	"github.com/verdict/verdict/plugins/citation/line"
	"github.com/verdict/verdict/plugins/citation/list"
	"github.com/verdict/verdict/plugins/citation/table"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) {
	for _, p := range []sdk.Plugin{json.Plugin, table.Plugin, line.Plugin, list.Plugin} {
		name := p.Info().Name
		t.Run(name, func(t *testing.T) { sdktest.Run(t, name+"/testdata", p) })
	}
}
