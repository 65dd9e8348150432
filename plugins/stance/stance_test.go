package stance_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/stance/blocker"
	"github.com/verdict/verdict/plugins/stance/json"
	"github.com/verdict/verdict/plugins/stance/label"
	"github.com/verdict/verdict/plugins/stance/line"
	"github.com/verdict/verdict/plugins/stance/prose"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) {
	for _, p := range []sdk.Plugin{json.Plugin, label.Plugin, line.Plugin, prose.Plugin, blocker.Plugin} {
		name := p.Info().Name
		t.Run(name, func(t *testing.T) { sdktest.Run(t, name+"/testdata", p) })
	}
}
