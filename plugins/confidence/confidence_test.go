package confidence_test

import (
	"testing"

	"github.com/verdict/verdict/plugins/confidence/field"
	"github.com/verdict/verdict/plugins/confidence/header"
	"github.com/verdict/verdict/plugins/confidence/json"
	"github.com/verdict/verdict/plugins/confidence/parens"
	"github.com/verdict/verdict/plugins/confidence/percent"
	"github.com/verdict/verdict/plugins/confidence/score"
	"github.com/verdict/verdict/plugins/confidence/words"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/sdktest"
)

func TestFixtures(t *testing.T) {
	for _, p := range []sdk.Plugin{json.Plugin, header.Plugin, field.Plugin, score.Plugin, percent.Plugin, parens.Plugin, words.Plugin} {
		name := p.Info().Name
		t.Run(name, func(t *testing.T) { sdktest.Run(t, name+"/testdata", p) })
	}
}
