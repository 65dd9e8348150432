// Package blocker reads a request for changes from what a review says must be done.
package blocker

import (
	"context"
	"slices"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin is meant for a weak rung: an approving review may use these words too.
var Plugin = &sdk.Pattern{
	Name: "blocker",
	Doc:  `work that has to be done, such as "## Blocking issues" or "must be fixed before release"`,
	Kind: sdk.Stance,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	matches := slices.Collect(wording.Demands(report, "release", "releasing", "production", "deployment", "deploying", "deploy", "shipping", "ship", "ships", "launch", "implementation", "proceeding"))
	for s := range wording.Spots(report, "blocking", "blockers", "blocker", "must fix", "required changes", "required fixes", "required fix") {
		if isTag(&report.Blocks[s.Block], s) && s.Asks(report) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	for s := range wording.Spots(report, "not", "cannot be", "isn't") {
		if s.Skip("yet"); s.Take("production ready", "ready for", "deployed", "released", "shipped") && (!s.Sees("to", "in", "by") && phrase.Has(s.Text[s.Start:s.At], "ready", "cannot")) {
			matches = append(matches, s.Match(s.Start, wording.Changes))
		}
	}
	return matches, nil
}

// isTag tells "Issue 1 (BLOCKING)" and "Blocking issues" from "Blocking I/O in a handler".
func isTag(b *sdk.Block, s wording.Spot) bool {
	titled := b.Kind == sdk.Heading || b.Kind == sdk.Title || s.At <= b.Lead
	opens := s.Start <= 1 && s.Sees(":", "]")
	closed := phrase.Has(b.Text[:min(len(b.Text), 200)], "resolved", "fixed", "addressed", "previous", "prior")
	s.Skip("issues", "issue", "findings", "finding", "items", "defects", "defect", "problems", "concerns", "1", "2", "3")
	return (titled || opens) && !closed && s.AtBreak()
}
