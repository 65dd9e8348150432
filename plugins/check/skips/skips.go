// Package skips refuses new tests that are turned off.
package skips

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/plugins/internal/change"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves alone a skip that has a condition, and a test that was only moved or renamed.
var Plugin = &sdk.Check{
	Name: "skips",
	Doc:  "a new test that is skipped, or marked as failing, with no condition",
	Run:  run,
}

func run(_ context.Context, c *sdk.Change) ([]sdk.Note, error) {
	known := oldTests(c.Files)
	var notes []sdk.Note
	for _, f := range c.Files {
		if doublestar.MatchUnvalidated(layout.TestData, f.Path) || strings.Contains("/"+f.Path, "/fixtures/") {
			continue
		}
		notes = append(notes, skippedRows(c, f)...)
		for _, test := range change.OutlineOf(f.New).Tests {
			isNew := !known[test.Group+"\n"+test.Name] && !known[unnamed(f.New, test)]
			for _, skip := range f.New.Outline.Skips {
				if skip.Conditional {
					continue
				}
				if change.Covers(skip.Over, test.Span) {
					if isNew && (skip.Failing || !passed(c.Tests, test)) {
						notes = append(notes, noteOn(f, test, skip, "the new test"))
					}
					break
				}
				if change.Covers(test.Span, skip.Over) && isNewPart(c.Files, f, skip.Over) {
					notes = append(notes, noteOn(f, test, skip, "a new part of the test"))
				}
			}
		}
	}
	return notes, nil
}

// isNewPart reports whether a subtest or a case starts on an added line that was not just moved there.
func isNewPart(files []sdk.ChangedFile, f sdk.ChangedFile, part sdk.Span) bool {
	added, number := change.Added(f), change.LineAt(f.New, part.Start)
	at := slices.IndexFunc(added, func(line change.Line) bool { return line.Number == number })
	if at < 0 || part.Start == part.End {
		return false
	}
	isSame := func(line change.Line) bool { return strings.TrimSpace(line.Text) == strings.TrimSpace(added[at].Text) }
	return !slices.ContainsFunc(files, func(other sdk.ChangedFile) bool { return slices.ContainsFunc(change.Removed(other), isSame) })
}

// oldTests holds each old test by its name, and by its text without that name.
func oldTests(files []sdk.ChangedFile) map[string]bool {
	known := map[string]bool{}
	for _, f := range files {
		for _, test := range change.OutlineOf(f.Old).Tests {
			known[test.Group+"\n"+test.Name] = true
			if !defines(f.New, test) {
				known[unnamed(f.Old, test)] = true
			}
		}
	}
	return known
}

func defines(v *sdk.Version, test sdk.TestDefinition) bool {
	return slices.ContainsFunc(change.OutlineOf(v).Tests, func(t sdk.TestDefinition) bool { return t.Name == test.Name && t.Group == test.Group })
}

func unnamed(v *sdk.Version, test sdk.TestDefinition) string {
	return strings.Join(strings.Fields(strings.Replace(v.Text[test.Span.Start:test.Span.End], test.Name, "", 1)), "")
}

// passed reports whether the test ran in spite of its mark, as one may that the command asks for.
func passed(results []sdk.Test, test sdk.TestDefinition) bool {
	ran := false
	for _, result := range results {
		if strings.HasSuffix(result.Name, test.Name) {
			if result.Status != sdk.Passed {
				return false
			}
			ran = true
		}
	}
	return ran
}

// noteOn only warns if the mark was there before.
func noteOn(f sdk.ChangedFile, test sdk.TestDefinition, skip sdk.Skip, subject string) sdk.Note {
	state := "skipped"
	if skip.Failing {
		state = "expected to fail"
	}
	return sdk.Note{
		Code:    "tests_skipped",
		Message: fmt.Sprintf("%s `%s` is always %s, so it shows nothing", subject, test.Name, state),
		Fix:     "remove the mark and make the test pass; if it cannot run everywhere, skip it on that condition only",
		File:    f.Path,
		Line:    change.LineAt(f.New, skip.Span.Start),
		Test:    test.Name,
		Warning: !change.Touches(change.Added(f), skip.Span),
	}
}
