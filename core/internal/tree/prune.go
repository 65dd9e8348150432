package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// Prune removes every snapshot under stateDir but the trees in keep, which is
// keyed by Place.ID. A place with no tree to keep is removed whole. So is every
// copy that is not in use.
func Prune(ctx context.Context, stateDir string, keep map[string][]string) error {
	evictCopies(copiesFolder(stateDir), 0, 0)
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
	held, err := lock(ctx, dir)
	if err != nil {
		return err
	}
	defer held.Release()
	w := &Workspace{git: git{dir: dir, env: []string{"GIT_DIR=" + dir}}}
	if len(trees) == 0 {
		return os.RemoveAll(dir)
	}
	trees = slices.DeleteFunc(list.Unique(trees), func(tree string) bool { return !w.Holds(ctx, tree) })
	// git keeps what a reference leads to. Large files, and those shared with the
	// user's repository, are in packs, which only a repack frees.
	if err := os.RemoveAll(filepath.Join(dir, "refs", "kept")); err != nil {
		return err
	}
	references := list.Map(trees, func(tree string) string { return "update refs/kept/" + tree + " " + tree + "\n" })
	if _, err := w.git.run(ctx, strings.Join(references, ""), "update-ref", "--stdin"); err != nil {
		return err
	}
	if _, err := w.git.run(ctx, "", "repack", "-a", "-d", "-q", "-n", "--window=0", "--no-write-bitmap-index"); err != nil {
		return err
	}
	_, err = w.git.run(ctx, "", "prune", "--expire=now")
	return err
}

// CachePath names a file that lasts as long as the snapshots do.
func (w *Workspace) CachePath(name string) string { return filepath.Join(w.dir, name) }
