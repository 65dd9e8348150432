package plugins

import (
	"github.com/verdict/verdict/plugins/confidence/field"
	"github.com/verdict/verdict/sdk"
)

var confidence = []sdk.Plugin{field.Plugin}
