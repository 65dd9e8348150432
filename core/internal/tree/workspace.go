// Package tree takes snapshots of a folder, compares them, and keeps a copy of it
// for experiments.
// It never writes to the folder or to the user's repository: snapshots go into
// a git directory of verdict's own, so a folder needs no repository at all.
package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/store/record"
)

// Place says where a workspace is. Both paths are absolute and free of links.
type Place record.Place

// Workspace holds the snapshots of one place.
type Workspace struct {
	Place

	// Folders says what a folder is, by its absolute path. Set it before the first snapshot.
	Folders func(dir string) FolderKind

	git      git
	user     *repository // nil if the workspace is in none
	stateDir string
	dir      string // holds the index and the objects
	borrowed bool   // dir is temporary, and builds on the user's repository
	remove   func() // removes a temporary dir
	skipped  []string

	followed   map[string]string // where each followed link leads
	followedIn map[string]string // a base's tree with what is behind them, by its own id
}

// FolderKind tells the folders that hold no work from the rest.
type FolderKind int

// A folder in which git tracks a file is plain, whatever its name.
const (
	Plain FolderKind = iota
	Dependencies
	Cache
)

// Top returns the top of the repository that holds dir, or "".
func Top(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Locate finds the repository around root. One that ignores root does not count.
func Locate(ctx context.Context, root string) Place {
	top := Top(root)
	if top != "" && top != root {
		rel, _ := filepath.Rel(top, root)
		if _, err := (git{dir: top}).run(ctx, "", "check-ignore", "-q", "./"+rel+"/"); !exitedWith1(err) {
			top = ""
		}
	}
	if top == "" {
		top = root
	}
	return Place{Root: root, Top: top}
}

// ID names a place in the state folder.
func (p Place) ID() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(p.Top+"\x00"+p.Root)))[:16]
}

// Open returns the place's snapshots, which are kept under stateDir.
func Open(ctx context.Context, stateDir string, place Place) (*Workspace, error) {
	dir := filepath.Join(stateDir, "workspaces", place.ID())
	w := &Workspace{Place: place, dir: dir, stateDir: stateDir, user: openRepository(ctx, place)}
	w.git = git{dir: place.Root, env: []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=" + place.Top}}
	w.skip(stateDir)
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep snapshots: %w", err)
	}
	held, err := lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	// Written last, this file also says that the repository is whole.
	attributes := filepath.Join(dir, "info", "attributes")
	if _, err := os.Stat(attributes); err == nil {
		return w, nil
	}
	for _, stale := range []string{"config.lock", "HEAD.lock"} {
		_ = os.Remove(filepath.Join(dir, stale))
	}
	if _, err := (git{dir: dir}).run(ctx, "", "init", "-q", "--bare", "--template=", "."); err != nil {
		return nil, err
	}
	w.seed(ctx)
	return w, os.WriteFile(attributes, []byte("* -text -eol -filter -ident -working-tree-encoding\n"), 0o600)
}

// Close removes the snapshots of a workspace from OpenAt.
func (w *Workspace) Close() error {
	if w.remove != nil {
		w.remove()
	}
	return nil
}

// Has reports whether a path exists now.
func (w *Workspace) Has(path string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, path))
	return err == nil
}

// Rel returns an absolute path from the root, and whether it is inside.
func (p Place) Rel(path string) (string, bool) {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	rel, err := filepath.Rel(p.Root, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// skip keeps verdict's own folders out of the snapshots of a workspace that holds them.
func (w *Workspace) skip(stateDir string) {
	for _, dir := range []string{stateDir, w.dir} {
		if rel, inside := w.Rel(dir); dir != "" && inside {
			w.skipped = append(w.skipped, rel)
		}
	}
}

// Owns reports whether a folder is in the workspace, and not in another
// repository or worktree that lies inside it.
func (w *Workspace) Owns(dir string) bool {
	if _, inside := w.Rel(dir); !inside {
		return false
	}
	nested, inside := w.Rel(Top(dir))
	return !inside || nested == "." || !w.isForeign(nested)
}

// lock serialises the processes that share a folder.
func lock(ctx context.Context, dir string) (*process.Lock, error) {
	held, err := process.WaitLock(ctx, filepath.Join(dir, "verdict.lock"), process.Exclusive)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("cannot keep snapshots: %w", err)
	}
	return held, err
}
