// Package line reads a decision that opens a line.
package line

import (
	"context"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin wants capitals, except under a decision heading.
var Plugin = &sdk.Pattern{
	Name: "line",
	Doc:  `a line that opens with PROCEED, ITERATE or ABORT, or any case under a decision heading`,
	Kind: sdk.Decision,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	headed := map[int]bool{}
	for slot := range phrase.Slots(report, "decision", "verdict", "recommendation", "ruling") {
		if n := len(matches); slot.Below {
			matches = phrase.Outcomes(matches, slot)
			headed[slot.Block] = len(matches) > n
		}
	}
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if headed[i] || b.Kind == sdk.Value || b.Kind == sdk.Cell {
			continue
		}
		s := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text}, Block: i}
		s.Skip("conditional", "conditionally", "[")
		start := s.At
		value := s.Outcome()
		// A bare FAIL is a test runner's word as often as a reviewer's.
		if value == "" && !s.Sees("fail", "failed", "fails", "block", "blocked") && s.Refusal() {
			value = phrase.Objection
		}
		if value != "" && scan.IsCapitals(b.Text[:s.At]) && isStatement(s.Cursor) {
			matches = append(matches, s.Match(start, value))
		}
	}
	return matches, nil
}

// isStatement tells "ITERATE on the parser" from "ITERATE handling is fixed".
func isStatement(c phrase.Cursor) bool {
	return c.AboutWork() || c.Sees("to", "on", "once", "after", "if", "when", "only", "provided", "subject to", "assuming", "unless", "but", "again", "for", "without")
}
