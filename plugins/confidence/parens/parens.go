// Package parens reads a confidence in brackets.
package parens

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin wants a fraction of one: "(1)" numbers a step, and "(98%)" may be anything.
var Plugin = &sdk.Pattern{
	Name: "parens",
	Doc:  `a value in brackets, alone or after an assessment, such as "Looks good (0.87)"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for w := range phrase.Brackets(report) {
		number, before := w.Number(), w.Text[:w.Start]
		if !isFraction(number) || !w.Sees(")") {
			continue
		}
		standsAlone := (before == "" || strings.HasSuffix(before, ". ")) && len(w.Rest()) <= len(").")
		if standsAlone || isAssessment(before[phrase.ClauseStart(w.Text, w.Start):]) {
			matches = append(matches, w.Match(w.At-len(number), number))
		}
	}
	return matches, nil
}

func isFraction(number string) bool {
	return (strings.HasPrefix(number, "0.") || number == "1.0" || number == "1.00") && strings.Trim(number, "0123456789.") == ""
}

func isAssessment(clause string) bool {
	for _, end := range phrase.Find(clause, "confident", "sure", "certain", "good", "solid", "correct", "sound", "fine", "acceptable", "excellent",
		"approve", "approved", "lgtm", "ready", "complete", "completed", "done", "assessment", "quality", "proceed", "iterate", "abort") {
		if phrase.Only(clause[end:], "overall", "to me", "to merge", "to ship", "enough") {
			return true
		}
	}
	return false
}
