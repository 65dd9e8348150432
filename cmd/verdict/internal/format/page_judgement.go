package format

import (
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

//go:embed page_judgement.html
var judgementSource string

// Bounds on the page. The diff's lines come bounded.
const (
	mostItems   = 100 // of a list
	mostFiles   = 300
	longestText = 2000 // characters
)

// some is the start of a list.
type some[T any] struct {
	Items []T
	More  int
}

func first[T any](all []T, most int) some[T] {
	return some[T]{all[:min(len(all), most)], max(len(all)-most, 0)}
}

// judgementPage writes a judgement as one HTML page, which loads nothing and runs no script.
func judgementPage(out *screen.Screen, j *result.Judgement) error {
	var claims []string
	for _, c := range j.NotableClaims() {
		claims = append(claims, contradiction(c))
	}
	checks := slices.DeleteFunc(slices.Clone(j.Checks), func(c result.Check) bool { return !isShown(c) })
	text, err := page(judgementSource, "judgement", map[string]any{
		"Decision": j.Decision, "Task": j.Task, "Circumstances": circumstances(j),
		"Checks":   first(checks, mostItems),
		"Criteria": first(j.Criteria, mostItems), "Caveat": criteriaCaveat,
		"Reasons":  first(result.CondenseReasons(j.Reasons), mostItems),
		"Warnings": first(j.Notable(), mostItems),
		"Failures": first(failures(j.Feedback.FailingTests), mostItems),
		"Claims":   first(claims, mostItems),
		"Findings": first(j.Feedback.Findings, mostItems),
		"Diff":     annotatedDiff(j),
	}, template.FuncMap{
		"clip":    func(text string) string { return fitWidth(text, longestText) },
		"spaced":  func(name string) string { return strings.ReplaceAll(name, "_", " ") },
		"sign":    func(status result.CheckStatus) string { return mark(status).Text },
		"counted": counted, "statusOf": statusOf,
	})
	if err != nil {
		return err
	}
	// The page may be printed in a log, where GitHub's runner obeys these.
	_, err = out.Write([]byte(strings.NewReplacer("::", ":&#58;", "##[", "##&#91;").Replace(text)))
	return err
}
