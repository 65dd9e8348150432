package plugins

import (
	"github.com/verdict/verdict/plugins/feedback/field"
	"github.com/verdict/verdict/plugins/feedback/heading"
	"github.com/verdict/verdict/plugins/feedback/inline"
	"github.com/verdict/verdict/plugins/feedback/json"
	"github.com/verdict/verdict/plugins/feedback/section"
	"github.com/verdict/verdict/plugins/feedback/table"
	"github.com/verdict/verdict/sdk"
)

var feedback = []sdk.Plugin{json.Plugin, section.Plugin, inline.Plugin, heading.Plugin, field.Plugin, table.Plugin}
