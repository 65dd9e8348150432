// Package plugins lists the bundled plugins. Each is a package of its own that
// uses the public SDK only.
package plugins

import (
	"slices"

	"github.com/verdict/verdict/plugins/check/empty"
	"github.com/verdict/verdict/plugins/check/hardcoded"
	"github.com/verdict/verdict/plugins/check/placeholders"
	"github.com/verdict/verdict/plugins/check/skips"
	"github.com/verdict/verdict/plugins/check/slips"
	"github.com/verdict/verdict/plugins/check/suppressions"
	"github.com/verdict/verdict/plugins/ecosystem/cmake"
	"github.com/verdict/verdict/plugins/ecosystem/deno"
	"github.com/verdict/verdict/plugins/ecosystem/django"
	"github.com/verdict/verdict/plugins/ecosystem/dotnet"
	"github.com/verdict/verdict/plugins/ecosystem/generic"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/gradle"
	"github.com/verdict/verdict/plugins/ecosystem/linting"
	"github.com/verdict/verdict/plugins/ecosystem/maven"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/php"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/ruby"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/plugins/envelope/claude"
	"github.com/verdict/verdict/plugins/envelope/codex"
	"github.com/verdict/verdict/plugins/envelope/copilot"
	"github.com/verdict/verdict/plugins/envelope/gemini"
	"github.com/verdict/verdict/plugins/envelope/opencode"
	"github.com/verdict/verdict/plugins/lint/checkstyle"
	"github.com/verdict/verdict/plugins/lint/eslint"
	"github.com/verdict/verdict/plugins/lint/lines"
	"github.com/verdict/verdict/plugins/lint/pyright"
	"github.com/verdict/verdict/plugins/lint/ruff"
	"github.com/verdict/verdict/plugins/lint/sarif"
	"github.com/verdict/verdict/plugins/lint/tsc"
	"github.com/verdict/verdict/sdk"
)

// All returns every bundled plugin.
func All() []sdk.Plugin {
	return slices.Concat(confidence, decision, stance, citation, feedback, adapters, envelopes, ecosystems, checks, linters)
}

var checks = []sdk.Plugin{empty.Plugin, skips.Plugin, hardcoded.Plugin, suppressions.Plugin, placeholders.Plugin, slips.Plugin}

var envelopes = []sdk.Plugin{claude.Plugin, codex.Plugin, gemini.Plugin, copilot.Plugin, opencode.Plugin}

// lines stays last: it is the loosest format, and reads some of the others' output too.
var linters = []sdk.Plugin{
	sarif.Plugin,
	checkstyle.Plugin,
	eslint.Plugin,
	pyright.Plugin,
	tsc.Plugin,
	ruff.Plugin,
	lines.Plugin,
}

// generic stays last, so that a language's own rules come first.
var ecosystems = []sdk.Plugin{
	golang.Plugin,
	node.Plugin,
	deno.Plugin,
	python.Plugin,
	django.Plugin,
	rust.Plugin,
	ruby.Plugin,
	php.Plugin,
	maven.Plugin,
	gradle.Plugin,
	cmake.Plugin,
	dotnet.Plugin,
	linting.Plugin,
	generic.Plugin,
}
