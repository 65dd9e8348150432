package rules

import (
	"github.com/verdict/verdict/core/internal/text"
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

func regression(e *Evidence) (o Outcome) {
	blind := ""
	for _, s := range e.Suites {
		now, before := outcomesOf(&s.Now), outcomesOf(follow(s.Before, &s.Now))
		var broke []string
		g := e.count(s)
		for _, t := range g.failing {
			if before.passed(t) && now.of(t).failed > before.of(t).failed {
				broke = append(broke, t.Name)
			}
		}
		unnamed := len(s.Now.Failures) < s.Now.Failed
		switch {
		case len(broke) > 0:
			o.fail("regression", "undo what broke them", "%s%s passed at the baseline, but not now", e.prefix(s), text.List(broke))
		case before.whole && g.failed > 0 && s.Now.Failed > s.Before.Failed && (unnamed || (now.whole && s.Now.Counted && s.Now.Passed < s.Before.Passed)):
			// The counts show it where names are missing or have changed.
			o.fail("regression", "undo what broke them", "%s%s failed, and %d did at the baseline", e.prefix(s), text.Count(s.Now.Failed, "test"), s.Before.Failed)
		case !now.whole:
			return o.unknown("the test run did not finish")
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
	case len(e.Suites) == 0:
		return o.unknown("no tests ran")
	case blind != "":
		return o.unchecked("for regressions", blind, runBegin)
	}
	return o.holds("no passing test broke")
}
