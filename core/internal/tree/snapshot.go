package tree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/process"
)

// Snapshot records the files as they are now, and returns their tree's id.
// Ignored files are left out, except for those named in also. A file that has
// been in one snapshot is in all later ones, so an ignore rule cannot hide it.
func (w *Workspace) Snapshot(ctx context.Context, also ...string) (string, error) {
	var changed, added []string
	group, listing := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		changed, err = w.git.list(listing, "", "diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=dirty", "--", ".")
		return err
	})
	group.Go(func() (err error) {
		added, err = w.untracked(listing)
		return err
	})
	if err := group.Wait(); err != nil {
		return "", err
	}
	return w.Add(ctx, slices.Concat(changed, added, also))
}

// Add returns the last snapshot with these files as they are now, ignored or not.
func (w *Workspace) Add(ctx context.Context, paths []string) (string, error) {
	held, err := lock(ctx, w.dir)
	if err != nil {
		return "", err
	}
	defer held.Release()
	// With the lock held, this can only have been left by a killed process.
	_ = os.Remove(filepath.Join(w.dir, "index.lock"))
	if err := w.update(ctx, paths); err != nil {
		return "", err
	}
	tree, err := w.git.run(ctx, "", "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	return w.withFollowed(ctx, strings.TrimSpace(tree))
}

// update brings the index up to date with paths.
func (w *Workspace) update(ctx context.Context, paths []string) error {
	var gone, present, nested []string
	for _, path := range paths {
		switch kind := w.kindOf(path); {
		case strings.HasSuffix(path, "/"):
			nested = append(nested, path)
		case kind == file || (kind == folder && w.borrowed && w.Has(path+"/.git")):
			present = append(present, path)
		default:
			gone = append(gone, path)
		}
	}
	if err := w.git.updateIndex(ctx, gone, "--force-remove", "--stdin"); err != nil {
		return err
	}
	if err := w.git.updateIndex(ctx, present, "--add", "--remove", "--replace", "--stdin"); err != nil {
		return err
	}
	return w.enter(ctx, nested)
}

// enter adds the files of nested repositories, which git lists only as "dir/".
// It does look inside a folder that the index has an entry in, so each gets a
// made-up entry for a moment.
func (w *Workspace) enter(ctx context.Context, nested []string) error {
	if len(nested) == 0 {
		return nil
	}
	empty, err := w.git.run(ctx, "", "hash-object", "--stdin")
	if err != nil {
		return err
	}
	var entries, madeUp []string
	for _, dir := range nested {
		madeUp = append(madeUp, dir+".verdict-entry")
		entries = append(entries, plainMode+" "+strings.TrimSpace(empty)+"\t"+w.fromTop(dir+".verdict-entry"))
	}
	if err := w.git.updateIndex(ctx, entries, "--replace", "--index-info"); err != nil {
		return err
	}
	inside, err := w.untracked(ctx)
	if err != nil {
		return err
	}
	return w.update(ctx, append(list.Without(inside, nested), madeUp...))
}

type kind int

const (
	missing kind = iota // also what git cannot hold or read, and what is beyond a link
	file
	folder
)

func (w *Workspace) kindOf(path string) kind {
	name := filepath.Join(w.Root, path)
	info, err := os.Lstat(name)
	if err != nil {
		return missing
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err != nil || dir != filepath.Dir(name) {
		return missing
	}
	switch {
	case info.IsDir():
		return folder
	case info.Mode()&os.ModeSymlink != 0 || (info.Mode().IsRegular() && readable(name)):
		return file
	}
	return missing
}

func readable(name string) bool {
	f, err := os.Open(name)
	return err == nil && f.Close() == nil
}

// untracked lists the files that no snapshot has had yet, less those that hold no work.
func (w *Workspace) untracked(ctx context.Context) ([]string, error) {
	args := slices.Concat([]string{"ls-files", "-z", "--others"}, w.ignoreRules(), []string{"--exclude=.DS_Store", "--exclude=.*.sw?", "--", "."})
	for _, dir := range w.skipped {
		args = append(args, ":(exclude,literal)"+dir)
	}
	paths, err := w.git.list(ctx, "", args...)
	leftOut := map[string]bool{".": false}
	var isLeftOut func(name string) bool
	isLeftOut = func(name string) bool {
		out, known := leftOut[name]
		if !known {
			out = isLeftOut(path.Dir(name)) || w.folderKind(filepath.Join(w.Root, name)) != Plain
			leftOut[name] = out
		}
		return out
	}
	return slices.DeleteFunc(paths, func(name string) bool {
		name, isRepository := strings.CutSuffix(name, "/")
		return isLeftOut(name) || (isRepository && w.isForeign(name))
	}), err
}

// folderKind is Folders, unless git tracks something there. A link to a folder counts as one.
func (w *Workspace) folderKind(dir string) FolderKind {
	kind := w.Folders(dir)
	if kind == Plain {
		return Plain
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || w.user.tracks(dir) {
		return Plain
	}
	return kind
}

// isForeign reports whether a folder with a .git of its own is somebody else's
// work. A submodule is not, nor are the repositories in a workspace that is none itself.
func (w *Workspace) isForeign(dir string) bool {
	return w.user != nil && !w.user.tracks(filepath.Join(w.Root, dir))
}

// List returns the files that a snapshot of a place would have, and takes none.
func List(ctx context.Context, place Place, folders func(dir string) FolderKind) ([]string, error) {
	dir, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	if _, err := (git{dir: dir}).run(ctx, "", "init", "-q", "--bare", "--template=", "."); err != nil {
		return nil, err
	}
	w := &Workspace{Place: place, Folders: folders, user: openRepository(ctx, place)}
	w.git = git{dir: place.Root, env: []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=" + place.Top}}
	files, err := w.untracked(ctx)
	return slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "/") }), err
}
