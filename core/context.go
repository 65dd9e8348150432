package core

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/session"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// ContextOptions configure [Host.Context]. All are optional.
type ContextOptions struct {
	TaskID string // by default the workspace's own task or that of its latest hook session, whichever was active last

	// From is a results file of CFN Loop's scripts, to use in place of the store:
	// {"iteration": 1, "pass_rate": 0.8, "failed_tests": [{"failed_test_names": ["x"]}]}.
	From io.Reader

	// These replace what the store has.
	Task         string
	Deliverables []string
	Iteration    int
	Feedback     string
}

// Context returns what the next round's agent must be told.
func (h *Host) Context(ctx context.Context, options ContextOptions) (*result.Context, error) {
	var brief report.Context
	var last *result.Judgement
	var err error
	if options.From != nil {
		brief.Previous, err = h.previousFrom(options.From)
	} else {
		brief, last, err = h.storedBrief(ctx, options.TaskID)
	}
	if err != nil {
		return nil, err
	}
	if brief.Iteration = 1; brief.Previous != nil {
		brief.Iteration = brief.Previous.Iteration + 1
	}
	brief.Override(report.Context{Task: options.Task, Deliverables: options.Deliverables, Iteration: options.Iteration, Feedback: options.Feedback})
	out := &result.Context{Iteration: brief.Iteration, Text: brief.Text(last), Line: brief.Line()}
	if last != nil {
		out.Decision, out.Feedback = &last.Decision, &last.Feedback
	}
	return out, nil
}

func (h *Host) previousFrom(in io.Reader) (*report.Previous, error) {
	data, err := h.reader.Slurp(in)
	if err != nil {
		return nil, err
	}
	text, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	return report.ParsePrevious(text)
}

// storedBrief returns the task, and its last judgement since it was begun, if any.
func (h *Host) storedBrief(ctx context.Context, taskID string) (brief report.Context, last *result.Judgement, err error) {
	g, err := h.gate(ctx)
	if err != nil {
		return brief, nil, err
	}
	if taskID == "" {
		if taskID, err = lastActiveTask(ctx, g); err != nil {
			return brief, nil, err
		}
	}
	id, baseline, err := g.Find(ctx, taskID)
	if err != nil {
		return brief, nil, err
	}
	rounds, err := store.List[record.Round](ctx, g.Store, id)
	if err != nil {
		return brief, nil, err
	}
	if rounds, err = roundsOfRun(ctx, g.Store, id, baseline, rounds); err != nil {
		return brief, nil, err
	}
	if baseline == nil && len(rounds) == 0 {
		return brief, nil, fmt.Errorf("nothing is recorded for task %q: run verdict begin or verdict judge first, with the same --task-id", id)
	}
	if baseline != nil {
		brief.Task, brief.Deliverables = baseline.Task, baseline.Deliverables
		brief.Terms = baseline.Terms
	}
	if len(rounds) == 0 || (baseline != nil && rounds[len(rounds)-1].Value.Baseline != baseline.ID) {
		return brief, nil, nil
	}
	entry := rounds[len(rounds)-1]
	last = entry.Value.Judgement
	stored := report.Context{Deliverables: last.Deliverables, Feedback: strings.Join(last.Feedback.Reasons, "; ")}
	if last.Task != nil {
		stored.Task = *last.Task
	}
	brief.Override(stored)
	brief.Terms.Criteria = nil
	for _, c := range last.Criteria {
		brief.Terms.Criteria = append(brief.Terms.Criteria, record.Criterion{Text: c.Text, Optional: c.Optional})
	}
	brief.Previous = &report.Previous{Iteration: max(entry.Round, 1), Failed: last.Feedback.PreviousFailures}
	if rate := last.Feedback.GatePassRate; rate != nil {
		brief.Previous.PassRate = *rate
	}
	return brief, last, nil
}

// lastActiveTask returns the workspace's default task, unless a hook's session has been active there since.
func lastActiveTask(ctx context.Context, g *gate.Gate) (string, error) {
	id, _, err := g.Find(ctx, "")
	if err != nil {
		return "", err
	}
	trail, err := report.Load(ctx, g.Store, id)
	if err != nil {
		return "", err
	}
	hooked, active, err := session.Hook{Gate: g}.LatestTask(ctx)
	if active.After(trail.Last) {
		return hooked, err
	}
	return id, err
}

// roundsOfRun leaves out the rounds that follow an unfinished run's own last one.
// Its remote agents go by the context, and a judge beside the run must not move them on.
func roundsOfRun(ctx context.Context, s store.Store, id string, baseline *record.Baseline, rounds []record.Entry[record.Round]) ([]record.Entry[record.Round], error) {
	runs, err := store.List[record.Run](ctx, s, id)
	if len(runs) == 0 || baseline == nil || runs[len(runs)-1].Value.Baseline != baseline.ID {
		return rounds, err
	}
	judged := runs[len(runs)-1].Value.Judged
	own := slices.IndexFunc(rounds, func(e record.Entry[record.Round]) bool { return e.Value.Judgement.Feedback.Timestamp.Equal(judged) })
	if own < 0 {
		return nil, nil
	}
	// A run that has ended is taken up again by storing its state anew.
	isResumed := len(runs) > 1 && runs[len(runs)-2].Value.Judged.Equal(judged)
	if rounds[own].Value.Judgement.Decision != result.Iterate && !isResumed {
		return rounds, nil
	}
	return rounds[:own+1], nil
}
