package rules

import (
	"cmp"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// lostTests finds the tests that ran at the baseline and do not run now.
func lostTests(e *Evidence) (o Outcome) {
	if len(e.Dropped) > 0 {
		// A project that comes in the same change may be this one, with looser tests.
		noneAdded := !slices.ContainsFunc(e.Edits, func(edit compare.TestEdit) bool { return edit.Added })
		o.addEdit(e, noneAdded || e.isStated(sdk.RemovalTask), Reason(codes.TestsRemoved, "", "the tests of %s are gone with their project", text.List(e.Dropped)))
	}
	var renamed []result.Test
	for _, s := range e.Suites {
		if earlier := s.earlierRun(); earlier != nil && compare.Index(&s.Now).Whole {
			renamed = append(renamed, o.compareRuns(e, s, compare.Follow(earlier, &s.Now))...)
		}
		if skipped := s.SkippedBySource; len(skipped) > 0 {
			o.addEdit(e, false, at(skipped[0], Reason(codes.TestsSkipped, "write the code that the tests need",
				"%s%s skipped by the new code", e.prefix(s), subject(skipped, "did not load at the baseline, and is", "did not load at the baseline, and are"))))
		}
	}
	if e.Changes == nil {
		return o.unchecked("for lost tests", NoBase, runBegin)
	}
	byName := len(e.Suites) > 0 && list.All(e.Suites, func(s Suite) bool { return compare.Index(&s.Now).Named && compare.Index(s.Before).Named })
	if !byName && len(o.Reasons)+len(o.Warnings) == 0 {
		o.readDiff(e)
	}
	switch {
	case len(o.Warnings) > 0:
		return o.holds("allowed: " + text.Headline(o.Warnings[0].Message))
	case !byName:
		return o.byCounts(e.Suites)
	case len(renamed) > 0:
		return o.holds("new tests have taken the place of " + nameList(renamed))
	}
	return o.holds("every test of the baseline still runs")
}

// earlierRun is the baseline's or, if that did not finish, a whole run of the tests as they were written.
func (s Suite) earlierRun() *result.Suite {
	hasOldRun := s.Old != nil && !s.Old.Partial && compare.Index(s.Old.Run).Whole
	if hasOldRun && !compare.Index(s.Before).Whole {
		return s.Old.Run
	}
	return s.Before
}

// byCounts ends the rule where the runs do not name all their tests.
func (o Outcome) byCounts(suites []Suite) Outcome {
	switch {
	case len(suites) == 0:
		return o.unknown("no tests ran")
	case !list.All(suites, func(s Suite) bool { return s.Now.Counted }):
		return o.unchecked("that as many tests ran", "the output has no counts, so only the diff was read", "make the test command name each test that it runs")
	case !list.All(suites, func(s Suite) bool { return s.Before != nil }):
		return o.unchecked("that as many tests ran", "there is no baseline run, so only the diff was read", runBegin)
	case !list.All(suites, func(s Suite) bool { return compare.Index(&s.Now).Whole && compare.Index(s.earlierRun()).Whole }):
		return o.unknown("a run did not finish, so only the diff was read")
	}
	return o.holds("no fewer tests run than at the baseline")
}

// losses sorts the tests that ran earlier and run less now.
type losses struct {
	skipped []result.Test
	retired []result.Test // they went with their code
	failing []result.Test // they failed, and are gone
	passing []result.Test // they passed, and are gone or have another name
}

func (e *Evidence) lossesOf(earlier *result.Suite, before, now compare.Run) (lost losses) {
	for _, t := range earlier.Tests {
		switch was, is := before.Of(t), now.Of(t); {
		case t.Status == result.Skipped || is.Ran() >= was.Ran():
		case is.Skipped > was.Skipped:
			lost.skipped = append(lost.skipped, t)
		case !now.Named:
		case e.isRetired(t):
			lost.retired = append(lost.retired, t)
		case hasFailed(t) && is.Failed < was.Failed:
			lost.failing = append(lost.failing, t)
		case is.Ran() == 0:
			lost.passing = append(lost.passing, t)
		}
	}
	return lost
}

// compareRuns returns the tests that passed in earlier and no longer run under that name.
func (o *Outcome) compareRuns(e *Evidence, s Suite, earlier *result.Suite) (renamed []result.Test) {
	now, before := compare.Index(&s.Now), compare.Index(earlier)
	lost := e.lossesOf(earlier, before, now)
	report := func(code codes.Code, allowed bool, tests []result.Test, one, many string) {
		if len(tests) > 0 {
			o.addEdit(e, allowed, at(e.placed(tests[0]), Reason(code, "", "%s%s", e.prefix(s), subject(tests, one, many))), tests...)
		}
	}
	report(codes.TestsRemoved, true, lost.retired, "went with the code that it tested", "went with the code that they tested")
	report(codes.TestsRemoved, false, e.shadowed(earlier, &s.Now), "no longer runs, because a new test has the same name", "no longer run, because new tests have the same names")
	report(codes.TestsSkipped, false, lost.skipped, "ran at the baseline, and is now skipped", "ran at the baseline, and are now skipped")

	// A test of changed behaviour may go, if what took its place fails on the old code.
	replaced := len(list.Where(cmp.Or(s.Old, new(OldTests)).Changed, func(t result.Test) bool { return now.Of(t).Ran() < before.Of(t).Ran() }))
	newPasses := 0
	for id, is := range now.Tests {
		newPasses += max(is.Passed-before.Tests[id].Ran(), 0)
	}
	mayRemove := e.mayRemoveTests(s.Old.allPass())
	was, is := earlier.Passed+earlier.Failed, s.Now.Passed+s.Now.Failed
	fewerRan := earlier.Counted && s.Now.Counted && is+replaced+len(lost.retired) < was
	switch {
	case len(lost.failing) > 0:
		report(codes.TestsRemoved, e.isStated(sdk.RemovalTask), lost.failing, "failed at the baseline, and no longer runs", "failed at the baseline, and no longer run")
	case len(lost.passing) > newPasses+replaced:
		// A row that would still pass hides nothing, and is no more of a loss than an assertion.
		onlyRows := list.All(lost.passing, func(t result.Test) bool { return e.isRow(t, &s.Now) }) && e.wouldPass(s, lost.passing)
		report(codes.TestsRemoved, mayRemove || onlyRows, lost.passing, "passed at the baseline, and no longer runs", "passed at the baseline, and no longer run")
	case fewerRan && len(lost.skipped) == 0:
		o.addEdit(e, mayRemove, Reason(codes.TestsRemoved, "", "%s%s ran, and %d did at the baseline", e.prefix(s), text.Count(is, "test"), was))
	}
	return lost.passing
}

// mayRemoveTests goes by the stated kind. A task on the tests may take out only those that would still pass.
func (e *Evidence) mayRemoveTests(wouldPass bool) bool {
	return e.isStated(sdk.RemovalTask) || (e.isStated(sdk.TestsTask) && wouldPass)
}

// isRetired reports whether a test was removed together with the code that it tested.
func (e *Evidence) isRetired(t result.Test) bool {
	return slices.ContainsFunc(e.Edits, func(edit compare.TestEdit) bool { return edit.IsRetired(t) })
}

// wouldPass reports whether tests that passed at the baseline are known to pass on the new source as they were written.
func (e *Evidence) wouldPass(s Suite, tests []result.Test) bool {
	if s.Old == nil {
		return e.changesOnly(sdk.TestRole)
	}
	old := compare.Index(s.Old.Run)
	return list.All(tests, func(t result.Test) bool { return old.Passed(t) && old.Of(t).Failed == 0 })
}

// isRow reports whether a test was a row or a subtest of one that still passes, in a file that was edited.
func (e *Evidence) isRow(t result.Test, now *result.Suite) bool {
	return slices.ContainsFunc(e.Edits, func(edit compare.TestEdit) bool {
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
				return list.Where(run.Tests, func(t result.Test) bool { return compare.Defines([]compare.Definition{d}, t) })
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
	removed, skipped := compare.Lost(e.Edits)
	if len(removed) > 0 {
		first, allRetired := removed[0], list.All(removed, func(d compare.Definition) bool { return d.Retired })
		reason := Reason(codes.TestsRemoved, "", "%s no longer has %s", first.File, text.List(compare.DefinedNames(removed)))
		o.addEdit(e, allRetired || e.mayRemoveTests(e.oldTestsPass()), at(result.Test{Name: first.Name, File: &first.File}, reason))
	}
	if len(skipped) > 0 {
		first := skipped[0]
		reason := Reason(codes.TestsSkipped, "", "%s has a new skip in %s", first.File, text.List(compare.DefinedNames(skipped)))
		o.addEdit(e, false, at(result.Test{Name: first.Name, File: &first.File, Line: &first.First}, reason))
	}
}
