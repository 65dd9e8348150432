package loop

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/verdict/verdict/core/internal/config"
)

// everyRun names the lock that all runs share.
const everyRun = "all"

// lockRun keeps a second run from the task, and from the workspace, where each
// would be credited with the other's work. A lock ends with its process.
func lockRun(stateDir, task, root string) (unlock func(), err error) {
	var held []*os.File
	unlock = func() {
		for _, file := range held {
			_ = file.Close()
		}
	}
	for _, l := range []struct {
		name string
		how  int
		busy string
	}{
		{everyRun, syscall.LOCK_SH, ""},
		{"task " + task, syscall.LOCK_EX | syscall.LOCK_NB, fmt.Sprintf("task %q is already being run: wait for that run, or interrupt it and use --resume", task)},
		{"workspace " + root, syscall.LOCK_EX | syscall.LOCK_NB, fmt.Sprintf("another task is being run in %s: wait for it, or give this one a --workspace of its own", root)},
	} {
		file, err := lock(stateDir, l.name, l.how, l.busy)
		if err != nil {
			unlock()
			return nil, err
		}
		held = append(held, file)
	}
	return unlock, nil
}

// WithoutRuns calls do while this machine has no run in progress, or fails if it has one.
func WithoutRuns(stateDir string, do func() error) error {
	file, err := lock(stateDir, everyRun, syscall.LOCK_EX|syscall.LOCK_NB, "a run is in progress on this machine: try again when it has ended")
	if err != nil {
		return err
	}
	defer file.Close()
	// Only now can no process be holding, or be about to take, one of the others.
	names, _ := os.ReadDir(filepath.Dir(file.Name()))
	for _, entry := range names {
		if path := filepath.Join(filepath.Dir(file.Name()), entry.Name()); path != file.Name() {
			_ = os.Remove(path)
		}
	}
	return do()
}

func lock(stateDir, name string, how int, busy string) (*os.File, error) {
	path := filepath.Join(stateDir, "locks", config.Digest([]byte(name))[:32])
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot lock the run: %w", err)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot lock the run: %w", err)
	}
	if err = syscall.Flock(int(file.Fd()), how); err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errors.New(busy)
	}
	return nil, fmt.Errorf("cannot lock %s: %w", path, err)
}
