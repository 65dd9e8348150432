// Package loop drives agents through rounds until the work is done or cannot be.
// Package gate decides each one, as it does for verdict judge.
package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// Options describe a run. On resuming, those that are not set are as they were.
type Options struct {
	TaskID, Task   string
	Kind           string
	Terms          record.Terms
	Deliverables   []string
	Command        []string
	Mode           string
	MaxIterations  int
	AllowTestEdits bool
	Resume         bool

	// FindConfig returns the config file that a new call of verdict would read, or "".
	FindConfig func() string
}

// run is one run in progress.
type run struct {
	gate    *gate.Gate
	cfg     *config.Config // as it was loaded at the start
	swarm   store.Swarm    // nil unless the store is Redis
	id      string
	options Options
	show    func(result.Progress) // may be nil
	started time.Time

	state     record.Run
	baseline  *record.Baseline
	iteration int
	limit     int               // on iteration
	last      *result.Judgement // of the round before
	doubted   atomic.Bool       // trusted has been false since the round was opened

	called sync.Map // the *config.Agent of each command that has started

	mu    sync.Mutex // for what reviewers share
	usage result.Usage
	free  map[*config.Agent]bool // the agents that are known to report no cost
}

func newRun(g *gate.Gate, id string) *run {
	own := *g
	r := &run{gate: &own, cfg: g.Reader.Config, id: id, show: g.Progress, started: time.Now(), free: map[*config.Agent]bool{}}
	r.swarm, _ = g.Store.(store.Swarm)
	own.Progress = r.progress
	return r
}

// Run runs the loop to PROCEED or ABORT. After an error it can be resumed.
func Run(ctx context.Context, g *gate.Gate, options Options) (*result.Run, error) {
	if options.TaskID == "" {
		options.TaskID = gate.DefaultTask(g.Root)
	}
	r := newRun(g, options.TaskID)
	r.options = options
	if err := r.check(); err != nil {
		return nil, err
	}
	unlock, err := lockRun(ctx, g.StateDir, r.id, g.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	done, err := r.start(ctx)
	for err == nil && !done {
		r.iteration++
		err = r.play(ctx)
		done = err == nil && r.last.Decision != result.Iterate
	}
	if _, ok := errors.AsType[*unavailable](err); ok {
		err = fmt.Errorf("%w, then go on with %s", err, r.resumeCommand())
	}
	if err != nil {
		return nil, err
	}
	out := &result.Run{Judgement: *r.last, Rounds: r.iteration, Usage: r.usage, DurationMs: time.Since(r.started).Milliseconds(), Debt: []result.Finding{}}
	if r.last.Decision == result.Proceed {
		out.Debt = report.Debt(r.last.Feedback.Findings)
	}
	return out, nil
}

func (r *run) resumeCommand() string {
	if r.id == gate.DefaultTask(r.gate.Root) {
		return "verdict run --resume"
	}
	return "verdict run --resume --task-id " + r.id
}

func (r *run) agents(role string) []*config.Agent {
	return slices.DeleteFunc(slices.Clone(r.cfg.Agents), func(a *config.Agent) bool { return a.Role != role })
}

// save stores a value with the round in progress.
func save[T record.Value](ctx context.Context, r *run, agent string, value T) error {
	return store.Append(ctx, r.gate.Store, r.id, record.Entry[T]{Round: r.iteration, Agent: agent, Value: value})
}

func (r *run) progress(step result.Progress) {
	if r.show == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	step.Round, step.MaxRounds, step.Elapsed = r.iteration, r.limit, time.Since(r.started)
	if r.usage.Cost != nil {
		step.Cost = *r.usage.Cost
	}
	r.show(step)
}

func (r *run) news(stage, format string, args ...any) {
	r.progress(result.Progress{Stage: stage, Detail: fmt.Sprintf(format, args...), News: true})
}

// conclude follows a round's judgement: it tells the scripts,
// and only then marks the round as done.
func (r *run) conclude(ctx context.Context, j *result.Judgement) error {
	if f := j.Feedback; r.swarm != nil {
		err := r.swarm.SetFeedback(ctx, r.id, r.iteration, store.Feedback{GatePassRate: f.GatePassRate, ConsensusAverage: f.ConsensusAverage, Reasons: f.Reasons})
		if err != nil {
			return err
		}
	}
	r.last, r.state.Judged = j, j.Feedback.Timestamp
	if err := save(ctx, r, "", r.state); err != nil {
		return err
	}
	r.news(string(j.Decision), "%s", strings.Join(j.Feedback.Reasons, "; "))
	return nil
}

// overBudget says so if the run has reached max_cost, and is otherwise "".
func (r *run) overBudget() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if limit, cost := r.cfg.Loop.MaxCost, r.usage.Cost; limit != nil && cost != nil && *cost >= *limit {
		return fmt.Sprintf("the run has cost $%g, and max_cost is $%g", *cost, *limit)
	}
	return ""
}
