package experiment

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const timeRanOut = "the time ran out: raise timeouts { proof }"

// finding is what a search for a proof came to.
type finding struct {
	witnesses []result.Test // they fail without the change
	cause     string        // why no witness does not mean that there is none

	suite     string // where the witnesses are
	mix       mix    // on which they fail
	only      []sdk.Selection
	isOfAlone bool // they notice the change's only function
}

func (f finding) isProof() bool { return len(f.witnesses) > 0 }

// or returns the later finding, with this one's cause if it has none.
func (f finding) or(later finding) finding {
	later.cause = cmp.Or(later.cause, f.cause)
	return later
}

// Prove looks for a test that fails without the change and passes with it, and then
// for the functions and lines that no test notices. Its trials take no longer than limit.
func Prove(ctx context.Context, b Bench, subjects []Subject, kind sdk.TaskKind, limit time.Duration) (*rules.Proof, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	budget := &trial.Budget{Next: b.Runner, Left: limit}
	b.Runner = budget
	s := search{Bench: b, isRefactor: kind == sdk.RefactorTask, budget: budget, noticed: map[*sdk.Function]*bool{}}
	s.functions = where(b.Change.Functions, func(f change.Function) bool { return !f.IsSame() || s.isRefactor })
	for _, subject := range subjects {
		s.labs = append(s.labs, b.lab(ctx, abort, subject))
	}
	tree, err := insertProbes(ctx, b, s.functions, b.Lines != rules.LinesOff)
	if err != nil {
		return &rules.Proof{}, err
	}
	found, answers := s.seekAndSurvey(tree)
	proof := &rules.Proof{Status: result.Unproven, Lines: ranges(answers)}
	if found.isProof() && s.witnessesOnlyReadSource(found, tree, answers) {
		proof.Cause = text.Subject(slices.Compact(compare.Names(found.witnesses)), "fails", "fail") + " on the old source because of its text, not of what it does"
		// Such tests would notice an emptied function too.
		found, budget.Left = finding{}, 0
		clear(s.noticed)
	}
	// The list of functions is a help, and not worth a long wait in every round.
	budget.Left = min(budget.Left, limit/4)
	found = s.tryEachFunction(found, answers)

	if proof.Tests = slices.Compact(compare.Names(found.witnesses)); found.isProof() {
		proof.Status, proof.Cause = result.Proven, ""
	} else if found.cause != "" {
		proof.Status, proof.Cause = result.ProofUnchecked, found.cause
	}
	if b.Lines != rules.LinesOff {
		proof.NotProbed = tree.others
	}
	for _, f := range s.functions {
		proof.Functions = append(proof.Functions, rules.Function{
			Function: result.Function{Name: f.New.Name, File: f.File.Path, Line: compare.Line(f.File.New, f.New.Span.Start), Noticed: s.noticed[f.New]},
			New:      f.IsNew(), Returns: f.New.Returns, IsNotRun: answerFor(f, answers).status == result.LineNotRun,
		})
	}
	return proof, context.Cause(ctx)
}

// search is one search for a proof, in all the suites.
type search struct {
	Bench
	labs       []*lab
	isRefactor bool
	budget     *trial.Budget
	functions  []change.Function
	noticed    map[*sdk.Function]*bool // whether a test fails when it is emptied, where that is known
}

// seekAndSurvey looks for the proof first, and then at the lines. Where to empty one function is
// likely to be the proof, the survey does that among its first alterations, which saves a build and a run.
func (s search) seekAndSurvey(tree probed) (found finding, answers []answer) {
	const mostLikely = 2
	likely := where(s.functions, func(f change.Function) bool {
		isCalled := func(e change.TestEdit) bool {
			return slices.ContainsFunc(e.Fresh, func(d compare.Definition) bool { return d.Calls(f.Name()) })
		}
		isNewAndCalled := f.Old == nil && slices.Contains(s.Change.Names.Come, f.Name()) && slices.ContainsFunc(s.Change.TestEdits, isCalled)
		return !s.Thorough && f.CanBeEmptied() && !slices.Contains(tree.others, f.File.Path) && (s.isRefactor || isNewAndCalled)
	})
	if likely = likely[:min(len(likely), mostLikely)]; len(likely) == 0 {
		found = s.seekInTime()
		return found, s.surveyAll(tree, found, nil)
	}
	answers = s.surveyAll(tree, finding{}, likely)
	for _, f := range likely {
		a := answerFor(f, answers)
		found.witnesses = append(found.witnesses, where(a.noticers, func(test result.Test) bool {
			return a.lab.now.Passed(test) && (s.isRefactor || a.lab.provesAlone([]change.Function{f}, test))
		})...)
	}
	if !found.isProof() {
		// A proof would now go against the survey, so it must pass a control.
		for _, l := range s.labs {
			l.thorough = true
		}
		found = s.seekInTime()
	}
	return found, answers
}

func (s search) seekInTime() finding {
	found := s.seek()
	if found.cause != "" && s.budget.Left <= 0 {
		found.cause = timeRanOut
	}
	return found
}

