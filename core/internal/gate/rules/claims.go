package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// compareClaims lists what implementers said, of these kinds, beside the evidence.
func compareClaims(e *Evidence, kinds ...claims.Kind) []result.Claim {
	all, total := []result.Claim{}, e.totalRun()
	for _, a := range e.Reports() {
		seen := map[string]bool{}
		for _, c := range claims.Find(a.Reading.Text) {
			if seen[c.Text+c.Names] || !slices.Contains(kinds, c.Kind) {
				continue
			}
			if claim := e.compareClaim(c, total); claim.Evidence != "" {
				claim.Agent, claim.Line, claim.Text = a.Name, c.Line, c.Text
				all, seen[c.Text+c.Names] = append(all, claim), true
			}
		}
	}
	return all
}

// compareClaim gives no evidence where the round has none that bears on the claim.
func (e *Evidence) compareClaim(c claims.Claim, total *result.TestRun) result.Claim {
	switch {
	case c.Kind == claims.TestsPass && len(e.Suites) > 0:
		return e.comparePassing(c, total)
	case c.Kind == claims.TestsAdded && len(e.Suites) > 0:
		return e.compareAdded(c)
	case c.Kind == claims.FileChanged && e.Changes != nil:
		if e.changed(c.Path) {
			return result.Claim{Evidence: "it changed"}
		}
		return contradicted("it did not change")
	case c.Kind == claims.SameBehaviour && len(e.newExpectations()) > 0:
		return contradicted(subject(e.newExpectations(), "now expects something else", "now expect something else"))
	case c.Kind == claims.LintClean, c.Kind == claims.TypesClean:
		return e.compareClean(c)
	case c.Kind == claims.OldFailure:
		return e.compareOldFailure(c, total)
	}
	return result.Claim{}
}

func contradicted(evidence string) result.Claim {
	return result.Claim{Evidence: evidence, Contradicted: true}
}

func uncheckable(why string) result.Claim { return result.Claim{Evidence: why, Unchecked: true} }

// totalRun adds up the suites' runs.
func (e *Evidence) totalRun() *result.TestRun {
	total := &result.TestRun{Green: true, Counted: true}
	for _, s := range e.Suites {
		total.Green, total.Counted = total.Green && s.Now.Green, total.Counted && s.Now.Counted
		total.Passed, total.Failed, total.Skipped = total.Passed+s.Now.Passed, total.Failed+s.Now.Failed, total.Skipped+s.Now.Skipped
		total.Errors = append(total.Errors, s.Now.Errors...)
		total.Tests, total.Failures = append(total.Tests, s.Now.Tests...), append(total.Failures, s.Now.Failures...)
	}
	return total
}

// claimed lists all that the implementers say they did.
func (e *Evidence) claimed() []claims.Claim {
	return list.FlatMap(e.Reports(), func(a Answer) []claims.Claim { return claims.Find(a.Reading.Text) })
}

// comparePassing sets a claim that tests pass beside the run. There is no evidence for one that names no test of the run.
func (e *Evidence) comparePassing(c claims.Claim, run *result.TestRun) result.Claim {
	var against []result.Test
	switch c.Scope {
	case claims.Named:
		against = namedIn(c.Names, run.Failures)
	case claims.New:
		against = list.FlatMap(e.Suites, Suite.newFailures)
	case claims.Excepted:
		against = notExcepted(c, run)
	case claims.Every, claims.Some:
	}
	if len(against) > 0 {
		return contradicted(subject(against, "fails", "fail"))
	} else if c.Scope == claims.Named {
		return compareNamed(namedIn(c.Names, run.Tests))
	}
	nothingRan := len(run.Errors) > 0 && run.Passed == 0
	countsTooMany := run.Counted && c.Count > run.Passed
	return result.Claim{Evidence: run.Summary(), Contradicted: nothingRan || countsTooMany || (c.All && !run.Green)}
}

func compareNamed(named []result.Test) result.Claim {
	switch {
	case len(named) == 0:
		return result.Claim{}
	case !slices.ContainsFunc(named, hasPassed):
		return contradicted(subject(named, "was skipped", "were skipped"))
	}
	return result.Claim{Evidence: subject(named, "passes", "pass")}
}

