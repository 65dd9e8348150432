package core

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/loop"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/result"
)

// Tasks lists the stored tasks, the most recently active first.
func (h *Host) Tasks(ctx context.Context) ([]result.Task, error) {
	s, err := h.store(ctx)
	if err != nil {
		return nil, err
	}
	return report.Tasks(ctx, s)
}

// Audit returns a task's history, and what it shows.
func (h *Host) Audit(ctx context.Context, taskID string) (*result.Audit, error) {
	s, err := h.store(ctx)
	if err != nil {
		return nil, err
	}
	trail, err := report.Load(ctx, s, taskID)
	if err != nil {
		return nil, err
	}
	if trail.Records == 0 {
		return nil, report.Unknown(taskID)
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
