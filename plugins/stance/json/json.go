// Package json reads a stance from JSON.
package json

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin knows GitHub's "state" and "event", and Codex's "overall_correctness".
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `a JSON member, such as {"stance": "approve"} or {"state": "CHANGES_REQUESTED"}`,
	Kind: sdk.Stance,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if b.Kind != sdk.Value || b.Label == "" {
			continue
		}
		slot := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text}, Block: i, Label: b.Label}
		switch {
		case isKey(b.Label, "stance", "verdict", "decision", "recommendation", "vote", "correctness", "assessment", "conclusion"):
			matches = wording.Matches(matches, slot, wording.Labelled)
		case isKey(b.Label, "state", "status", "event", "outcome", "result", "action"):
			matches = wording.Matches(matches, slot, status)
		case isKey(b.Label, "approved", "approve", "approval", "lgtm", "ready to merge", "ready for merge", "safe to merge"):
			matches = wording.Matches(matches, slot, wording.Answer)
		case isKey(b.Label, "changes requested", "request changes", "changes required", "needs changes") && slot.Take("true"):
			matches = append(matches, slot.Match(0, wording.Changes))
		}
	}
	return matches, nil
}

// status takes no "pass" for an approval, since it may only say that a tool ran.
func status(c *phrase.Cursor) string {
	if value := wording.Plain(c); value != "" {
		return value
	}
	if wording.Labelled(c) == wording.Changes {
		return wording.Changes
	}
	return ""
}

func isKey(key string, names ...string) bool {
	c := phrase.Cursor{Text: key}
	c.Skip("_", "-", "overall", "final", "reviewer", "review", "gate", "is")
	if qualified := c; qualified.Take("approval", "merge") {
		if qualified.Skip("_", "-"); qualified.Take(names...) {
			return qualified.AtEnd()
		}
	}
	return c.Take(names...) && c.AtEnd()
}
