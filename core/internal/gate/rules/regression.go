package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// onlyEditsTests reports whether these tests were edited and no code was, as when they are to show a bug before it is fixed.
func (e *Evidence) onlyEditsTests(tests []result.Test) bool {
	fresh := list.FlatMap(e.Edits, func(edit compare.TestEdit) []compare.Definition { return edit.Fresh })
	return e.changesOnly(sdk.TestRole) && list.All(tests, func(t result.Test) bool { return compare.Defines(fresh, t) })
}

func (e *Evidence) changesOnly(role sdk.Role) bool {
	return slices.Equal(slices.Compact(slices.Collect(maps.Values(e.Roles))), []sdk.Role{role})
}

func regression(e *Evidence) (o Outcome) {
	blind := ""
	for _, s := range e.Suites {
		now, before := compare.Index(&s.Now), compare.Index(compare.Follow(s.Before, &s.Now))
		g, swapped := e.count(s), compare.Swapped(s.Before, &s.Now)
		broke := list.Where(g.failing, func(t result.Test) bool {
			return (before.Passed(t) && now.Of(t).Failed > before.Of(t).Failed) || compare.Has(swapped, t)
		})
		switch {
		case len(broke) > 0:
			reason := at(broke[0], Reason(codes.Regression, "undo what broke them", "%s%s passed at the baseline, but not now", e.prefix(s), nameList(broke)))
			o.askIf(e.Returned != "" || e.onlyEditsTests(broke), e, reason, broke...)
		case g.failed > 0 && s.countsShowRegression():
			o.fail(codes.Regression, "undo what broke them", "%s%s failed, and %d did at the baseline", e.prefix(s), text.Count(s.Now.Failed, "test"), s.Before.Failed)
		case !now.Whole:
			return o.unknown("the test run did not finish")
		default:
			blind = cmp.Or(s.whyFailuresMayBeNew(), blind)
		}
	}
	switch {
	case len(e.Suites) == 0:
		return o.unknown("no tests ran")
	case blind != "":
		return o.unchecked("for regressions", blind, runBegin)
	}
	hidesBreak := func(s Suite) bool {
		return s.Old != nil && (len(s.Old.Weakened)+len(s.Old.Changed) > 0 || s.Old.Broken+s.Old.Unchecked != "")
	}
	if (e.Gate.AllowTestEdits && len(e.Edits) > 0) || slices.ContainsFunc(e.Suites, hidesBreak) {
		return o.holds("no passing test fails as it is now written")
	}
	return o.holds("no passing test broke")
}

// countsShowRegression stands in where the tests' names are missing or have changed.
func (s Suite) countsShowRegression() bool {
	if !compare.Index(s.Before).Whole || s.Now.Failed <= s.Before.Failed {
		return false
	}
	fewerPass := compare.Index(&s.Now).Whole && s.Now.Counted && s.Now.Passed < s.Before.Passed
	return fewerPass || len(s.Now.Failures) < s.Now.Failed
}

// whyFailuresMayBeNew is "" if there are none, or they can be told from the baseline's.
func (s Suite) whyFailuresMayBeNew() string {
	switch {
	case s.Now.Failed == 0:
	case s.Before == nil:
		return cmp.Or(s.NoBefore, "there is no baseline run")
	case !compare.Index(s.Before).Whole:
		return "the baseline run did not finish"
	case len(s.Now.Failures) < s.Now.Failed:
		return "the runner does not name its failures"
	}
	return ""
}
