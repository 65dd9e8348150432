// Package json reads a stance from JSON.
package json

import (
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin knows GitHub's "state" and "event", and Codex's "overall_correctness".
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `a JSON member, such as {"stance": "approve"} or {"state": "CHANGES_REQUESTED"}`,
	Kind: sdk.Stance,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	b := &report.Blocks[i]
	slot := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text}, Label: b.Label}
	switch {
	case b.Kind != sdk.Value:
	case isKey(b.Label, "stance", "verdict", "decision", "recommendation", "vote", "correctness", "assessment", "conclusion"):
		return wording.Matches(nil, slot, wording.Labelled)
	case isKey(b.Label, "state", "status", "event", "outcome", "result", "action"):
		return wording.Matches(nil, slot, status)
	case isKey(b.Label, "approved", "approve", "approval", "lgtm", "ready to merge", "ready for merge", "safe to merge"):
		return wording.Matches(nil, slot, wording.Answer)
	case isKey(b.Label, "changes requested", "request changes", "changes required", "needs changes") && slot.Take("true"):
		return []sdk.Match{slot.Match(0, wording.Changes)}
	}
	return nil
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
