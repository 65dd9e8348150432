// Package score reads a score for the work as a whole.
package score

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves other scores alone, such as "CVSS score" and "Lighthouse score".
var Plugin = &sdk.Pattern{
	Name: "score",
	Doc:  `an overall score, such as "Score: 0.78" or "Overall score: 7.5/10"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Keys(report, "score") {
		if isOverall(slot.Label) {
			matches = phrase.Numbers(matches, slot)
		}
	}
	for slot := range phrase.Slots(report, "score", "quality", "rating", "overall") {
		if !isOverall(slot.Label) {
			continue
		}
		if phrase.Has(slot.Label, "score") {
			matches = phrase.Numbers(matches, slot)
			continue
		}
		// Without the word "score" only a mark such as "7/10" is one: "Overall: 85%" may be coverage.
		mark := slot.Cursor
		if mark.SkipGrade(); slot.Marked && phrase.Has(slot.Label, "overall") && isMark(mark.Number()) {
			matches = phrase.Numbers(matches, slot)
		}
	}
	for slot := range phrase.Slots(report, "self assessment", "overall grade") {
		if mark := slot.Cursor; slot.Marked && !slot.Below && phrase.Only(slot.Label, "self assessment", "overall grade") {
			mark.SkipGrade()
			if number := mark.Number(); mark.AtBreak() && (isMark(number) || strings.HasPrefix(number, "0.")) {
				matches = phrase.Numbers(matches, slot)
			}
		}
	}
	return matches, nil
}

func isOverall(label string) bool {
	if phrase.Has(label, "confidence") {
		return false
	}
	label, _, _ = strings.Cut(label, "(")
	return phrase.Has(label, "overall", "composite", "consensus", "my score", "i give", "i'd give", "i would give") ||
		phrase.Only(label, "score", "final", "total", "average", "weighted", "quality", "code", "review", "reviewer", "validation", "validator",
			"approval", "my", "the", "revised", "updated", "current", "previous", "target", "minimum")
}

func isMark(number string) bool {
	_, scale, _ := strings.Cut(number, "/")
	scale = strings.TrimSpace(scale)
	return scale == "5" || scale == "10" || scale == "100"
}
