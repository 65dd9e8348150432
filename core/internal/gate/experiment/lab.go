// Package experiment asks what a change hides and what proves it, by running tests on a mix
// of old and new files. A change has two halves, its source and its tests, which gives four trees:
//
//	              old tests                    new tests
//	old source    the baseline                 what the new tests prove
//	new source    what the edits to tests hide the round
//
// What an experiment cannot establish is unchecked: never a pass, and never an accusation.
package experiment

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Bench is what every experiment works with.
type Bench struct {
	Change   *change.Set
	Runner   trial.Runner
	Thorough bool // also make the runs that seldom change the answer

	Lines       string // as in the config's gate
	ProbeFolder string
	Time        time.Duration // for the trials of a proof, and again for those of cited tests
}

// Subject is a suite, with its runs in this round and at the baseline.
type Subject = rules.Suite

// lab is one experiment's view of one suite.
//
// If verdict itself fails in a step, the lab cancels its context with that error. Later
// steps then do nothing, and the experiment returns the context's cause.
type lab struct {
	*change.Set
	Subject
	runner   trial.Runner
	thorough bool
	ctx      context.Context
	abort    context.CancelCauseFunc

	now, before compare.Run
	mended      []result.Test     // they failed at the baseline, and do not now
	edits       []change.TestEdit // those that can bear on the suite
	flaky       []result.Test     // they have been seen to fail only at times, so they prove nothing
}

func (b Bench) lab(ctx context.Context, abort context.CancelCauseFunc, s Subject) *lab {
	layout := b.Change.Layout
	return &lab{
		Set: b.Change, Subject: s, runner: b.Runner, thorough: b.Thorough, ctx: ctx, abort: abort,
		now: compare.Index(&s.Now), before: compare.Index(compare.Follow(s.Before, &s.Now)), mended: compare.Mended(s.Before, &s.Now),
		// Another suite's own tests cannot, nor can anything in another language.
		edits: list.Where(b.Change.TestEdits, func(e change.TestEdit) bool {
			if !e.Beside {
				return layout.Covers(s.Suite, e.File.Path)
			}
			return e.File.Language == nil || layout.SharesLanguage(s.Suite, e.File.Path)
		}),
	}
}

// failOn ends the experiment if verdict itself has failed.
func (l *lab) failOn(err error) {
	if err != nil {
		l.abort(err)
	}
}

// try makes a trial of the lab's suite.
func (l *lab) try(spec trial.Spec) trial.Result {
	spec.Suite, spec.Usual = l.Suite, cmp.Or(spec.Usual, usualOf(l.Subject))
	r, err := l.runner.Run(l.ctx, spec)
	l.failOn(err)
	return r
}

// ask makes an experiment on one suite.
func ask[T any](ctx context.Context, b Bench, s Subject, question func(*lab) T) (T, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	answer := question(b.lab(ctx, abort, s))
	return answer, context.Cause(ctx)
}

// Base returns a subject with the run of its suite on the tree as it was, where the suite had this form.
func Base(ctx context.Context, b Bench, s Subject, then record.Suite) (Subject, error) {
	r, err := b.Runner.Run(ctx, trial.Spec{Stage: "base", Suite: then, Edits: BaseOnDisk(b.Change), Usual: usualOf(s)})
	if r.HasError(trial.NotRun) {
		s.NoBefore = r.Run.Errors[0].Message
	} else {
		s.Before, s.BeforeInDoubt = &r.Run.Suite, r.Obstacle != ""
	}
	return s, err
}

// Lint runs a linter on the round's tree with some edits.
func Lint(ctx context.Context, runner trial.Runner, linter *config.Lint, edits ...tree.File) (*record.Lint, error) {
	// The suite is only shown, and a command may be a long script.
	r, err := runner.Run(ctx, trial.Spec{Stage: "lint", Suite: record.Suite{Name: linter.Name, Command: strings.Fields(linter.Name)}, Lint: linter, Edits: edits})
	if r.Lint.Failure != "" && r.Obstacle != "" {
		r.Lint.Failure = text.FirstLine(r.Lint.Failure) + "; " + r.Obstacle
	}
	return &r.Lint, err
}

func usualOf(s Subject) trial.Usual {
	usual := trial.Usual{Time: time.Millisecond, Memory: s.Memory, Failed: s.Now.Failed}
	for _, run := range []*result.Suite{&s.Now, s.Before} {
		if run != nil && run.DurationMs != nil && !compare.HasError(run, result.RunTimeout) {
			usual.Time = max(usual.Time, time.Duration(*run.DurationMs)*time.Millisecond)
		}
	}
	return usual
}

// mayBeMended reports whether a test that did not pass at the baseline may pass now.
func (l *lab) mayBeMended() bool {
	return !l.before.Whole || l.Now.Failed < l.Before.Failed || len(l.mended) > 0
}
