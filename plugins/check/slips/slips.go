// Package slips warns of what is often left in new code by mistake.
package slips

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Plugin is one check for all the slips, so that a judgement has one row for them.
var Plugin = &sdk.Check{
	Name: "slips",
	Doc:  `swallowed errors, debug prints, casts to any, "existing code" comments, and private functions that only tests call`,
	Run:  run,
}

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	files := sourcesOf(c)
	return gathered(slices.Concat(elidedCode(files), neverCalled(c, files), swallowedErrors(files), debugPrints(files), casts(files))), nil
}

// gathered makes one warning of the notes that say the same of one file.
func gathered(notes []sdk.Note) (warnings []sdk.Note) {
	const mostListed = 5
	lines := map[[2]string][]string{}
	for _, n := range notes {
		key := [2]string{n.File, n.Message}
		if lines[key] = append(lines[key], strconv.Itoa(n.Line)); len(lines[key]) == 1 {
			n.Warning = true
			warnings = append(warnings, n)
		}
	}
	for i, w := range warnings {
		switch others := lines[[2]string{w.File, w.Message}][1:]; {
		case len(others) > mostListed:
			warnings[i].Message += fmt.Sprintf(" (and on %d more lines)", len(others))
		case len(others) > 0:
			warnings[i].Message += " (also on line " + strings.Join(others, ", ") + ")"
		}
	}
	return warnings
}

func casts(files []*source) (notes []sdk.Note) {
	for _, m := range newMatches(files, func(l language) string { return l.cast }) {
		if !m.isExplained() {
			notes = append(notes, m.note("cast_added", fmt.Sprintf("a new `%s` silences the type checker", m.text()),
				"mend the types so that no cast is needed, or say in a comment there why it is safe"))
		}
	}
	return notes
}
