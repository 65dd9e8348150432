package plugins

import (
	"github.com/verdict/verdict/plugins/ecosystem/generic"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

// generic stays last, so that a language's own rules come first.
var ecosystems = []sdk.Plugin{
	golang.Plugin,
	node.Plugin,
	python.Plugin,
	rust.Plugin,
	generic.Plugin,
}
