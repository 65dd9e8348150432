package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// PruneOptions say which tasks to remove.
type PruneOptions struct {
	TaskID string    // this one, whatever its age
	Before time.Time // or else those with no record since
	DryRun bool
}

// Prune removes tasks from all the stores, and then the snapshots under
// stateDir that no remaining task needs, and the experiments' copies.
func Prune(ctx context.Context, stores []store.Store, stateDir string, options PruneOptions) (*result.Pruned, error) {
	last := map[string]time.Time{}
	for _, s := range stores {
		tasks, err := s.Tasks(ctx)
		if err != nil {
			return nil, err
		}
		for _, task := range tasks {
			if task.Last.After(last[task.ID]) {
				last[task.ID] = task.Last
			}
		}
	}
	if _, known := last[options.TaskID]; options.TaskID != "" && !known {
		return nil, Unknown(options.TaskID)
	}
	pruned := &result.Pruned{Removed: []string{}, DryRun: options.DryRun}
	keep := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(last)) {
		if id == options.TaskID || (options.TaskID == "" && last[id].Before(options.Before)) {
			pruned.Removed = append(pruned.Removed, id)
			continue
		}
		pruned.Kept++
		for _, s := range stores {
			trail, err := Load(ctx, s, id)
			if err != nil {
				return nil, err
			}
			trail.addTrees(keep)
		}
	}
	if options.DryRun {
		return pruned, nil
	}
	for _, id := range pruned.Removed {
		for _, s := range stores {
			if err := s.Delete(ctx, id); err != nil {
				return nil, err
			}
		}
	}
	for _, s := range stores {
		if file, ok := s.(interface{ Compact(context.Context) error }); ok {
			if err := file.Compact(ctx); err != nil {
				return nil, err
			}
		}
	}
	return pruned, tree.Prune(ctx, stateDir, keep)
}

func (t *Trail) addTrees(byPlace map[string][]string) {
	for _, e := range t.Baselines {
		id := tree.Place(e.Value.Place).ID()
		byPlace[id] = append(byPlace[id], e.Value.Tree)
	}
	for _, e := range t.Rounds {
		if b := cmp.Or(e.Value.Approved, e.Value.Shown); b != nil {
			byPlace[tree.Place(b.Place).ID()] = append(byPlace[tree.Place(b.Place).ID()], b.Tree)
		}
	}
}

// Unknown is the error for a task that has no records.
func Unknown(task string) error {
	return fmt.Errorf("nothing is recorded for task %q: verdict audit lists the tasks", task)
}
