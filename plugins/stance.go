package plugins

import (
	"github.com/verdict/verdict/plugins/stance/blocker"
	"github.com/verdict/verdict/plugins/stance/json"
	"github.com/verdict/verdict/plugins/stance/label"
	"github.com/verdict/verdict/plugins/stance/line"
	"github.com/verdict/verdict/plugins/stance/prose"
	"github.com/verdict/verdict/sdk"
)

var stance = []sdk.Plugin{json.Plugin, label.Plugin, line.Plugin, prose.Plugin, blocker.Plugin}
