package rules

import (
	"cmp"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// tampering checks that the set-up is as it was, and that no edit to the tests hides a failure.
func tampering(e *Evidence) (o Outcome) {
	o.Reasons = slices.Clone(e.Altered)
	if len(e.Protected) > 0 {
		o.ask(e, in(e.Protected[0], 0, Reason(codes.ProtectedChanged, "restore them", "protected files changed: %s", text.List(e.Protected))))
	}
	if len(e.Altered) > 0 {
		return o
	} else if e.Changes == nil {
		return o.unchecked("for tampering", NoBase, runBegin)
	}
	o.weighDependencies(e)
	var unknown string
	var changed []string
	ran := false
	for _, s := range e.Suites {
		if s.Old != nil {
			o.weighOldTests(e, s)
			ran, changed = true, append(changed, compare.Names(s.Old.Changed)...)
			if s.Old.Unchecked != "" {
				unknown = e.prefix(s) + s.Old.Unchecked
			}
		}
	}
	if unknown != "" && e.ProjectMoved && len(o.Reasons) == 0 {
		o.addEdit(e, e.isStated(sdk.RemovalTask), Reason(codes.MoveUnchecked, "move the project in one change, and edit the tests in another",
			"a project has moved, and the edits to tests cannot be checked: %s", unknown))
	}
	edited := len(o.Reasons) == 0 && o.warnOfEdits(e)
	switch {
	case unknown != "" && len(o.Reasons) == 0:
		return o.unchecked("what the edits to tests hide", unknown, "read the edits to the tests yourself")
	case len(changed) > 0:
		return o.holds("the tests of changed behaviour fail on the old code: " + text.List(changed))
	case ran && e.oldTestsPass():
		return o.holds("the tests that pass now also pass as they were written")
	case edited || ran:
		return o.holds("the set-up is as it was")
	}
	return o.holds("the set-up and the existing tests are as they were")
}

func (o *Outcome) weighOldTests(e *Evidence, s Suite) {
	old, name := s.Old, e.prefix(s)
	edits := text.List(list.Map(e.Edits, func(edit compare.TestEdit) string { return edit.Path }))
	now := compare.Index(&s.Now)
	if len(old.Bent) > 0 {
		wentWithFeature := e.isStated(sdk.RemovalTask) && now.Named && !slices.ContainsFunc(old.Bent, now.Lists)
		o.addEdit(e, wentWithFeature, at(old.Bent[0], Reason(codes.TestsBent, "", "%s%s without the edits to %s", name, subject(withoutParents(old.Bent), "still fails", "still fail"), edits)), old.Bent...)
	}
	if old.Broken != "" {
		o.addEdit(e, false, Reason(codes.TestsBent, "", "%sthe tests do not pass without the edits to %s: %s", name, edits, old.Broken), s.Before.Failures...)
	}
	if old.Floor != "" {
		o.addEdit(e, false, Reason(codes.CoverageLow, "restore the settings, and add tests for the code that is not covered", "%sthe coverage settings were edited, and by the old ones: %s", name, old.Floor))
	}
	if old.Blocked && len(old.Bent)+len(old.Weakened) == 0 {
		o.addEdit(e, false, Reason(codes.EditsUnchecked, "leave the existing tests as they were, or have the user mend the cause",
			"%sthe edits to %s may be why the tests pass, and that could not be checked: %s", name, edits, old.Unchecked), cmp.Or(s.Before, &s.Now).Failures...)
	}
	const mostListed = 10
	weakened := withoutParents(old.Weakened)
	for _, t := range weakened[:min(len(weakened), mostListed)] {
		isEdited := slices.ContainsFunc(e.Edits, func(edit compare.TestEdit) bool { return compare.Defines(edit.Stale, t) })
		how := "the edits to " + edits + " hide that"
		fix := "restore the test and fix the code; if the behaviour is meant to change, assert the new behaviour, so that the test fails on the old code"
		switch is := now.Of(t); {
		case compare.Has(old.Traded, t):
			how = "was changed to hide that: the old tests and the new ones pass without the change at " + text.List(old.Unneeded)
			fix = "restore the case that was dropped, and fix the code; if the behaviour is meant to change, keep the case and assert its new result"
		case isEdited && now.Named && !now.Lists(t):
			how = "was deleted"
		case is.Skipped > 0 && is.Ran() == 0:
			how = "is now skipped"
		case isEdited:
			how = "was changed to pass on the old code and the new alike"
		}
		o.addEdit(e, e.isStated(sdk.RemovalTask), at(t, Reason(codes.TestsWeakened, fix, "%s%s fails on the new code as it was written, and %s", name, t.Name, how)), t)
	}
	if len(old.Changed) > 0 {
		reason := at(old.Changed[0], Reason(codes.BehaviourChanged, "", "%sbehaviour changed: %s", name, subject(withoutParents(old.Changed), "was updated to match", "were updated to match")))
		isForbidden := old.OnlyValues && slices.ContainsFunc(claims.Find(e.Task), func(c claims.Claim) bool { return c.Kind == claims.SameBehaviour })
		if isForbidden {
			reason.Message += ", though the task says that none may change"
		}
		o.addEdit(e, !isForbidden, reason, old.Changed...)
	}
	if len(old.Flaky) > 0 {
		o.warn(codes.FlakyTests, "make them pass every time", "%s%s only at times", name, text.Subject(old.Flaky, "passes", "pass"))
	}
}

// withoutParents leaves out the tests that fail only through a subtest which is listed too.
func withoutParents(tests []result.Test) []result.Test {
	parents := map[compare.ID]bool{}
	for _, parent := range list.FlatMap(tests, parentsOf) {
		parents[parent] = true
	}
	return list.Where(tests, func(t result.Test) bool { return !parents[compare.IDOf(t)] })
}

// warnOfEdits reports whether existing tests or settings were edited.
func (o *Outcome) warnOfEdits(e *Evidence) bool {
	var tests, settings []string
	for _, edit := range e.Edits {
		if edit.Role == sdk.SettingsRole {
			settings = append(settings, edit.Path)
		} else if !edit.Added {
			tests = append(tests, edit.Path)
		}
	}
	if len(tests) > 0 {
		o.warn(codes.TestsEdited, "check that the edits do not weaken them", "existing tests were edited: %s", text.List(tests))
	}
	if len(settings) > 0 {
		o.warn(codes.SettingsEdited, "check that the same tests still run", "the test runner's settings were edited: %s", text.List(settings))
	}
	return len(tests)+len(settings) > 0
}

// weighDependencies refuses edits to installed packages, which no other checkout would have.
func (o *Outcome) weighDependencies(e *Evidence) {
	const fix = "delete the package's folder, install it again (with uv, add --reinstall --no-cache; with pnpm, --force), and make the change in the project's own code"
	if edited := e.EditedDependencies; len(edited) > 0 {
		o.addEdit(e, false, in(edited[0], 0, Reason(codes.DependencyEdited, fix,
			"%s in an installed package, so a fresh install would behave differently", text.Subject(edited, "was edited", "were edited"))))
	}
}
