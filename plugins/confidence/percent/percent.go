// Package percent reads a percentage that stands for a confidence.
package percent

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin never reads a percentage of something else.
var Plugin = &sdk.Pattern{
	Name: "percent",
	Doc:  `a percentage alone on its line, or "85% confident"`,
	Kind: sdk.Confidence,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) (matches []sdk.Match) {
	text := report.Blocks[i].Text
	for at := 0; at < len(text); at++ {
		if !ascii.IsDigit(text[at]) {
			continue
		}
		s, start := phrase.Slot{Cursor: phrase.Cursor{Text: text, At: at}}, at
		number := s.Number()
		at = max(len(text)-len(strings.TrimLeft(text[at:], "0123456789.")), s.At)
		isPercent := strings.HasSuffix(number, "%") || strings.HasSuffix(strings.ToLower(number), "cent")
		switch noun := s.Cursor; {
		case noun.Take("confident", "confidence", "sure", "certain") && !noun.Sees(":") && phrase.HasScale(number):
			s.Label = strings.TrimSpace(text[s.At:noun.At])
			matches = append(matches, s.Match(start, number))
		case isPercent && start == 0 && s.AtEnd() && isOwnLine(report, i):
			matches = append(matches, s.Match(start, number))
		}
	}
	return matches
}

// isOwnLine is false for a line that a heading or a label above gives another meaning.
func isOwnLine(report *sdk.Report, i int) bool {
	if kind := report.Blocks[i].Kind; kind != sdk.Line && kind != sdk.Title {
		return false
	}
	return i == 0 || (report.Blocks[i].Parent != i-1 && !strings.HasSuffix(report.Blocks[i-1].Text, ":"))
}
