package plugins

import (
	"github.com/verdict/verdict/plugins/confidence/field"
	"github.com/verdict/verdict/plugins/confidence/header"
	"github.com/verdict/verdict/plugins/confidence/json"
	"github.com/verdict/verdict/plugins/confidence/parens"
	"github.com/verdict/verdict/plugins/confidence/percent"
	"github.com/verdict/verdict/plugins/confidence/score"
	"github.com/verdict/verdict/plugins/confidence/words"
	"github.com/verdict/verdict/sdk"
)

var confidence = []sdk.Plugin{json.Plugin, header.Plugin, field.Plugin, score.Plugin, percent.Plugin, parens.Plugin, words.Plugin}
