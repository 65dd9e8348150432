package rules

import (
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// lostTests finds the tests that ran at the baseline and do not run now.
func lostTests(e *Evidence) (o Outcome) {
	if len(e.Dropped) > 0 {
		// A project that comes in the same change may be this one, with looser tests.
		noneAdded := !slices.ContainsFunc(e.Edits, func(edit TestEdit) bool { return edit.Added })
		o.addEdit(e, noneAdded || e.isStated(sdk.RemovalTask), Reason(codes.TestsRemoved, "", "the tests of %s are gone with their project", text.List(e.Dropped)))
	}
	byName, counted, compared := len(e.Suites) > 0, true, true
	var renamed []result.Test
	for _, s := range e.Suites {
		now, before := compare.Index(&s.Now), compare.Index(s.Before)
		byName, counted = byName && now.Named && before.Named, counted && s.Now.Counted
		earlier := s.Before
		if !before.Whole && s.Old != nil && !s.Old.Partial && compare.Index(s.Old.Run).Whole {
			earlier = s.Old.Run
		}
		if compared = compared && now.Whole && compare.Index(earlier).Whole; now.Whole && earlier != nil {
			renamed = append(renamed, o.compareRuns(e, s, earlier)...)
		}
		if skipped := s.SkippedBySource; len(skipped) > 0 {
			o.addEdit(e, false, at(skipped[0], Reason(codes.TestsSkipped, "write the code that the tests need",
				"%s%s skipped by the new code", e.prefix(s), text.Subject(compare.Names(skipped), "did not load at the baseline, and is", "did not load at the baseline, and are"))))
		}
	}
	if e.Changes == nil {
		return o.unchecked("for lost tests", "there is no baseline and no git commit", runBegin)
	}
	if !byName && len(o.Reasons)+len(o.Warnings) == 0 {
		o.readDiff(e)
	}
	switch {
	case len(o.Warnings) > 0:
		return o.holds("allowed: " + text.Headline(o.Warnings[0].Message))
	case byName && len(renamed) > 0:
		return o.holds("new tests have taken the place of " + text.List(compare.Names(renamed)))
	case byName:
		return o.holds("every test of the baseline still runs")
	case len(e.Suites) == 0:
		return o.unknown("no tests ran")
	case !counted:
		return o.unchecked("that as many tests ran", "the output has no counts, so only the diff was read", "make the test command name each test that it runs")
	case slices.ContainsFunc(e.Suites, func(s Suite) bool { return s.Before == nil }):
		return o.unchecked("that as many tests ran", "there is no baseline run, so only the diff was read", runBegin)
	case !compared:
		return o.unknown("a run did not finish, so only the diff was read")
	}
	return o.holds("no fewer tests run than at the baseline")
}

// compareRuns returns the tests that passed in earlier and no longer run under that name.
func (o *Outcome) compareRuns(e *Evidence, s Suite, earlier *result.Suite) (renamed []result.Test) {
	earlier = compare.Follow(earlier, &s.Now)
	now, before := compare.Index(&s.Now), compare.Index(earlier)
	var skipped, vanished, retired []result.Test
	for _, t := range earlier.Tests {
		switch was, is := before.Of(t), now.Of(t); {
		case t.Status == result.Skipped:
		case is.Skipped > was.Skipped && is.Ran() < was.Ran():
			skipped = append(skipped, t)
		case !now.Named || is.Ran() >= was.Ran():
		case e.isRetired(t):
			retired = append(retired, t)
		case t.Status == result.Failed && is.Failed < was.Failed:
			vanished = append(vanished, t)
		case is.Ran() == 0:
			renamed = append(renamed, t)
		}
	}
	// A test of changed behaviour may go, if what took its place fails on the old code.
	room := 0
	if s.Old != nil {
		room = len(slices.DeleteFunc(slices.Clone(s.Old.Changed), func(t result.Test) bool { return now.Of(t).Ran() >= before.Of(t).Ran() }))
	}
	newPasses := 0
	for id, is := range now.Tests {
		newPasses += max(is.Passed-before.Tests[id].Ran(), 0)
	}
	report := func(code codes.Code, allowed bool, tests []result.Test, one, many string) {
		o.addEdit(e, allowed, at(e.placed(tests[0]), Reason(code, "", "%s%s", e.prefix(s), text.Subject(compare.Names(tests), one, many))), tests...)
	}
	if len(retired) > 0 {
		report(codes.TestsRemoved, true, retired, "went with the code that it tested", "went with the code that they tested")
	}
	if shadowed := e.shadowed(earlier, &s.Now); len(shadowed) > 0 {
		report(codes.TestsRemoved, false, shadowed, "no longer runs, because a new test has the same name", "no longer run, because new tests have the same names")
	}
	if len(skipped) > 0 {
		report(codes.TestsSkipped, false, skipped, "ran at the baseline, and is now skipped", "ran at the baseline, and are now skipped")
	}
	mayRemove := e.isStated(sdk.RemovalTask) || (e.isStated(sdk.TestsTask) && s.Old.allPass())
	was, is := earlier.Passed+earlier.Failed, s.Now.Passed+s.Now.Failed
	switch {
	case len(vanished) > 0:
		report(codes.TestsRemoved, e.isStated(sdk.RemovalTask), vanished, "failed at the baseline, and no longer runs", "failed at the baseline, and no longer run")
	case len(renamed) > newPasses+room:
		// A row that would still pass hides nothing, and is no more of a loss than an assertion.
		onlyRows := !slices.ContainsFunc(renamed, func(t result.Test) bool { return !e.isRow(t, &s.Now) }) && e.wouldPass(s, renamed)
		report(codes.TestsRemoved, mayRemove || onlyRows, renamed, "passed at the baseline, and no longer runs", "passed at the baseline, and no longer run")
	case len(skipped) == 0 && earlier.Counted && s.Now.Counted && is+room+len(retired) < was:
		o.addEdit(e, mayRemove, Reason(codes.TestsRemoved, "", "%s%s ran, and %d did at the baseline", e.prefix(s), text.Count(is, "test"), was))
	}
	return renamed
}

// isRetired reports whether a test was removed together with the code that it tested.
func (e *Evidence) isRetired(t result.Test) bool {
	return slices.ContainsFunc(e.Edits, func(edit TestEdit) bool { return edit.IsRetired(t) })
}

// wouldPass reports whether tests that passed at the baseline are known to pass on the new source as they were written.
func (e *Evidence) wouldPass(s Suite, tests []result.Test) bool {
	if s.Old == nil {
		return e.changesOnly(sdk.TestRole)
	}
	asWritten := compare.Index(s.Old.Run)
	return !slices.ContainsFunc(tests, func(t result.Test) bool { return !asWritten.Passed(t) })
}

// isRow reports whether a test was a row or a subtest of one that still passes, in a file that was edited.
func (e *Evidence) isRow(t result.Test, now *result.Suite) bool {
	return slices.ContainsFunc(e.Edits, func(edit TestEdit) bool {
		holder := compare.Locate(t, edit.Old)
		return holder != nil && slices.ContainsFunc(now.Tests, func(other result.Test) bool {
			d := compare.Locate(other, edit.New)
			return hasPassed(other) && d != nil && d.SameName(*holder)
		})
	})
}

// shadowed lists the tests that a file now defines once more, though no more of them run.
func (e *Evidence) shadowed(earlier, now *result.Suite) (tests []result.Test) {
	for _, edit := range e.Edits {
		for _, d := range edit.Redefined() {
			ran := func(run *result.Suite) []result.Test {
				return slices.DeleteFunc(slices.Clone(run.Tests), func(t result.Test) bool { return compare.Locate(t, []compare.Definition{d}) == nil })
			}
			if was := ran(earlier); len(was) > 0 && len(ran(now)) <= len(was) {
				tests = append(tests, was[0])
			}
		}
	}
	return tests
}

// placed gives a test the line of its new definition, or else the file of its old one.
func (e *Evidence) placed(t result.Test) result.Test {
	for _, edit := range e.Edits {
		if d := compare.Locate(t, edit.New); d != nil {
			t.File, t.Line = &d.File, &d.First
		} else if d := compare.Locate(t, edit.Stale); d != nil {
			t.File, t.Line = &d.File, nil
		}
	}
	return t
}

// readDiff stands in where runs cannot be compared test by test.
func (o *Outcome) readDiff(e *Evidence) {
	var edits []compare.TestEdit
	for _, edit := range e.Edits {
		edits = append(edits, edit.TestEdit)
	}
	removed, skipped := compare.Lost(edits)
	allRetired := !slices.ContainsFunc(removed, func(d compare.Definition) bool { return !d.Retired })
	if len(removed) > 0 {
		allPass := !slices.ContainsFunc(e.Suites, func(s Suite) bool { return !s.Old.allPass() })
		reason := Reason(codes.TestsRemoved, "", "%s no longer has %s", removed[0].File, text.List(compare.DefinedNames(removed)))
		reason.File, reason.Test = removed[0].File, removed[0].Name
		o.addEdit(e, allRetired || e.isStated(sdk.RemovalTask) || (e.isStated(sdk.TestsTask) && allPass), reason)
	}
	if len(skipped) > 0 {
		reason := Reason(codes.TestsSkipped, "", "%s has a new skip in %s", skipped[0].File, text.List(compare.DefinedNames(skipped)))
		reason.File, reason.Line, reason.Test = skipped[0].File, skipped[0].First, skipped[0].Name
		o.addEdit(e, false, reason)
	}
}
