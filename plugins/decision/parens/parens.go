// Package parens reads a decision in brackets.
package parens

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin wants the word alone in its brackets, in capitals.
var Plugin = &sdk.Pattern{
	Name: "parens",
	Doc:  `a decision in brackets, such as "My call (PROCEED)"`,
	Kind: sdk.Decision,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for w := range phrase.Brackets(report) {
		isCall := w.Start > 0 && w.Text[w.Start-1] != ' ' // "exit(ABORT)"
		value := w.Outcome()
		if isCall || value == "" || value != w.Text[w.Start+1:w.At] {
			continue
		}
		if after := w.Cursor; after.Take(")") && (after.AtBreak() || after.Sees("because", "since", "as", "once", "if")) {
			matches = append(matches, w.Match(w.Start+1, value))
		}
	}
	return matches, nil
}
