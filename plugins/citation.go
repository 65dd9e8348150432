package plugins

import (
	"github.com/verdict/verdict/plugins/citation/json"
	"github.com/verdict/verdict/plugins/citation/line"
	"github.com/verdict/verdict/plugins/citation/list"
	"github.com/verdict/verdict/plugins/citation/table"
	"github.com/verdict/verdict/sdk"
)

var citation = []sdk.Plugin{json.Plugin, table.Plugin, line.Plugin, list.Plugin}
