package experiment

import (
	"cmp"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// tryEachFunction takes over what the probes have said of the functions, and empties the others
// one by one, as long as there is time. It can still find a proof.
func (s search) tryEachFunction(found finding, answers []answer) finding {
	for _, f := range s.functions {
		a := answerFor(f, answers)
		if a.status != "" && a.status != result.LineUnchecked {
			s.noticed[f.New] = new(a.status == result.LineNoticed)
		}
		// The survey stops at the first failure, which need not be that of the test that proves it.
		isCalled := slices.ContainsFunc(s.Change.Tests, func(d compare.Definition) bool { return d.Calls(f.Name()) })
		mayProve := len(a.noticers) > 0 && f.CanBeEmptied() && (s.isRefactor || (f.Old == nil && isCalled))
		if mayProve && !found.isProof() && s.budget.Left > 0 {
			found.witnesses = s.empty([]change.Function{f}, found).witnesses
		}
	}
	isOpen := func(f change.Function) bool {
		return s.noticed[f.New] == nil && !answerFor(f, answers).isWatched && f.CanBeEmptied() && s.budget.Left > 0
	}
	// Where nothing is tested, one run can show it for all.
	if all := where(s.functions, isOpen); len(all) > 2 && !found.isProof() && !s.isRefactor && len(s.Change.TestEdits) == 0 {
		s.empty(all, found)
	}
	for _, f := range s.functions {
		if !isOpen(f) {
			continue
		}
		if alone := s.empty([]change.Function{f}, found); !found.isProof() {
			found.witnesses = alone.witnesses
		}
	}
	return found
}

// empty notes whether any test fails when these functions do nothing, trying first where the
// proof was found. That one of several is noticed does not say which.
func (s search) empty(functions []change.Function, proof finding) (found finding) {
	noticed := false
	for _, l := range s.labs {
		if noticed || !slices.ContainsFunc(functions, func(f change.Function) bool { return l.Layout.SharesLanguage(l.Suite, f.File.Path) }) {
			continue
		}
		m, selections := l.without(functions, nil), [][]sdk.Selection{nil}
		if proof.isProof() && proof.suite == l.Suite.Name && proof.only != nil {
			selections = [][]sdk.Selection{proof.only, nil}
		}
		for _, only := range selections {
			o := l.run(stageProof, m, only)
			failures, copyFault := l.verify(o, l.noticers(o))
			if noticed = len(failures) > 0; noticed {
				found.witnesses = where(failures, func(test result.Test) bool { return s.isRefactor || l.provesAlone(functions, test) })
				break
			}
			if o.loadErrors != "" || o.Failed > l.Now.Failed || len(l.skippedByCopy(o)) > 0 {
				found.cause = cmp.Or(copyFault, found.cause, "the tests do not run with the changed functions emptied: "+o.cause())
				break
			}
		}
	}
	// A test that sets one function against another passes when both are empty.
	canCancelOut := len(functions) > 1 && slices.ContainsFunc(s.labs, func(l *lab) bool { return len(l.edits) > 0 })
	if (noticed && len(functions) == 1) || (!noticed && found.cause == "" && !canCancelOut) {
		for _, f := range functions {
			s.noticed[f.New] = &noticed
		}
	}
	return found
}

// provesAlone reports whether a test that notices an emptied function is a proof after all:
// another function may have kept the tests from building, and so hidden it.
func (l *lab) provesAlone(emptied []change.Function, test result.Test) bool {
	d := compare.Locate(test, l.Tests)
	isAdded := len(emptied) == 1 && emptied[0].Old == nil
	return isAdded && d != nil && d.Calls(emptied[0].Name()) && l.isTouched(test)
}
