// Package plugins lists the bundled plugins. Each is a package of its own that
// uses the public SDK only.
package plugins

import (
	"slices"

	"github.com/verdict/verdict/sdk"
)

// All returns every bundled plugin.
func All() []sdk.Plugin {
	return slices.Concat(confidence, decision, stance, citation, feedback, adapters, envelopes, ecosystems, checks, linters)
}
