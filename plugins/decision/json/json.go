// Package json reads a decision from JSON.
package json

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes a key such as "status" only when it holds one of the three words or an objection.
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `a JSON member, such as {"decision": "PROCEED"}`,
	Kind: sdk.Decision,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Keys(report, "decision", "verdict", "recommendation") {
		matches = phrase.Outcomes(matches, slot)
	}
	for slot := range phrase.Keys(report, "status", "outcome", "action") {
		if phrase.Only(slot.Label, "status", "outcome", "action", "overall", "final", "review", "approval", "next") && len(slot.Text) <= len("changes_requested") {
			matches = phrase.Outcomes(matches, slot)
		}
	}
	for slot := range phrase.Keys(report, "approved", "approve", "proceed") {
		if phrase.Only(slot.Label, "approved", "approve", "proceed", "is", "should", "can") && slot.Take("false") {
			matches = append(matches, slot.Match(0, phrase.Objection))
		}
	}
	return matches, nil
}
