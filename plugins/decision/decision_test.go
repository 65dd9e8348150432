package decision_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/decision/json"
	"github.com/verdict/verdict/plugins/decision/keyword"
	"github.com/verdict/verdict/plugins/decision/label"
	"github.com/verdict/verdict/plugins/decision/line"
	"github.com/verdict/verdict/plugins/decision/parens"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) {
	for _, p := range []sdk.Plugin{json.Plugin, label.Plugin, line.Plugin, parens.Plugin, keyword.Plugin} {
		name := p.Info().Name
		t.Run(name, func(t *testing.T) { sdktest.Run(t, name+"/testdata", p) })
	}
}
