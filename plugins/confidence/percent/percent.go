// Package percent reads a percentage that stands for a confidence.
package percent

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin never reads a percentage of something else.
var Plugin = &sdk.Pattern{
	Name: "percent",
	Doc:  `a percentage alone on its line, or "85% confident"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		for at := 0; at < len(b.Text); at++ {
			if b.Text[at]-'0' > 9 {
				continue
			}
			start := at
			for at < len(b.Text) && (b.Text[at]-'0' <= 9 || b.Text[at] == '.') {
				at++
			}
			s := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text, At: start}, Block: i}
			number := s.Number()
			at = max(at, s.At)
			isPercent := strings.HasSuffix(number, "%") || strings.HasSuffix(strings.ToLower(number), "cent")
			switch noun := s.Cursor; {
			case !phrase.HasScale(number):
			case noun.Take("confident", "confidence", "sure", "certain") && !noun.Sees(":"):
				s.Label = strings.TrimSpace(b.Text[s.At:noun.At])
				matches = append(matches, s.Match(start, number))
			case isPercent && start == 0 && s.AtEnd() && isOwnLine(report, i):
				matches = append(matches, s.Match(start, number))
			}
		}
	}
	return matches, nil
}

// isOwnLine is false for a line that a heading or a label above gives another meaning.
func isOwnLine(report *sdk.Report, i int) bool {
	if kind := report.Blocks[i].Kind; kind != sdk.Line && kind != sdk.Title {
		return false
	}
	return i == 0 || (report.Blocks[i].Parent != i-1 && !strings.HasSuffix(report.Blocks[i-1].Text, ":"))
}
