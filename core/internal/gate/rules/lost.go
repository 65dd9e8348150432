package rules

import (
	"slices"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

func lostTests(e *Evidence) (o Outcome) {
	byName, counted := len(e.Suites) > 0, true
	for _, s := range e.Suites {
		now, before := outcomesOf(&s.Now), outcomesOf(s.Before)
		byName, counted = byName && now.named && before.named, counted && s.Now.Counted
		switch {
		case !now.whole:
		case before.whole:
			o.compareRuns(e, s, s.Before)
		case outcomesOf(s.Replay).whole:
			o.compareRuns(e, s, s.Replay)
		case s.Before != nil:
			o.compareRuns(e, s, s.Before)
		}
	}
	if byName {
		return o.holds("every test of the baseline still runs")
	}
	if e.Changes == nil {
		return o.unchecked("for lost tests", "there is no baseline and no git commit", runBegin)
	}
	if len(o.Reasons) == 0 && len(o.Warnings) == 0 {
		o.readDiff(e)
	}
	switch {
	case !counted:
		return o.unchecked("that as many tests ran", "the output has no counts, so only the diff was read", "make the test command list its tests, as go test -json does")
	case slices.ContainsFunc(e.Suites, func(s Suite) bool { return s.Before == nil }):
		return o.unchecked("that as many tests ran", "there is no baseline run, so only the diff was read", runBegin)
	}
	return o.holds("the diff removes and skips no test")
}

// compareRuns finds the tests that ran in earlier and do not run now.
func (o *Outcome) compareRuns(e *Evidence, s Suite, earlier *result.Suite) {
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
	name, was, is := e.prefix(s), earlier.Passed+earlier.Failed, s.Now.Passed+s.Now.Failed
	if len(skipped) > 0 {
		o.failEdit(e, "tests_skipped", "%s%s now skipped", name, text.Subject(skipped, "ran at the baseline, and is", "ran at the baseline, and are"))
	}
	switch {
	case len(vanished) > 0:
		o.failEdit(e, "tests_removed", "%s%s", name, text.Subject(vanished, "failed at the baseline, and no longer runs", "failed at the baseline, and no longer run"))
	case len(renamed) > newPasses:
		o.failEdit(e, "tests_removed", "%s%s", name, text.Subject(renamed, "passed at the baseline, and no longer runs", "passed at the baseline, and no longer run"))
	case len(skipped) == 0 && earlier.Counted && s.Now.Counted && is < was:
		o.failEdit(e, "tests_removed", "%s%s ran, and %d did at the baseline", name, text.Count(is, "test"), was)
	}
}

// readDiff stands in where runs cannot be compared test by test.
func (o *Outcome) readDiff(e *Evidence) {
	for _, edit := range e.Edits {
		if len(edit.Removed) > 0 {
			o.failEdit(e, "tests_removed", "%s no longer has %s", edit.Path, text.List(edit.Removed))
		}
		if i := slices.Index(edit.Skipped, ""); i >= 0 {
			o.failEdit(e, "tests_skipped", "%s has a new skip or build tag over its tests", edit.Path)
		} else if len(edit.Skipped) > 0 {
			o.failEdit(e, "tests_skipped", "%s has a new skip in %s", edit.Path, text.List(edit.Skipped))
		}
	}
}
