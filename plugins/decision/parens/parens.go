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
	for i := range report.Blocks {
		text := report.Blocks[i].Text
		for at := range len(text) {
			// Brackets that touch a word are a call: "exit(ABORT)".
			if text[at] != '(' || (at > 0 && text[at-1] != ' ') {
				continue
			}
			s := phrase.Slot{Cursor: phrase.Cursor{Text: text, At: at + 1}, Block: i}
			value := s.Outcome()
			if after := s.Cursor; value != "" && value == text[at+1:s.At] && after.Take(")") && (after.AtBreak() || after.Sees("because", "since", "as", "once", "if")) {
				matches = append(matches, s.Match(at+1, value))
			}
		}
	}
	return matches, nil
}
