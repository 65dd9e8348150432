package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Prune removes every snapshot under stateDir but the trees in keep, which is
// keyed by Place.ID. A place with no tree to keep is removed whole.
func Prune(ctx context.Context, stateDir string, keep map[string][]string) error {
	entries, err := os.ReadDir(filepath.Join(stateDir, "workspaces"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		err = errors.Join(err, prune(ctx, filepath.Join(stateDir, "workspaces", entry.Name()), keep[entry.Name()]))
	}
	return err
}

func prune(ctx context.Context, dir string, trees []string) error {
	unlock, err := lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	w := &Workspace{git: git{dir: dir, env: []string{"GIT_DIR=" + dir}}}
	if len(trees) == 0 {
		return os.RemoveAll(dir)
	}
	trees = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(trees))), func(tree string) bool { return !w.Holds(ctx, tree) })
	_, err = w.git.run(ctx, "", append([]string{"prune", "--expire=now", "--"}, trees...)...)
	return err
}

// CachePath names a file that lasts as long as the snapshots do.
func (w *Workspace) CachePath(name string) string { return filepath.Join(w.dir, name) }
