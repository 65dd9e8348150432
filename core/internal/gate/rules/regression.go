package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// onlyEditsTests reports whether these tests were edited and no code was, as when they are to show a bug before it is fixed.
func (e *Evidence) onlyEditsTests(tests []result.Test) bool {
	var fresh []compare.Definition
	for _, edit := range e.Edits {
		fresh = append(fresh, edit.Fresh...)
	}
	return e.changesOnly(sdk.TestRole) && !slices.ContainsFunc(tests, func(t result.Test) bool { return compare.Locate(t, fresh) == nil })
}

func (e *Evidence) changesOnly(role sdk.Role) bool {
	return slices.Equal(slices.Compact(slices.Collect(maps.Values(e.Roles))), []sdk.Role{role})
}

const runBegin = "run verdict begin before the agent starts"

func regression(e *Evidence) (o Outcome) {
	blind := ""
	for _, s := range e.Suites {
		now, before := compare.Index(&s.Now), compare.Index(compare.Follow(s.Before, &s.Now))
		var broke []result.Test
		g := e.count(s)
		for _, t := range g.failing {
			if before.Passed(t) && now.Of(t).Failed > before.Of(t).Failed {
				broke = append(broke, t)
			}
		}
		unnamed := len(s.Now.Failures) < s.Now.Failed
		switch {
		case len(broke) > 0:
			reason := at(broke[0], Reason(codes.Regression, "undo what broke them", "%s%s passed at the baseline, but not now", e.prefix(s), text.List(compare.Names(broke))))
			if e.Returned != "" || e.onlyEditsTests(broke) {
				o.ask(e, reason, broke...)
			} else {
				o.add(reason)
			}
		case before.Whole && g.failed > 0 && s.Now.Failed > s.Before.Failed && (unnamed || (now.Whole && s.Now.Counted && s.Now.Passed < s.Before.Passed)):
			// The counts show it where names are missing or have changed.
			o.fail(codes.Regression, "undo what broke them", "%s%s failed, and %d did at the baseline", e.prefix(s), text.Count(s.Now.Failed, "test"), s.Before.Failed)
		case !now.Whole:
			return o.unknown("the test run did not finish")
		case s.Now.Failed == 0:
		case s.Before == nil:
			blind = cmp.Or(s.NoBefore, "there is no baseline run")
		case !before.Whole:
			blind = "the baseline run did not finish"
		case unnamed:
			blind = "the runner does not name its failures"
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