// seek runs the new and mended tests without the change: first the edited files, then all.
// The proof of a refactor is that a test fails when the changed functions are emptied.
func (s search) seek() (found finding) {
	if all := where(s.functions, change.Function.CanBeEmptied); s.isRefactor && len(all) == 0 {
		return finding{cause: "there is no changed function that can be emptied"}
	} else if s.isRefactor {
		return s.empty(all, finding{})
	}
	for _, narrow := range []bool{true, false} {
		for _, l := range s.labs {
			if only, needed := l.selectNew(narrow); needed && !found.isProof() {
				found = found.or(l.seekFailure(only))
			}
		}
	}
	if found.isOfAlone && len(s.functions) == 1 {
		s.noticed[s.functions[0].New] = new(true)
	}
	return found
}

// seekFailure goes by function first if there are new ones, since a test that calls one
// fails on the old source whatever it asserts.
func (l *lab) seekFailure(only []sdk.Selection) (found finding) {
	newNames := l.NewNames()
	if len(newNames) > 0 {
		byFunction, complete := l.runByFunction(only, true)
		found = l.credit(byFunction, nil)
		if found.isProof() || (complete && byFunction.Whole && l.isOnlyFunctions()) {
			return found
		}
	}
	whole := l.runOnOldSource(only)
	found = found.or(l.credit(whole, newNames))
	if ranAll := whole.loadErrors == "" && len(whole.unfit)+len(newNames) == 0; ranAll || found.isProof() {
		return found
	}
	byFunction, _ := l.runByFunction(only, true)
	found = found.or(l.credit(byFunction, nil))
	switch {
	case byFunction == nil && whole.Whole:
		found.cause = "the new tests use a new constant or type, so they cannot run on the old code"
	case byFunction == nil:
		found.cause = "the new tests do not run on the old source: " + whole.cause()
	case !byFunction.Whole:
		found.cause = "the tests do not run with the new functions emptied: " + byFunction.cause()
	}
	return found
}

// isOnlyFunctions reports whether the functions are the whole change.
func (l *lab) isOnlyFunctions() bool {
	came, went := l.BesideFunctions()
	return !came && !went
}

// credit takes as witnesses the tests that fail in a trial for the sake of the change,
// and not for want of one of the missing names.
func (l *lab) credit(o *outcome, missing []string) finding {
	if o == nil {
		return finding{}
	}
	failures := where(l.noticers(o), func(test result.Test) bool {
		if !o.Lists(test) {
			return len(missing) == 0
		}
		d := compare.Locate(test, o.definitions)
		usesMissing := compare.Mentions(text.OrEmpty(test.Message), missing) || (d != nil && compare.Mentions(d.Text, missing))
		return !usesMissing && l.isTouched(test)
	})
	if len(failures) > 0 && !l.Now.Counted && !l.IsOutlined() {
		return finding{cause: "the output does not tell a failed test from a failure to build"}
	}
	found := finding{suite: l.Suite.Name, mix: o.mix, only: o.only}
	found.witnesses, found.cause = l.verify(o, l.needingTheChange(o, failures))
	if skipped := where(l.skippedByCopy(o), l.isTouched); len(skipped) > 0 {
		found.cause = o.copyFault(skipped)
	}
	emptiedOne := missing == nil && slices.ContainsFunc(l.Functions, func(f change.Function) bool { return f.IsNew() && !f.IsSame() })
	found.isOfAlone = found.isProof() && (emptiedOne || l.isOnlyFunctions())
	return found
}

// needingTheChange leaves out the tests that pass on the old source. To notice that
// a function is empty is not yet to notice the change: it may hold what was there before.
func (l *lab) needingTheChange(o *outcome, failures []result.Test) []result.Test {
	var added []string
	for _, f := range l.Functions {
		if f.Old == nil && slices.Contains(l.Names.Come, f.Name()) {
			added = append(added, f.Name())
		}
	}
	sure := where(failures, func(test result.Test) bool {
		d := compare.Locate(test, l.Tests)
		return d != nil && compare.Mentions(d.Text, added)
	})
	if len(sure) > 0 || len(failures) == 0 {
		return sure
	}
	old := l.runOnOldSource(o.only)
	return where(failures, func(test result.Test) bool {
		d := compare.Locate(test, l.Tests)
		wasTakenOut := d != nil && slices.ContainsFunc(old.unfit, d.SameName)
		failsThere := old.Of(test).Failed > 0 || old.failsUnnamed || (!old.Passed(test) && o.Lists(test))
		return wasTakenOut || failsThere
	})
}

// noticers lists the tests that fail in a trial and pass in the round.
func (l *lab) noticers(o *outcome) []result.Test {
	if o.failsUnnamed && !o.trial.HasError(result.RunBuild) {
		return l.wholeSuite()
	}
	return where(o.Failures, func(test result.Test) bool { return l.now.Passed(test) && o.Of(test).Failed > l.now.Of(test).Failed })
}

// isTouched reports whether a test can be about the change. One that is as it was,
// and passed then, fails only because a function that it always needed is now empty.
func (l *lab) isTouched(test result.Test) bool {
	if !l.before.Named || l.before.Of(test).Passed < l.now.Of(test).Passed {
		return true
	}
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
		isInReach := len(e.New) == 0 || compare.Locate(test, e.New) != nil
		return compare.Locate(test, e.Fresh) != nil || ((e.Beside || e.Imports) && isInReach)
	})
}
