package plugins

import (
	"github.com/verdict/verdict/plugins/decision/json"
	"github.com/verdict/verdict/plugins/decision/keyword"
	"github.com/verdict/verdict/plugins/decision/label"
	"github.com/verdict/verdict/plugins/decision/line"
	"github.com/verdict/verdict/plugins/decision/parens"
	"github.com/verdict/verdict/sdk"
)

var decision = []sdk.Plugin{json.Plugin, label.Plugin, line.Plugin, parens.Plugin, keyword.Plugin}
