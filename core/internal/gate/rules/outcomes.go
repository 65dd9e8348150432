package rules

import (
	"slices"

	"github.com/verdict/verdict/core/result"
)

// testID is what a test is known by from run to run. Several tests may share one.
type testID struct{ suite, name string }

func idOf(t result.Test) testID { return testID{t.Suite, t.Name} }

// tally counts the tests of one id.
type tally struct{ passed, failed, skipped int }

func (t tally) ran() int { return t.passed + t.failed }

// outcomes is a run, indexed for comparing it with another.
type outcomes struct {
	tests map[testID]tally
	whole bool // it went through to its end
	named bool // and it names every test that ran, not only the failures
}

func outcomesOf(run *result.Suite) outcomes {
	o := outcomes{tests: map[testID]tally{}}
	if run == nil {
		return o
	}
	listed := len(run.Failures)
	for _, t := range run.Tests {
		n := o.of(t)
		switch t.Status {
		case result.Passed:
			n.passed++
			listed++
		case result.Skipped:
			n.skipped++
		}
		o.tests[idOf(t)] = n
	}
	for _, t := range run.Failures {
		n := o.of(t)
		n.failed++
		o.tests[idOf(t)] = n
	}
	o.whole = !slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind != result.RunCoverage })
	o.named = o.whole && run.Counted && listed >= run.Passed+run.Failed
	return o
}

func (o outcomes) of(t result.Test) tally { return o.tests[idOf(t)] }

// passed reports whether a test of t's id passed. It goes by its absence from
// the failures where a run names only those.
func (o outcomes) passed(t result.Test) bool {
	n, listed := o.tests[idOf(t)]
	return n.passed > 0 || (!listed && o.whole && !o.named)
}

// follow returns earlier, with each test that has moved to another file or
// package in the suite that it has in now.
func follow(earlier, now *result.Suite) *result.Suite {
	if earlier == nil {
		return nil
	}
	was, is := outcomesOf(earlier), outcomesOf(now)
	arrived := map[string][]string{} // the suites that a name is new in
	for _, t := range now.Tests {
		if _, old := was.tests[idOf(t)]; !old {
			arrived[t.Name], was.tests[idOf(t)] = append(arrived[t.Name], t.Suite), tally{}
		}
	}
	if len(arrived) == 0 || !is.named {
		return earlier
	}
	moved, moves := *earlier, map[testID]string{}
	for _, list := range []*[]result.Test{&moved.Failures, &moved.Tests} {
		*list = slices.Clone(*list)
		for i, t := range *list {
			_, stayed := is.tests[idOf(t)]
			if _, known := moves[idOf(t)]; !known && !stayed && len(arrived[t.Name]) > 0 {
				moves[idOf(t)], arrived[t.Name] = arrived[t.Name][0], arrived[t.Name][1:]
			}
			if suite, known := moves[idOf(t)]; known {
				(*list)[i].Suite = suite
			}
		}
	}
	return &moved
}
