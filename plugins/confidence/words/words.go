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
	var last phrase.Word // "very high" holds "high"
	for w := range phrase.Words(report, "very", "extremely", "excellent", "outstanding", "high", "strong", "good", "moderate", "medium", "fair", "low", "weak", "poor") {
		w.At, w.Label = w.Start, "confidence"
		isNew := w.Block > last.Block || w.Start >= last.At
		if value := w.Level(); isNew && value != "" && w.Sees("confidence", "degree of confidence", "level of confidence") {
			matches, last = append(matches, w.Match(w.Start, value)), w
		}
	}
	return matches, nil
}
