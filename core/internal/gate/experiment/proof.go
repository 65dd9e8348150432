package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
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

	lab       *lab // of the witnesses' suite
	mix       mix  // on which they fail
	only      []sdk.Selection
	isOfAlone bool // they notice the change's only function
}

func (f finding) isProof() bool { return len(f.witnesses) > 0 }

// or returns the later finding, with this one's cause if it has none.
func (f finding) or(later finding) finding {
	later.cause = cmp.Or(later.cause, f.cause)
	return later
}

// search is one experiment on all the suites, within the bench's time.
type search struct {
	Bench
	ctx    context.Context
	abort  context.CancelCauseFunc // as for a lab
	labs   []*lab
	budget *trial.Budget

	isRefactor bool
	functions  []change.Function
	noticed    map[*sdk.Function]*bool // whether a test fails when it is emptied, where that is known
}

func (b Bench) search(ctx context.Context, subjects []Subject) search {
	s := search{Bench: b, budget: &trial.Budget{Next: b.Runner, Left: b.Time}, noticed: map[*sdk.Function]*bool{}}
	s.Runner = s.budget
	s.ctx, s.abort = context.WithCancelCause(ctx)
	s.labs = list.Map(subjects, func(subject Subject) *lab { return s.lab(s.ctx, s.abort, subject) })
	return s
}

// Prove looks for a test that fails without the change and passes with it, and then
// for the functions and lines that no test notices.
func Prove(ctx context.Context, b Bench, subjects []Subject, kind sdk.TaskKind) (*rules.Proof, error) {
	s := b.search(ctx, subjects)
	defer s.abort(nil)
	s.isRefactor = kind == sdk.RefactorTask
	s.functions = list.Where(b.Change.Functions, func(f change.Function) bool { return !f.IsSame() || s.isRefactor })
	tree, err := s.insertProbes(b.Lines != rules.LinesOff)
	if err != nil {
		return &rules.Proof{}, err
	}
	found := s.seek()
	if found.cause != "" && s.budget.Left <= 0 {
		found.cause = timeRanOut
	}
	answers := s.surveyAll(tree, found)
	proof := &rules.Proof{Status: result.Unproven, Lines: ranges(answers)}
	if found.isProof() && s.witnessesOnlyReadSource(found, tree, answers) {
		proof.Cause = text.Subject(slices.Compact(compare.Names(found.witnesses)), "fails", "fail") + " on the old source because of its text, not of what it does"
		// Such tests would notice an emptied function too.
		found, s.budget.Left = finding{}, 0
		clear(s.noticed)
	}
	// The list of functions is a help, and not worth a long wait in every round.
	s.budget.Left = min(s.budget.Left, b.Time/4)
	found = s.tryEachFunction(s.takeAnswers(found, answers), answers)

	if found.isProof() {
		proof.Status, proof.Tests, proof.Cause = result.Proven, slices.Compact(compare.Names(found.witnesses)), ""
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
	return proof, context.Cause(s.ctx)
}

// seek runs the new and mended tests without the change: first the edited files, then all.
// The proof of a refactor is that a test fails when the changed functions are emptied.
func (s search) seek() (found finding) {
	if all := list.Where(s.functions, change.Function.CanBeEmptied); s.isRefactor && len(all) == 0 {
		return finding{cause: "there is no changed function that can be emptied"}
	} else if s.isRefactor {
		return s.empty(all, finding{})
	}
	for _, narrow := range []bool{true, false} {
		for _, l := range s.labs {
			if only, needed := l.selectNew(narrow); needed && !found.isProof() {
				found = found.or(l.seekFailure(l.standalone(only)))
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
	failures := list.Where(l.noticers(o), func(test result.Test) bool {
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
	found := finding{lab: l, mix: o.mix, only: o.only}
	verified, copyFault := l.verify(o, l.needingTheChange(o, failures))
	found.witnesses, found.cause = l.failingAgain(o, verified)
	found.cause = cmp.Or(copyFault, found.cause)
	if skipped := list.Where(l.skippedByCopy(o), l.isTouched); len(skipped) > 0 {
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
	sure := list.Where(failures, func(test result.Test) bool {
		d := compare.Locate(test, l.Tests)
		return d != nil && compare.Mentions(d.Text, added)
	})
	if len(sure) > 0 || len(failures) == 0 {
		return sure
	}
	old := l.runOnOldSource(o.only)
	return list.Where(failures, func(test result.Test) bool {
		failsThere := old.Of(test).Failed > 0 || old.failsUnnamed || (!old.Passed(test) && o.Lists(test))
		return l.wasTakenOut(test, old) || failsThere
	})
}

// noticers lists the tests that fail in a trial and pass in the round.
func (l *lab) noticers(o *outcome) []result.Test {
	if o.failsUnnamed && !o.trial.HasError(result.RunBuild) {
		return apartFrom(l.wholeSuite(), l.flaky)
	}
	return list.Where(apartFrom(o.Failures, l.flaky), func(test result.Test) bool { return l.now.Passed(test) && o.Of(test).Failed > l.now.Of(test).Failed })
}

// isTouched reports whether a test can be about the change. One that is as it was,
// and passed then, fails only because a function that it always needed is now empty.
func (l *lab) isTouched(test result.Test) bool {
	if !l.before.Named || l.before.Of(test).Passed < l.now.Of(test).Passed {
		return true
	}
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
		isInReach := len(e.New) == 0 || compare.Defines(e.New, test)
		return compare.Defines(e.Fresh, test) || ((e.Beside || e.Imports) && isInReach)
	})
}
