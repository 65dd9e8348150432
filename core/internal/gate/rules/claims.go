package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// compareClaims lists what implementers said, of these kinds, beside the evidence.
func compareClaims(e *Evidence, kinds ...claims.Kind) []result.Claim {
	all := []result.Claim{}
	total := result.TestRun{Green: true, Counted: true}
	for _, s := range e.Suites {
		total.Green, total.Counted = total.Green && s.Now.Green, total.Counted && s.Now.Counted
		total.Passed, total.Failed, total.Skipped = total.Passed+s.Now.Passed, total.Failed+s.Now.Failed, total.Skipped+s.Now.Skipped
		total.Errors = append(total.Errors, s.Now.Errors...)
		total.Tests, total.Failures = append(total.Tests, s.Now.Tests...), append(total.Failures, s.Now.Failures...)
	}
	for _, a := range e.Answers {
		if a.Role != config.Implementer || a.Reading == nil {
			continue
		}
		seen := map[string]bool{}
		for _, c := range claims.Find(a.Reading.Text) {
			claim := result.Claim{Agent: a.Name, Line: c.Line, Text: c.Text}
			switch {
			case seen[c.Text+c.Names] || !slices.Contains(kinds, c.Kind):
				continue
			case c.Kind == claims.TestsPass && len(e.Suites) > 0:
				if claim.Evidence, claim.Contradicted = e.comparePassing(c, &total); claim.Evidence == "" {
					continue
				}
			case c.Kind == claims.TestsAdded && e.isQuietTurn():
				continue // it may speak of an earlier turn's tests
			case c.Kind == claims.TestsAdded && e.Changes != nil && len(e.Suites) > 0:
				added, known := e.addedTests()
				claim.Evidence, claim.Contradicted = "the change adds "+text.Count(added, "test"), added < max(c.Count, 1)
				if !known && claim.Contradicted {
					continue
				}
			case c.Kind == claims.FileChanged && e.Changes != nil:
				if claim.Evidence = "it changed"; !e.changed(c.Path) {
					claim.Evidence, claim.Contradicted = "it did not change", true
				}
			case c.Kind == claims.SameBehaviour && len(e.newExpectations()) > 0:
				claim.Evidence, claim.Contradicted = text.Subject(compare.Names(e.newExpectations()), "now expects something else", "now expect something else"), true
			case c.Kind == claims.LintClean || c.Kind == claims.TypesClean:
				claim = e.compareClean(c, claim)
			case c.Kind == claims.OldFailure:
				claim = e.compareOldFailure(c, &total, claim)
			default:
				continue
			}
			seen[c.Text+c.Names] = true
			all = append(all, claim)
		}
	}
	return all
}

// claimed lists all that the implementers say they did.
func (e *Evidence) claimed() (all []claims.Claim) {
	for _, a := range e.answersOf(config.Implementer) {
		if a.Reading != nil {
			all = append(all, claims.Find(a.Reading.Text)...)
		}
	}
	return all
}

// comparePassing sets a claim that tests pass beside the run. There is no evidence for one that names no test of the run.
func (e *Evidence) comparePassing(c claims.Claim, run *result.TestRun) (evidence string, contradicted bool) {
	var against []result.Test
	switch c.Scope {
	case claims.Named:
		return compareNamed(c.Names, run)
	case claims.New:
		against = e.newFailures()
	case claims.Excepted:
		against = notExcepted(c, run)
	case claims.Every, claims.Some:
	}
	if len(against) > 0 {
		return text.Subject(compare.Names(against), "fails", "fail"), true
	}
	nothingRan := len(run.Errors) > 0 && run.Passed == 0
	return run.Summary(), nothingRan || (c.All && !run.Green) || (run.Counted && c.Count > run.Passed)
}

func compareNamed(names string, run *result.TestRun) (evidence string, contradicted bool) {
	if failing := namedIn(names, run.Failures); len(failing) > 0 {
		return text.Subject(compare.Names(failing), "fails", "fail"), true
	}
	named := namedIn(names, run.Tests)
	switch {
	case len(named) == 0:
		return "", false
	case !slices.ContainsFunc(named, hasPassed):
		return text.Subject(compare.Names(named), "was skipped", "were skipped"), true
	}
	return text.Subject(compare.Names(named), "passes", "pass"), false
}

func hasPassed(t result.Test) bool { return t.Status == result.Passed }

