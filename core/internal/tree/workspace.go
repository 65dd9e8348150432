// Package tree takes snapshots of a folder and compares them, through git.
// It never writes to the folder or to the user's repository: snapshots go into
// a git directory of verdict's own, so a folder needs no repository at all.
package tree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/verdict/verdict/core/internal/store/record"
)

// Place says where a workspace is. Both paths are absolute and free of links.
type Place record.Place

// Workspace holds the snapshots of one place.
type Workspace struct {
	Place
	git      git
	dir      string // holds the index and the objects
	borrowed bool   // dir is temporary, and builds on the user's repository
	skipped  []string
}

// ErrNoBase is returned when there is no commit to compare with.
var ErrNoBase = errors.New("there is no git commit to compare with")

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
	w := &Workspace{Place: place, dir: dir}
	w.git = git{dir: place.Root, env: []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=" + place.Top}}
	w.skip(stateDir)
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep snapshots: %w", err)
	}
	unlock, err := lock(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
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
	return w, os.WriteFile(attributes, []byte("* -text -eol -filter -ident -working-tree-encoding\n"), 0o600)
}

// OpenAt returns a workspace that can be compared with a revision of the user's
// repository, and that revision's tree. Its snapshots last until Close.
func OpenAt(ctx context.Context, stateDir string, place Place, revision string) (*Workspace, string, error) {
	if Top(place.Root) != place.Top {
		return nil, "", ErrNoBase
	}
	user := git{dir: place.Root}
	out, err := user.run(ctx, "", "rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects",
		"--quiet", "--verify", "--end-of-options", revision+"^{tree}")
	fields := strings.Split(strings.TrimSpace(out), "\n")
	switch {
	case exitedWith1(err) && revision == "HEAD":
		return nil, "", ErrNoBase
	case exitedWith1(err) || (err == nil && len(fields) != 3):
		return nil, "", fmt.Errorf("--base %q is not a revision of this repository: give a branch, a tag or a commit", revision)
	case err != nil:
		return nil, "", err
	}
	dir, err := os.MkdirTemp("", "verdict-tree-")
	if err != nil {
		return nil, "", fmt.Errorf("cannot make a temporary folder: %w; check TMPDIR", err)
	}
	w := &Workspace{Place: place, dir: dir, borrowed: true}
	w.git = git{dir: place.Root, env: []string{
		"GIT_INDEX_FILE=" + filepath.Join(dir, "index"), "GIT_OBJECT_DIRECTORY=" + dir,
	}}
	w.skip(stateDir)
	if err := w.borrow(ctx, fields[0], fields[1]); err != nil {
		return nil, "", errors.Join(err, w.Close())
	}
	return w, fields[2], nil
}

// borrow starts from a copy of the user's index, which saves reading every file,
// less the flags by which it can be told to overlook an edit.
func (w *Workspace) borrow(ctx context.Context, index, objects string) error {
	if err := os.Mkdir(filepath.Join(w.dir, "info"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(w.dir, "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return err
	}
	if err := copyFile(index, filepath.Join(w.dir, "index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, err := w.git.list(ctx, "", "ls-files", "-z", "-v")
	if err != nil {
		return err
	}
	var hidden []string
	for _, entry := range entries {
		if entry[0] != 'H' && (entry[0] == 'h' || (entry[0]|0x20 == 's' && w.Has(entry[2:]))) {
			hidden = append(hidden, entry[2:])
		}
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if len(hidden) > 0 && err == nil {
			_, err = w.git.run(ctx, nulList(hidden), "update-index", flag, "-z", "--stdin")
		}
	}
	return err
}

// Close removes the snapshots of a workspace from OpenAt.
func (w *Workspace) Close() error {
	if w.borrowed {
		return os.RemoveAll(w.dir)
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

// lock serialises the processes that share a folder. It ends with its holder.
func lock(dir string) (unlock func(), err error) {
	file, err := os.OpenFile(filepath.Join(dir, "verdict.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot keep snapshots: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot lock %s: %w", dir, err), file.Close())
	}
	return func() { _ = file.Close() }, nil
}
