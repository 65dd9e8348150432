// Package label reads a decision or an objection after its label.
package label

import (
	"context"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves a value under its heading to the line pattern.
var Plugin = &sdk.Pattern{
	Name: "label",
	Doc:  `a labelled decision, such as "Decision: PROCEED" or "Verdict: REQUEST CHANGES"`,
	Kind: sdk.Decision,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Slots(report, "decision", "verdict", "recommendation", "ruling", "recommended action", "recommended next step") {
		if !slot.Below {
			matches = phrase.Outcomes(matches, slot)
		}
	}
	for slot := range phrase.Slots(report, "status", "assessment", "conclusion", "outcome", "result", "answer", "call", "vote") {
		word := slot.Cursor
		word.Skip()
		start := word.At
		if word.Outcome(); slot.Marked && !slot.Below && isOverall(slot.Label) && scan.IsCapitals(word.Text[start:word.At]) {
			matches = phrase.Outcomes(matches, slot)
		}
	}
	for slot := range phrase.Slots(report, "ready to merge", "ready to proceed", "ready to ship", "safe to merge") {
		slot.Skip("?", ":")
		if start := slot.At; slot.Take("no", "not yet") && slot.AtBreak() {
			slot.Label = "Verdict"
			matches = append(matches, slot.Match(start, phrase.Objection))
		}
	}
	return matches, nil
}

// isOverall accepts the looser labels only when nothing narrows them, as "Build status" does.
func isOverall(label string) bool {
	return !phrase.Only(label, "result") && phrase.Only(label, "status", "assessment", "conclusion", "outcome", "result", "answer", "call", "vote",
		"overall", "final", "review", "approval", "gate", "my")
}
