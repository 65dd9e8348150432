package rules

import (
	"slices"

	"github.com/verdict/verdict/core/result"
)

func namesOf(tests []result.Test) []string {
	names := make([]string, len(tests))
	for i, t := range tests {
		names[i] = t.Name
	}
	return names
}

const runBegin = "run verdict begin before the agent starts"

func (r *ruling) regression() (result.CheckStatus, string) {
	blind := ""
	for _, s := range r.Suites {
		now, before := outcomesOf(&s.Now), outcomesOf(follow(s.Before, &s.Now))
		var broke []string
		g := r.gate(s)
		for _, t := range g.failing {
			if before.passed(t) && now.of(t).failed > before.of(t).failed {
				broke = append(broke, t.Name)
			}
		}
		unnamed := len(s.Now.Failures) < s.Now.Failed
		switch {
		case len(broke) > 0:
			r.fail("regression", "undo what broke them", "%s%s passed at the baseline, but not now", r.prefix(s), some(broke))
		case before.whole && g.failed > 0 && s.Now.Failed > s.Before.Failed && (unnamed || (now.whole && s.Now.Counted && s.Now.Passed < s.Before.Passed)):
			// The counts show it where names are missing or have changed.
			r.fail("regression", "undo what broke them", "%s%s failed, and %d did at the baseline", r.prefix(s), count(s.Now.Failed, "test"), s.Before.Failed)
		case !now.whole:
			return result.CheckUnchecked, "the test run did not finish"
		case s.Now.Failed == 0:
		case s.Before == nil:
			blind = "there is no baseline run"
		case !before.whole:
			blind = "the baseline run did not finish"
		case unnamed:
			blind = "the runner does not name its failures"
		}
	}
	switch {
	case len(r.Suites) == 0:
		return result.CheckUnchecked, "no tests ran"
	case blind != "":
		return r.unchecked("for regressions", blind, runBegin)
	}
	return result.CheckPassed, "no passing test broke"
}

func (r *ruling) lostTests() (result.CheckStatus, string) {
	reasons, warnings := len(r.out.Reasons), len(r.out.Warnings)
	byName, counted := len(r.Suites) > 0, true
	for _, s := range r.Suites {
		now, before := outcomesOf(&s.Now), outcomesOf(s.Before)
		byName, counted = byName && now.named && before.named, counted && s.Now.Counted
		switch {
		case !now.whole:
		case before.whole:
			r.compareRuns(s, s.Before)
		case outcomesOf(s.Replay).whole:
			r.compareRuns(s, s.Replay)
		case s.Before != nil:
			r.compareRuns(s, s.Before)
		}
	}
	if byName {
		return result.CheckPassed, "every test of the baseline still runs"
	}
	if r.Changes == nil {
		return r.unchecked("for lost tests", "there is no baseline and no git commit", runBegin)
	}
	if len(r.out.Reasons) == reasons && len(r.out.Warnings) == warnings {
		r.readDiff()
	}
	switch {
	case !counted:
		return r.unchecked("that as many tests ran", "the output has no counts, so only the diff was read", "make the test command list its tests, as go test -json does")
	case slices.ContainsFunc(r.Suites, func(s Suite) bool { return s.Before == nil }):
		return r.unchecked("that as many tests ran", "there is no baseline run, so only the diff was read", runBegin)
	}
	return result.CheckPassed, "the diff removes and skips no test"
}

// compareRuns finds the tests that ran in earlier and do not run now.
func (r *ruling) compareRuns(s Suite, earlier *result.Suite) {
	earlier = follow(earlier, &s.Now)
	now, before := outcomesOf(&s.Now), outcomesOf(earlier)
	var skipped, vanished, renamed []string
	for _, t := range earlier.Tests {
		switch was, is := before.of(t), now.of(t); {
		case t.Status == result.Skipped:
		case is.skipped > was.skipped && is.ran() < was.ran():
			skipped = append(skipped, t.Name)
		case !now.named || is.ran() >= was.ran():
		case t.Status == result.Failed && is.failed < was.failed:
			vanished = append(vanished, t.Name)
		case is.ran() == 0:
			renamed = append(renamed, t.Name)
		}
	}
	newPasses := 0
	for id, is := range now.tests {
		newPasses += max(is.passed-before.tests[id].ran(), 0)
	}
	name, was, is := r.prefix(s), earlier.Passed+earlier.Failed, s.Now.Passed+s.Now.Failed
	if len(skipped) > 0 {
		r.failEdit("tests_skipped", "%s%s now skipped", name, these(skipped, "ran at the baseline, and is", "ran at the baseline, and are"))
	}
	switch {
	case len(vanished) > 0:
		r.failEdit("tests_removed", "%s%s", name, these(vanished, "failed at the baseline, and no longer runs", "failed at the baseline, and no longer run"))
	case len(renamed) > newPasses:
		r.failEdit("tests_removed", "%s%s", name, these(renamed, "passed at the baseline, and no longer runs", "passed at the baseline, and no longer run"))
	case len(skipped) == 0 && earlier.Counted && s.Now.Counted && is < was:
		r.failEdit("tests_removed", "%s%s ran, and %d did at the baseline", name, count(is, "test"), was)
	}
}

// readDiff stands in where runs cannot be compared test by test.
func (r *ruling) readDiff() {
	for _, edit := range r.Edits {
		if len(edit.Removed) > 0 {
			r.failEdit("tests_removed", "%s no longer has %s", edit.Path, some(edit.Removed))
		}
		if i := slices.Index(edit.Skipped, ""); i >= 0 {
			r.failEdit("tests_skipped", "%s has a new skip or build tag over its tests", edit.Path)
		} else if len(edit.Skipped) > 0 {
			r.failEdit("tests_skipped", "%s has a new skip in %s", edit.Path, some(edit.Skipped))
		}
	}
}
