package experiment

import (
	"context"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const stageProof = "proof"

// search is the state of the search for a proof.
type search struct {
	*Lab
	subjects  []Subject
	functions []function
	noticed   []*bool // by function

	witnesses []result.Test              // they fail without the change
	selected  map[string][]sdk.Selection // by suite: where the witnesses are
	cause     string                     // why no witness does not mean that there is none
}

// Prove looks for a test that fails without the change and passes with it, and then
// for the functions that no test notices. It takes no longer than limit.
func (l *Lab) Prove(ctx context.Context, subjects []Subject, kind sdk.TaskKind, limit time.Duration) (*rules.Proof, error) {
	p := &search{Lab: l, selected: map[string][]sdk.Selection{}}
	for _, s := range subjects {
		p.subjects = append(p.subjects, s.indexed())
	}
	p.functions = where(l.functions(), func(f function) bool { return !f.isSame() || kind == sdk.RefactorTask })
	p.noticed = make([]*bool, len(p.functions))
	defer l.allow(limit)()
	seek := p.seekFailure
	if kind == sdk.RefactorTask {
		seek = p.seekUse
	}
	if err := seek(ctx); err != nil {
		return nil, err
	}
	if p.cause != "" && p.outOfTime() {
		p.cause = "the time ran out: raise timeouts { proof }"
	}
	// The list of functions is a help, and not worth a long wait in every round.
	defer l.allow(limit / 4)()
	if err := p.tryEachFunction(ctx, kind); err != nil {
		return nil, err
	}
	return p.result(), nil
}

// allow brings the deadline of runs forward, and returns what puts it back.
func (l *Lab) allow(limit time.Duration) (restore func()) {
	was, deadline := l.Runner.Deadline, time.Now().Add(limit)
	if was.IsZero() || deadline.Before(was) {
		l.Runner.Deadline = deadline
	}
	return func() { l.Runner.Deadline = was }
}

func (l *Lab) outOfTime() bool { return time.Now().After(l.Runner.Deadline) }

// seekFailure runs the new and mended tests without the change: first the edited files, then all.
func (p *search) seekFailure(ctx context.Context) error {
	for _, narrow := range []bool{true, false} {
		for _, s := range p.subjects {
			only, needed := p.selectNew(s, narrow)
			if !needed || len(p.witnesses) > 0 {
				continue
			}
			if err := p.seekIn(ctx, s, only); err != nil {
				return err
			}
		}
	}
	return nil
}

// seekIn goes by function first if there are new ones, since a test that calls one
// fails on the old source whatever it asserts.
func (p *search) seekIn(ctx context.Context, s Subject, only []sdk.Selection) error {
	newNames := p.newNames()
	var byFunction, whole *trial
	var complete bool
	var err error
	if len(newNames) > 0 {
		if byFunction, complete, err = p.runByFunction(ctx, s, only, true); err != nil {
			return err
		}
		if err := p.credit(ctx, s, byFunction, nil); err != nil || len(p.witnesses) > 0 || (complete && p.onlyFunctions() && byFunction.Whole) {
			return err
		}
	}
	if whole, err = p.runOnOldSource(ctx, s, only); err != nil {
		return err
	}
	if err := p.credit(ctx, s, whole, newNames); err != nil || len(p.witnesses) > 0 {
		return err
	}
	if whole.loadErrors == "" && len(whole.unfit) == 0 && len(newNames) == 0 {
		return nil
	}
	if byFunction == nil {
		if byFunction, _, err = p.runByFunction(ctx, s, only, true); err != nil {
			return err
		}
		if err := p.credit(ctx, s, byFunction, nil); err != nil {
			return err
		}
	}
	switch {
	case byFunction == nil && whole.Whole:
		p.cause = "the new tests need a name that is new, and there is no function to empty"
	case byFunction == nil:
		p.cause = "the new tests do not run on the old source: " + whole.cause() + p.leftOut()
	case !byFunction.Whole:
		p.cause = "the tests do not run with the new functions emptied: " + byFunction.cause() + p.leftOut()
	}
	return nil
}

// credit takes as witnesses the tests that fail in a trial for the sake of the change,
// and not for want of one of the missing names.
func (p *search) credit(ctx context.Context, s Subject, t *trial, missing []string) error {
	if t == nil {
		return nil
	}
	definitions := p.definitions(t.mix)
	failures := where(noticers(s, t), func(test result.Test) bool {
		d := compare.Locate(test, definitions)
		if !t.Lists(test) {
			return len(missing) == 0
		}
		usesMissing := compare.Mentions(messageOf(test), missing) || (d != nil && compare.Mentions(d.Text, missing))
		return !usesMissing && p.isTouched(s, test)
	})
	if len(failures) > 0 && !s.Now.Counted && !p.sourceIsOutlined() {
		p.cause = "the output does not tell a failed test from a failure to build"
		return nil
	}
	failures, err := p.needingTheChange(ctx, s, t, failures)
	if err != nil {
		return err
	}
	witnesses, err := p.verify(ctx, s, t, failures)
	if len(witnesses) > 0 {
		p.witnesses, p.selected[s.Suite.Name] = witnesses, t.only
		if len(p.functions) == 1 && (p.onlyFunctions() || (p.functions[0].isNew() && missing == nil)) {
			p.noticed[0] = new(true)
		}
	}
	return err
}

// needingTheChange leaves out the tests that pass on the old source. To notice that
// a function is empty is not yet to notice the change: it may hold what was there before.
func (p *search) needingTheChange(ctx context.Context, s Subject, t *trial, failures []result.Test) ([]result.Test, error) {
	var added []string
	for _, f := range p.functions {
		if name := compare.ShortName(f.New); f.Old == nil && slices.Contains(p.names().come, name) {
			added = append(added, name)
		}
	}
	definitions := p.definitions(mix{})
	sure := where(failures, func(test result.Test) bool {
		d := compare.Locate(test, definitions)
		return d != nil && compare.Mentions(d.Text, added)
	})
	if len(sure) > 0 || len(failures) == 0 {
		return sure, nil
	}
	old, err := p.runOnOldSource(ctx, s, t.only)
	if err != nil {
		return nil, err
	}
	return where(failures, func(test result.Test) bool {
		d := compare.Locate(test, definitions)
		wasTakenOut := d != nil && slices.ContainsFunc(old.unfit, d.SameName)
		return wasTakenOut || old.Of(test).Failed > 0 || old.failsUnnamed(s) || (!old.Passed(test) && t.Lists(test))
	}), nil
}

func (l *Lab) sourceIsOutlined() bool {
	return !slices.ContainsFunc(l.Files, func(f project.File) bool {
		return l.isCode(&f) && !compare.Outlined(f.Old, f.New)
	})
}

// noticers lists the tests that fail in a trial and pass in the round.
func noticers(s Subject, t *trial) []result.Test {
	if t.failsUnnamed(s) && !hasError(t.Suite, result.RunBuild) {
		return wholeSuite(s)
	}
	return where(t.Failures, func(test result.Test) bool { return s.now.Passed(test) && t.Of(test).Failed > s.now.Of(test).Failed })
}

// isTouched reports whether a test can be about the change. One that is as it was,
// and passed then, fails only because a function that it always needed is now empty.
func (p *search) isTouched(s Subject, test result.Test) bool {
	if !s.before.Named || s.before.Of(test).Passed < s.now.Of(test).Passed {
		return true
	}
	return slices.ContainsFunc(p.editsFor(s), func(e testEdit) bool {
		return compare.Locate(test, e.Fresh) != nil || ((e.Beside || e.Imports) && (len(e.New) == 0 || compare.Locate(test, e.New) != nil))
	})
}

// verify returns the failures that the copy is not to blame for. It runs them on the
// round's own tree there, unless all signs are that tests work in the copy.
func (p *search) verify(ctx context.Context, s Subject, t *trial, failures []result.Test) ([]result.Test, error) {
	if len(failures) == 0 {
		return nil, nil
	}
	inDoubt := !p.tried[s.Suite.Name] || len(p.copy.LeftOut) > 0 || t.failsUnnamed(s) || hasError(t.Suite, result.RunTimeout)
	if !inDoubt && !p.Thorough {
		return failures, nil
	}
	sound, err := p.run(ctx, "control", s, mix{}, t.only)
	if err != nil {
		return nil, err
	}
	verified := where(failures, func(test result.Test) bool { return sound.betterThan(t, test) })
	if len(verified) == 0 {
		p.cause = p.copyFault(failures)
	}
	return verified, nil
}

func (p *search) result() *rules.Proof {
	proof := &rules.Proof{Status: result.Unproven, Tests: slices.Compact(namesOf(p.witnesses))}
	switch {
	case len(p.witnesses) > 0:
		proof.Status = result.Proven
	case p.cause != "":
		proof.Status, proof.Cause = result.ProofUnchecked, p.cause
	}
	for i, f := range p.functions {
		proof.Functions = append(proof.Functions, rules.Function{
			Function: result.Function{Name: f.New.Name, File: f.file.Path, Line: compare.Line(f.file.New, f.New.Span.Start), Noticed: p.noticed[i]},
			New:      f.isNew(), Returns: f.New.Returns,
		})
	}
	return proof
}