// newFailures lists the failing tests that the baseline is known not to have had.
func (s Suite) newFailures() []result.Test {
	before := compare.Index(compare.Follow(s.Before, &s.Now))
	if !before.Whole || len(s.Before.Tests) < s.Before.Passed+s.Before.Failed {
		return nil
	}
	return list.Where(s.Now.Failures, func(t result.Test) bool { return !before.Lists(t) })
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

func (e *Evidence) changed(file string) bool {
	return slices.ContainsFunc(slices.Concat(e.changedPaths(), e.Changes.Discounted), func(path string) bool { return isSameFile(path, file) })
}

// isSameFile allows for a file that is named without its folder, or with too many.
func isSameFile(a, b string) bool {
	return strings.HasSuffix("/"+a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

// compareAdded counts the new tests in the source or in the runs, whichever has more.
func (e *Evidence) compareAdded(c claims.Claim) result.Claim {
	// A hook's turn that neither owes a change nor made one, as when it only commits, may speak of an earlier turn's tests.
	isQuietTurn := e.Hook && !e.needsChange() && len(e.changedPaths()) == 0
	if e.Changes == nil || isQuietTurn {
		return result.Claim{}
	}
	inSource, inRuns := 0, 0
	for _, edit := range e.Edits {
		inSource += len(list.Where(edit.Fresh, func(d compare.Definition) bool { return !d.IsAmong(edit.Old) }))
	}
	for _, s := range e.Suites {
		if len(e.Edits) > 0 && s.Before != nil {
			inRuns += max(s.Now.Passed+s.Now.Failed+s.Now.Skipped-s.Before.Passed-s.Before.Failed-s.Before.Skipped, 0)
		}
	}
	added := max(inSource, inRuns)
	areTooFew := added < max(c.Count, 1)
	if areTooFew && slices.ContainsFunc(e.Edits, mayHideNewTests) {
		return result.Claim{}
	}
	return result.Claim{Evidence: "the change adds " + text.Count(added, "test"), Contradicted: areTooFew}
}

// mayHideNewTests reports whether an edit may add tests that no outline shows, such as a new row of a table.
func mayHideNewTests(edit compare.TestEdit) bool {
	isNewFileOfTests := edit.Added && len(edit.New) > 0
	return len(edit.Stale) > 0 || (edit.Beside && edit.Role != sdk.SettingsRole && !isNewFileOfTests)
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

// compareClean sets a claim that a linter or a type checker is content beside the runs of those.
func (e *Evidence) compareClean(c claims.Claim) result.Claim {
	claim := uncheckable("no lint block of the config runs that")
	checkers := list.Where(e.Types, func(check TypeCheck) bool { return !check.IsGone })
	lints := slices.Concat(e.Lints, list.Map(checkers, func(check TypeCheck) Lint { return check.Lint }))
	for _, l := range list.Where(lints, func(l Lint) bool { return e.isToolOf(c, l) }) {
		fresh := l.Now.Diagnostics
		if l.Before != nil && l.Before.Failure == "" {
			fresh = newDiagnostics(l.allDiagnostics())
		}
		// The agent may have run the tool only on what it changed.
		inWork := e.Changes != nil && slices.ContainsFunc(l.Now.Diagnostics, func(d record.Diagnostic) bool { return e.changed(d.File) })
		failsOnOld := l.Now.ExitCode != 0 && c.Scope != claims.New
		reports := l.Now.Name + " reports " + text.Count(len(l.Now.Diagnostics), "diagnostic")
		switch {
		case l.Now.Failure != "":
			return uncheckable(l.Now.Name + " failed to run")
		case len(fresh) > 0 || (failsOnOld && inWork):
			return contradicted(reports)
		case failsOnOld:
			return uncheckable(reports + ", though none in the changed files")
		}
		claim = result.Claim{Evidence: l.Now.Name + " reports nothing new"}
	}
	return claim
}

// isToolOf reports whether a lint block runs what a claim speaks of, going by its name, its command and its output's format.
func (e *Evidence) isToolOf(c claims.Claim, l Lint) bool {
	words := append([]string{l.Now.Name}, l.Now.Formats...)
	if i := slices.IndexFunc(e.Linters, func(block *config.Lint) bool { return block.Name == l.Now.Name }); i >= 0 {
		words = append(words, e.Linters[i].Command...)
	}
	described := strings.ToLower(strings.Join(words, " "))
	checksTypes := regexp.MustCompile(`\b(?:` + claims.TypeCheckers + `)\b`).MatchString(described)
	switch {
	case strings.HasPrefix(c.Names, "type"):
		return checksTypes
	case strings.HasPrefix(c.Names, "lint"):
		return !checksTypes || strings.Contains(described, "lint")
	}
	return compare.HasWord(described, c.Names)
}

// compareOldFailure sets a claim that tests failed before the work beside the baseline's runs.
func (e *Evidence) compareOldFailure(c claims.Claim, run *result.TestRun) result.Claim {
	meant := namedIn(c.Names, slices.Concat(run.Tests, run.Failures))
	isNamed := len(meant) > 0
	if !isNamed {
		meant = withoutParents(run.Failures)
	}
	old, others := list.Split(meant, e.failedAtBaseline)
	fresh := list.Where(others, hasFailed)
	switch {
	case slices.ContainsFunc(e.Suites, func(s Suite) bool { return !compare.Index(s.Before).Whole || s.BeforeInDoubt }):
		return uncheckable("what failed at the baseline is not known")
	case len(fresh) > 0:
		mayMeanTheOld := !isNamed && len(old) > 0
		return result.Claim{Evidence: nameList(fresh) + " did not fail at the baseline", Contradicted: !mayMeanTheOld, Unchecked: mayMeanTheOld}
	case len(old) > 0:
		return result.Claim{Evidence: nameList(old) + " failed at the baseline"}
	}
	return uncheckable("no such failure shows in verdict's runs")
}