// newFailures lists the failing tests that the baseline is known not to have had.
func (e *Evidence) newFailures() (failures []result.Test) {
	for _, s := range e.Suites {
		before := compare.Index(compare.Follow(s.Before, &s.Now))
		for _, t := range s.Now.Failures {
			if before.Whole && len(s.Before.Tests) >= s.Before.Passed+s.Before.Failed && !before.Lists(t) {
				failures = append(failures, t)
			}
		}
	}
	return failures
}

// notExcepted lists the failures that an exception does not account for.
func notExcepted(c claims.Claim, run *result.TestRun) []result.Test {
	rest := slices.DeleteFunc(withoutParents(run.Failures), func(t result.Test) bool {
		inNamedFile := t.File != nil && mentions(c.Names, path.Base(*t.File))
		return namesTest(c.Names, t) || inNamedFile || mentions(c.Names, t.Suite)
	})
	namesWrongTest := len(namedIn(c.Names, run.Failures)) == 0 && len(namedIn(c.Names, run.Tests)) > 0 && !c.Elsewhere
	if len(rest) > c.Unnamed || namesWrongTest {
		return rest
	}
	return nil
}

// newExpectations lists the tests that had to be given other values or data. One that only follows a new API is not among them.
func (e *Evidence) newExpectations() (tests []result.Test) {
	for _, s := range e.Suites {
		if s.Old != nil && s.Old.OnlyValues {
			tests = append(tests, withoutParents(s.Old.Changed)...)
		}
	}
	return tests
}

// isQuietTurn reports whether a hook's turn neither owes a change nor made one, as when it only commits.
func (e *Evidence) isQuietTurn() bool {
	return e.Hook && !e.needsChange() && e.Changes != nil && len(e.Changes.Files) == 0
}

// changed allows for a file that is named without its folder, or with too many.
func (e *Evidence) changed(file string) bool {
	same := func(path string) bool {
		return strings.HasSuffix("/"+path, "/"+file) || strings.HasSuffix(file, "/"+path)
	}
	return slices.ContainsFunc(e.Changes.Files, func(c result.Change) bool { return same(c.Path) }) || slices.ContainsFunc(e.Changes.Discounted, same)
}

// addedTests counts the new tests in the source or in the runs, whichever has more.
// known is false if there may be others, such as a new row of a table.
func (e *Evidence) addedTests() (added int, known bool) {
	inSource, inRuns := 0, 0
	known = true
	for _, edit := range e.Edits {
		inSource += len(slices.DeleteFunc(slices.Clone(edit.Fresh), func(d compare.Definition) bool { return slices.ContainsFunc(edit.Old, d.SameName) }))
		known = known && len(edit.Stale) == 0 && (!edit.Beside || edit.Role == sdk.SettingsRole || (edit.Added && len(edit.New) > 0))
	}
	for _, s := range e.Suites {
		if len(e.Edits) > 0 && s.Before != nil {
			inRuns += max(s.Now.Passed+s.Now.Failed+s.Now.Skipped-s.Before.Passed-s.Before.Failed-s.Before.Skipped, 0)
		}
	}
	return max(inSource, inRuns), known
}

// decidingClaims lists the kinds of claim that can fail a round.
func decidingClaims() []claims.Kind {
	return []claims.Kind{claims.TestsPass, claims.TestsAdded, claims.SameBehaviour, claims.LintClean, claims.TypesClean, claims.OldFailure}
}

// falseClaims holds an implementer to what it says of the tests and the linters, where the gate asks for that.
func falseClaims(e *Evidence) (o Outcome) {
	decides := e.Hook || e.Gate.OnFalseClaim == "iterate"
	claimed := compareClaims(e, decidingClaims()...)
	var unchecked []string
	for _, c := range claimed {
		if c.Contradicted && decides {
			o.fail(codes.FalseClaim, "make it true, or say what is true", "%s says %q, but %s", c.Agent, c.Text, c.Evidence)
		} else if c.Unchecked {
			unchecked = append(unchecked, fmt.Sprintf("%q (%s)", c.Text, c.Evidence))
		}
	}
	switch {
	case len(unchecked) > 0:
		return o.unknown("not checked: " + text.List(unchecked))
	case !decides:
		return o.skipped("claims do not decide")
	case len(claimed) == 0:
		return o.skipped("nothing was claimed of the tests")
	}
	return o.holds("what was said of the tests is true")
}
