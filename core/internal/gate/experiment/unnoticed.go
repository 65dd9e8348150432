package experiment

import (
	"cmp"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// takeAnswers notes what the probes have said of the functions. One that they show to be noticed can still give a proof.
func (s search) takeAnswers(found finding, answers []answer) finding {
	for _, f := range s.functions {
		a := answerFor(f, answers)
		if a.status != "" && a.status != result.LineUnchecked {
			s.noticed[f.New] = new(a.status == result.LineNoticed)
		}
		// The survey stops at the first failure, which need not be that of the test that proves it.
		isNewAndCalled := f.Old == nil && slices.ContainsFunc(s.Change.Tests, func(d compare.Definition) bool { return d.Calls(f.Name()) })
		mayProve := len(a.noticers) > 0 && (s.isRefactor || isNewAndCalled)
		if mayProve && !found.isProof() && s.canEmpty(f) {
			found.witnesses = s.empty([]change.Function{f}, found).witnesses
		}
	}
	return found
}

func (s search) canEmpty(f change.Function) bool { return f.CanBeEmptied() && s.budget.Left > 0 }

// tryEachFunction empties the functions that no probe has watched, one by one, as long as there is time. It can still find a proof.
func (s search) tryEachFunction(found finding, answers []answer) finding {
	isOpen := func(f change.Function) bool {
		return s.noticed[f.New] == nil && !answerFor(f, answers).isWatched && s.canEmpty(f)
	}
	open := list.Where(s.functions, isOpen)
	isLikelyUntested := !found.isProof() && !s.isRefactor && len(s.Change.TestEdits) == 0
	if isLikelyUntested && len(open) > 2 { // one run can show it for all
		s.empty(open, found)
	}
	for _, f := range open {
		if !isOpen(f) {
			continue
		}
		alone := s.empty([]change.Function{f}, found)
		if !found.isProof() {
			found.witnesses = alone.witnesses
		}
	}
	return found
}

// empty notes whether any test fails when these functions do nothing, trying first where the
// proof was found. That one of several is noticed does not say which.
func (s search) empty(functions []change.Function, proof finding) (found finding) {
	var failures []result.Test
	for _, l := range s.labs {
		if !slices.ContainsFunc(functions, func(f change.Function) bool { return l.Layout.SharesLanguage(l.Suite, f.File.Path) }) {
			continue
		}
		o, verified, cause := l.runEmptied(functions, proof)
		failures, found.cause = verified, cmp.Or(found.cause, cause)
		if len(failures) > 0 && !proof.isProof() {
			found.witnesses, cause = l.failingAgain(o, list.Where(failures, func(test result.Test) bool { return s.isRefactor || l.provesAlone(functions, test) }))
			found.cause = cmp.Or(cause, found.cause)
		}
		if len(failures) > 0 {
			break
		}
	}
	// A test that sets one function against another passes when both are empty.
	canCancelOut := len(functions) > 1 && slices.ContainsFunc(s.labs, func(l *lab) bool { return len(l.edits) > 0 })
	isNoticed := len(failures) > 0
	areUnnoticed := !isNoticed && found.cause == "" && !canCancelOut
	if areUnnoticed || (isNoticed && len(functions) == 1) {
		for _, f := range functions {
			s.noticed[f.New] = &isNoticed
		}
	}
	return found
}

// runEmptied returns the tests that notice when these functions do nothing, or else why that is not known.
func (l *lab) runEmptied(functions []change.Function, proof finding) (o *outcome, failures []result.Test, cause string) {
	m, selections := l.without(functions, nil), [][]sdk.Selection{nil}
	if proof.isProof() && proof.lab == l && proof.only != nil {
		selections = [][]sdk.Selection{proof.only, nil}
	}
	for _, only := range selections {
		o = l.run(stageProof, m, only)
		if failures, cause = l.verify(o, l.noticers(o)); len(failures) > 0 {
			break
		}
		if o.loadErrors != "" || o.Failed > l.Now.Failed || len(l.skippedByCopy(o)) > 0 {
			return o, nil, cmp.Or(cause, "the tests do not run with the changed functions emptied: "+o.cause())
		}
	}
	return o, failures, ""
}

// provesAlone reports whether a test that notices an emptied function is a proof after all:
// another function may have kept the tests from building, and so hidden it.
func (l *lab) provesAlone(emptied []change.Function, test result.Test) bool {
	d := compare.Locate(test, l.Tests)
	isAdded := len(emptied) == 1 && emptied[0].Old == nil
	return isAdded && d != nil && d.Calls(emptied[0].Name()) && l.isTouched(test)
}
