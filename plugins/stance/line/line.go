// Package line reads a stance that stands by itself.
package line

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/wording"
	"github.com/verdict/verdict/sdk"
)

// Plugin looks at the start of a line, after a score, and at the end of a review's title.
var Plugin = &sdk.Pattern{
	Name: "line",
	Doc:  `a stance that opens a line or follows a score, such as "LGTM" or "9/10, merge after the fix"`,
	Kind: sdk.Stance,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		wrapped := b.Continues && b.Text != "" && b.Text[0] >= 'a' && len(report.Blocks[i-1].Text) > 60
		if b.Kind == sdk.Value || b.Kind == sdk.Cell || wrapped {
			continue
		}
		s := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text}, Block: i}
		read := wording.Plain
		if at := afterScore(b.Text); at > 0 {
			s.At, read = at, wording.Labelled
		} else if at := afterTitle(b); at > 0 {
			s.At, read = at, wording.Labelled
		} else if s.Take("looks good") && s.AtEnd() {
			matches = append(matches, s.Match(0, wording.Approve))
			continue
		} else if s.At = 0; len(report.Blocks) == 1 || b.Checked && scan.IsCapitals(b.Text) {
			read = wording.Labelled
		}
		for _, m := range wording.Matches(nil, s, read) {
			if isName(report, m) || m.Value == wording.Approve && isTopic(b, m) {
				break
			}
			matches = append(matches, m)
		}
	}
	return matches, nil
}

// isName knows words that name a field or a list: "Approved: no", "Pass/Fail: ...", "Changes required: none".
func isName(report *sdk.Report, m sdk.Match) bool {
	if m.Value == wording.Changes {
		return wording.ListsNothing(report, m.Block, m.End)
	}
	b := &report.Blocks[m.Block]
	after := phrase.Cursor{Text: b.Text, At: m.End}
	ahead := after.Ahead(32)
	if after.Sees("for", "to", "/") {
		return strings.ContainsAny(ahead, ":?")
	}
	isEmoticon := strings.HasPrefix(ahead, " :") && len(ahead) > 2 && ahead[2] != ' ' // ":+1:", ":)"
	return after.Sees(":", "changes", "change") && !after.Sees("change.") && !isEmoticon
}

// isTopic reports whether a stance ends a subheading, such as "Review note 2 — ACCEPTED".
// Unless that numbers a round, it is about one part.
func isTopic(b *sdk.Block, m sdk.Match) bool {
	endsTitle := m.Start > 0 && afterTitle(b) > 0
	title := b.Text[:m.Start]
	namesRound := phrase.Has(title, "round", "cycle") && strings.ContainsAny(title, "0123456789")
	return endsTitle && (wording.NamesPart(title) || b.Parent >= 0 && !namesRound)
}

// afterScore returns where the remark in "Score: 9/10 - merge after the fix" starts, or 0.
func afterScore(text string) int {
	c := phrase.Cursor{Text: text}
	c.Skip("overall", "final", "review", "quality", "score", "rating", "confidence", "verdict", "grade", ":")
	if !phrase.HasScale(c.Number()) || !c.Take("-", "—", "–", ",", ".", "(", "|", ";") {
		return 0
	}
	return c.At
}

// afterTitle returns where the last part of "Review, cycle 1: REJECTED" starts, or 0.
func afterTitle(b *sdk.Block) int {
	if b.Kind != sdk.Heading && b.Kind != sdk.Title {
		return 0
	}
	at := len(b.Text) - len(scan.AfterLast(b.Text, ": ", " - ", "— ", "– "))
	if !phrase.Has(b.Text[:at], "review", "round", "cycle") {
		return 0
	}
	return at
}
