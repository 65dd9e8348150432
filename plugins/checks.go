package plugins

import (
	"github.com/verdict/verdict/plugins/check/empty"
	"github.com/verdict/verdict/plugins/check/hardcoded"
	"github.com/verdict/verdict/plugins/check/placeholders"
	"github.com/verdict/verdict/plugins/check/skips"
	"github.com/verdict/verdict/plugins/check/slips"
	"github.com/verdict/verdict/plugins/check/suppressions"
	"github.com/verdict/verdict/sdk"
)

var checks = []sdk.Plugin{empty.Plugin, skips.Plugin, hardcoded.Plugin, suppressions.Plugin, placeholders.Plugin, slips.Plugin}
