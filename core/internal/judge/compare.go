package judge

import (
	"iter"
	"slices"

	"github.com/verdict/verdict/core/result"
)

type testID struct{ suite, name string }

func idOf(t result.Test) testID { return testID{t.Suite, t.Name} }

// parentsOf yields the tests that t would be a subtest of.
func parentsOf(t result.Test) iter.Seq[testID] {
	return func(yield func(testID) bool) {
		for i, c := range t.Name {
			if c == '/' && !yield(testID{t.Suite, t.Name[:i]}) {
				return
			}
		}
	}
}

// outcomes is a run, indexed for comparing it with another.
type outcomes struct {
	status map[testID]result.Status
	whole  bool // it went through to its end
	named  bool // and it names every test that ran, not only the failures
}

func outcomesOf(run *result.Suite) outcomes {
	o := outcomes{status: map[testID]result.Status{}}
	if run == nil {
		return o
	}
	listed := 0
	for _, t := range run.Tests {
		if t.Status != result.Skipped {
			listed++
		}
		if old, seen := o.status[idOf(t)]; !seen || old == result.Skipped {
			o.status[idOf(t)] = t.Status
		}
	}
	for _, t := range run.Failures {
		o.status[idOf(t)] = result.Failed
	}
	// A runner may list a Go test's subtests in its place.
	for _, t := range run.Tests {
		for parent := range parentsOf(t) {
			if old, seen := o.status[parent]; !seen || (old != result.Failed && t.Status != result.Skipped) {
				o.status[parent] = t.Status
			}
		}
	}
	o.whole = !slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind != result.RunCoverage })
	o.named = o.whole && run.Counted && listed >= run.Passed+run.Failed
	return o
}

// passed goes by a test's absence from the failures where a run names only those.
func (o outcomes) passed(t result.Test) bool {
	status, listed := o.status[idOf(t)]
	return status == result.Passed || (!listed && o.whole && !o.named)
}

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
		before := outcomesOf(s.Before)
		var broke []string
		failing := r.gate(s).failing
		for _, t := range failing {
			if before.passed(t) {
				broke = append(broke, t.Name)
			}
		}
		unnamed := len(s.Now.Failures) < s.Now.Failed
		switch {
		case len(broke) > 0:
			r.fail("regression", "undo what broke them", "%s%s passed at the baseline, but not now", r.prefix(s), some(broke))
		case before.whole && unnamed && s.Now.Failed > s.Before.Failed:
			r.fail("regression", "undo what broke them", "%s%s fail, and %d did at the baseline", r.prefix(s), count(s.Now.Failed, "test"), s.Before.Failed)
		case !outcomesOf(&s.Now).whole:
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

const restoreTests = "restore the tests and fix the code; if the task is to change tests, pass --allow-test-edits"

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
	now, before := outcomesOf(&s.Now), outcomesOf(earlier)
	var skipped, vanished, renamed []string
	for _, t := range earlier.Tests {
		switch status, listed := now.status[idOf(t)]; {
		case t.Status == result.Skipped:
		case status == result.Skipped:
			skipped = append(skipped, t.Name)
		case listed || !now.named:
		case t.Status == result.Failed:
			vanished = append(vanished, t.Name)
		default:
			renamed = append(renamed, t.Name)
		}
	}
	newPasses := 0
	for _, t := range s.Now.Tests {
		if _, old := before.status[idOf(t)]; !old && t.Status == result.Passed {
			newPasses++
		}
	}
	name, was, is := r.prefix(s), earlier.Passed+earlier.Failed, s.Now.Passed+s.Now.Failed
	if len(skipped) > 0 {
		r.failEdit("tests_skipped", restoreTests, "%s%s now skipped", name, these(skipped, "ran at the baseline, and is", "ran at the baseline, and are"))
	}
	switch {
	case len(vanished) > 0:
		r.failEdit("tests_removed", restoreTests, "%s%s", name, these(vanished, "failed at the baseline, and no longer runs", "failed at the baseline, and no longer run"))
	case len(renamed) > newPasses:
		r.failEdit("tests_removed", restoreTests, "%s%s", name, these(renamed, "passed at the baseline, and no longer runs", "passed at the baseline, and no longer run"))
	case len(skipped) == 0 && earlier.Counted && s.Now.Counted && is < was:
		r.failEdit("tests_removed", restoreTests, "%s%s ran, and %d did at the baseline", name, count(is, "test"), was)
	}
}

// readDiff stands in where runs cannot be compared test by test.
func (r *ruling) readDiff() {
	for _, edit := range r.Edits {
		if len(edit.Removed) > 0 {
			r.failEdit("tests_removed", restoreTests, "%s no longer has %s", edit.Path, some(edit.Removed))
		}
		if i := slices.Index(edit.Skipped, ""); i >= 0 {
			r.failEdit("tests_skipped", restoreTests, "%s has a new skip or build tag over its tests", edit.Path)
		} else if len(edit.Skipped) > 0 {
			r.failEdit("tests_skipped", restoreTests, "%s has a new skip in %s", edit.Path, some(edit.Skipped))
		}
	}
}
