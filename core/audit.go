package core

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/loop"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/session"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/result"
)

// Tasks lists the stored tasks: this workspace's and then the others, each with the most recently active first.
func (h *Host) Tasks(ctx context.Context) ([]result.Task, error) {
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	tasks, err := report.Tasks(ctx, g.Store)
	if err != nil {
		return nil, err
	}
	// A task with no baseline has no workspace, but may be named after one.
	isHere := func(t result.Task) bool {
		return t.Workspace == g.Root || strings.HasSuffix(t.TaskID, gate.DefaultTask(g.Root))
	}
	here := slices.DeleteFunc(slices.Clone(tasks), func(t result.Task) bool { return !isHere(t) })
	return append(here, slices.DeleteFunc(tasks, isHere)...), nil
}

// Audit returns a task's history, and what it shows.
func (h *Host) Audit(ctx context.Context, taskID string) (*result.Audit, error) {
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	trail, err := report.Load(ctx, g.Store, taskID)
	if err != nil {
		return nil, err
	}
	if trail.Records == 0 {
		return nil, report.Unknown(taskID)
	}
	if trail.TurnStarts, trail.Open, err = (session.Hook{Gate: g}).History(ctx, taskID); err != nil {
		return nil, err
	}
	return trail.Audit(h.config), nil
}

// PruneOptions configure [Host.Prune]. The zero value removes every task.
type PruneOptions struct {
	TaskID    string        // remove this task, whatever its age
	OlderThan time.Duration // or else the tasks with no record for this long
	DryRun    bool          // only list them
}

// Prune removes tasks, and the snapshots that no other task needs. It fails
// while this machine has a run in progress.
func (h *Host) Prune(ctx context.Context, options PruneOptions) (pruned *result.Pruned, err error) {
	if options.OlderThan < 0 {
		return nil, errors.New("an age cannot be negative")
	}
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	err = loop.WithoutRuns(g.StateDir, func() (err error) {
		pruned, err = report.Prune(ctx, slices.Compact([]store.Store{g.Local, g.Store}), g.StateDir,
			report.PruneOptions{TaskID: options.TaskID, Before: time.Now().Add(-options.OlderThan), DryRun: options.DryRun})
		return err
	})
	return pruned, err
}
