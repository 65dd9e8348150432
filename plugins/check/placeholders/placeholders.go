// Package placeholders warns of functions that were left unwritten beside real work.
package placeholders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/sdk"
)

// Plugin reports only functions that say that they are unfinished.
var Plugin = &sdk.Check{
	Name: "placeholders",
	Doc:  "new functions that say that they are still to be written",
	Run:  run,
}

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	var notes []sdk.Note
	for _, f := range c.Files {
		for _, stub := range change.Placeholders(f) {
			if !stub.Admitted || isAbstract(f.New, stub) {
				continue
			}
			notes = append(notes, sdk.Note{
				Code:    "placeholder_added",
				Message: fmt.Sprintf("`%s` is only a placeholder", stub.Name),
				Fix:     "write its body, or remove it if the task does not need it",
				File:    f.Path,
				Line:    change.LineAt(f.New, stub.Span.Start),
				Warning: true,
			})
		}
	}
	if len(notes) == 0 || !slices.ContainsFunc(c.Files, change.IsWork) {
		return nil, nil // placeholders alone are empty work
	}
	return notes, nil
}

// isAbstract recognises the customary way to leave a method to subclasses.
func isAbstract(v *sdk.Version, stub change.Placeholder) bool {
	body := v.Text[stub.Body.Start:stub.Body.End]
	return strings.Contains(stub.Name, ".") && strings.Contains(body, "NotImplementedError") && !strings.Contains(body, "TODO")
}
