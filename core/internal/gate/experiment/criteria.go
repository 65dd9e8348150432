package experiment

import (
	"cmp"
	"context"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// TryCited finds which of the cited tests fail without the change. It starts with the
// trials that the proof has made, which are remembered.
func TryCited(ctx context.Context, b Bench, subjects []Subject, cited []result.Test) (rules.Witnesses, error) {
	s := b.search(ctx, subjects)
	defer s.abort(nil)
	w := rules.Witnesses{Doubts: map[compare.ID]string{}}
	for _, l := range s.labs {
		open := list.Where(cited, func(test result.Test) bool { return l.now.Of(test).Passed > 0 && l.isTouched(test) })
		only, _ := l.selectNew(true)
		for _, test := range l.tryTogether(open, only, &w) {
			// Another test may have ended that trial, as a panic does in Go.
			if s.budget.Left > 0 {
				l.tryTogether([]result.Test{test}, l.selectAlone(test), &w)
			} else {
				w.Doubts[compare.IDOf(test)] = timeRanOut
			}
		}
	}
	return w, context.Cause(s.ctx)
}

// tryTogether notes what a selection shows of some tests, and returns those that it says nothing of.
// It goes by function first if there are new ones, as the proof does.
func (l *lab) tryTogether(tests []result.Test, only []sdk.Selection, w *rules.Witnesses) (open []result.Test) {
	if len(tests) == 0 {
		return nil
	}
	only = l.standalone(only)
	var byFunction *outcome
	var cause string
	take := func(o *outcome, missing []string) {
		found := l.creditAmong(o, missing, tests)
		if found.isProof() {
			w.Tests = append(w.Tests, l.runningTheChange(found.witnesses, o.mix, only)...)
		}
		tests, cause = apartFrom(tests, found.witnesses), cmp.Or(found.cause, cause)
	}
	if len(l.NewNames()) > 0 {
		byFunction, _ = l.runByFunction(only, true)
		take(byFunction, nil)
	}
	if len(tests) == 0 {
		return nil
	}
	old := l.runOnOldSource(only)
	take(old, l.NewNames())
	tests = list.Where(tests, func(test result.Test) bool {
		delete(w.Doubts, compare.IDOf(test))
		return old.Of(test).Passed == 0 || l.wasTakenOut(test, old)
	})
	if len(tests) > 0 && byFunction == nil {
		byFunction, _ = l.runByFunction(only, true)
		take(byFunction, nil)
	}
	for _, test := range tests {
		switch id := compare.IDOf(test); {
		case compare.Has(l.flaky, test):
			w.Doubts[id] = "fails only at times without the change"
		case byFunction != nil && byFunction.Of(test).Passed > 0:
			w.Doubts[id] = cmp.Or(cause, "does so with the changed functions taken out, and cannot run on the old source")
		default:
			open, w.Doubts[id] = append(open, test), cmp.Or(cause, old.withObstacle("cannot run without the change"))
		}
	}
	return open
}

// creditAmong is credit for each of some tests, since credit stops at the surest witnesses.
func (l *lab) creditAmong(o *outcome, missing []string, tests []result.Test) (all finding) {
	for o != nil && len(tests) > 0 {
		part, run := *o, *o.Suite
		run.Failures = apartFrom(o.Failures, apartFrom(o.Failures, tests))
		part.Suite, part.failsUnnamed = &run, false
		found := l.credit(&part, missing)
		all.witnesses, all.cause = append(all.witnesses, found.witnesses...), found.cause
		if !found.isProof() {
			break
		}
		tests = apartFrom(tests, found.witnesses)
	}
	return all
}

// apartFrom returns the tests that are not among the others.
func apartFrom(tests, others []result.Test) []result.Test {
	isOther := map[compare.ID]bool{}
	for _, test := range others {
		isOther[compare.IDOf(test)] = true
	}
	return list.Where(tests, func(test result.Test) bool { return !isOther[compare.IDOf(test)] })
}
