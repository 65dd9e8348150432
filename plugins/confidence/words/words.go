// Package words reads a confidence given as a word.
package words

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads a word only when it stands next to "confidence".
var Plugin = &sdk.Pattern{
	Name: "words",
	Doc:  `a level in words, such as "high confidence" or "Confidence: low"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	after := func(slot phrase.Slot) {
		slot.SkipLinks()
		start := slot.At
		if value := slot.Level(); value != "" && !slot.Sees("-level", "-risk") && (slot.AtBreak() ||
			slot.Sees("confidence", "that", "because", "since", "as", "given", "for", "on", "in", "due", "but", "and", "after", "now", "overall", "based")) {
			matches = append(matches, slot.Match(start, value))
		}
	}
	for slot := range phrase.Keys(report, "confidence") {
		after(slot)
	}
	for slot := range phrase.Slots(report, "confidence") {
		after(slot)
	}
	for i := range report.Blocks {
		text := report.Blocks[i].Text
		if !phrase.Has(text, "confidence") {
			continue
		}
		next := 0
		for start := range phrase.Find(text, "very", "extremely", "excellent", "outstanding", "high", "strong", "good", "moderate", "medium", "fair", "low", "weak", "poor") {
			s := phrase.Slot{Cursor: phrase.Cursor{Text: text, At: start}, Block: i, Label: "confidence"}
			if value := s.Level(); start >= next && value != "" && s.Sees("confidence", "degree of confidence", "level of confidence") {
				matches, next = append(matches, s.Match(start, value)), s.At
			}
		}
	}
	return matches, nil
}
