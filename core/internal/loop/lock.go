package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/process"
)

// everyRun names the lock that all runs share.
const everyRun = "all"

// lockRun keeps a second run from the task, and from the workspace, where each
// would be credited with the other's work. A lock ends with its process.
func lockRun(ctx context.Context, stateDir, task, root string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(lockPath(stateDir, everyRun)), 0o700); err != nil {
		return nil, fmt.Errorf("cannot lock the run: %w", err)
	}
	all, err := process.WaitLock(ctx, lockPath(stateDir, everyRun), process.Shared)
	if err != nil {
		return nil, err
	}
	held := []*process.Lock{all}
	unlock = func() {
		for _, l := range slices.Backward(held) {
			l.Release()
		}
	}
	for _, wanted := range []struct{ name, busy string }{
		{"task " + task, fmt.Sprintf("task %q is already being run: wait for that run, or interrupt it and use --resume", task)},
		{"workspace " + root, fmt.Sprintf("another task is being run in %s: wait for it, or give this one a --workspace of its own", root)},
	} {
		l, err := lock(stateDir, wanted.name, wanted.busy)
		if err != nil {
			unlock()
			return nil, err
		}
		held = append(held, l)
	}
	return unlock, nil
}

// WithoutRuns calls do while this machine has no run in progress, or fails if it has one.
func WithoutRuns(stateDir string, do func() error) error {
	shared := lockPath(stateDir, everyRun)
	if err := os.MkdirAll(filepath.Dir(shared), 0o700); err != nil {
		return fmt.Errorf("cannot lock the runs: %w", err)
	}
	all, err := lock(stateDir, everyRun, "a run is in progress on this machine: try again when it has ended")
	if err != nil {
		return err
	}
	defer all.Release()
	// Only now can no process be holding, or be about to take, one of the others.
	names, _ := os.ReadDir(filepath.Dir(shared))
	for _, entry := range names {
		if path := filepath.Join(filepath.Dir(shared), entry.Name()); path != shared {
			_ = os.Remove(path)
		}
	}
	return do()
}

func lockPath(stateDir, name string) string {
	return filepath.Join(stateDir, "locks", config.Digest([]byte(name))[:32])
}

// lock fails with the message busy if the lock is held.
func lock(stateDir, name, busy string) (*process.Lock, error) {
	held, err := process.TryLock(lockPath(stateDir, name), process.Exclusive)
	if errors.Is(err, process.ErrLocked) {
		return nil, errors.New(busy)
	}
	return held, err
}
