package gate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// snapshot records a workspace's files, and finds its projects. Of the files that git
// ignores it takes those that are protected, and the tests and settings that admit
// accepts: a runner loads them all the same.
func (g *Gate) snapshot(ctx context.Context, w *tree.Workspace, ecosystems []*sdk.Ecosystem, admit func(file string) bool) (id string, files []string, err error) {
	w.Folders = project.Folders(ecosystems, w.Place)
	var ignored []string
	var group errgroup.Group
	group.Go(func() (err error) {
		ignored, err = w.IgnoredFiles(ctx)
		return err
	})
	if id, err = w.Snapshot(ctx, protectedFiles(g.Reader.Config, w.Root)...); err == nil {
		files, err = w.Files(ctx)
	}
	if err = cmp.Or(err, group.Wait()); err != nil || len(ignored) == 0 {
		return id, files, err
	}
	layout := project.Find(ecosystems, w.Root, files)
	ignored = slices.DeleteFunc(ignored, func(file string) bool {
		role := layout.Role(file)
		isLoaded := role == sdk.SettingsRole || (role == sdk.TestRole && layout.Language(file) != nil)
		return !isLoaded || !admit(file)
	})
	if len(ignored) > 0 {
		id, err = w.Add(ctx, ignored)
	}
	return id, append(files, ignored...), err
}

// protectedFiles finds what protect names even if git ignores it. A glob that
// starts with "**" is left to the snapshot, since it would walk every dependency.
func protectedFiles(cfg *config.Config, root string) (paths []string) {
	for _, glob := range cfg.Gate.Protect {
		if !strings.HasPrefix(glob, "**") {
			matches, _ := doublestar.Glob(os.DirFS(root), filepath.Clean(glob), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
			paths = append(paths, matches...)
		}
	}
	return paths
}

// written takes a snapshot, and lists what has changed since the one before.
func written(ctx context.Context, w *tree.Workspace, before string) (id string, changes []tree.Change, err error) {
	if id, err = w.Snapshot(ctx); err != nil || id == before {
		return id, nil, err
	}
	changes, err = w.Diff(ctx, before, id)
	return id, changes, err
}

func pathsOf(changes []tree.Change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// look compares the tree as it is now with the base.
func (r *Round) look(ctx context.Context, ecosystems []*sdk.Ecosystem) (err error) {
	var files []string
	if r.work == nil {
		place := tree.Place{Root: r.root, Top: r.root}
		files, err = tree.List(ctx, place, project.Folders(ecosystems, place))
		r.layout = project.Find(ecosystems, r.root, files)
		return err
	}
	if r.after, files, err = r.snapshot(ctx, r.work, ecosystems, r.admitsIgnored); err != nil {
		return err
	}
	r.changes, err = r.work.Diff(ctx, r.base.Tree, r.after)
	// The files that are gone still tell of the projects that there were.
	r.layout = project.Find(ecosystems, r.root, append(files, pathsOf(r.changes)...))
	return err
}

// admitsIgnored decides whether an ignored test or setting that is in no snapshot is new.
// Where the base could not have held it, its time must tell.
func (r *Round) admitsIgnored(file string) bool {
	if r.baseline != nil && r.baseline.HasIgnoredTests {
		return true
	}
	info, err := os.Lstat(filepath.Join(r.root, file))
	return err == nil && !info.ModTime().Before(r.base.Time)
}
