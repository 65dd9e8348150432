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

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// takeSnapshot records a workspace's files, and finds its projects. Of the files that git
// ignores it takes those that are protected, and the tests and settings that admit
// accepts: a runner loads them all the same. So it does the tests behind a link.
// base is the tree that the snapshot will be compared with, or "".
func (s site) takeSnapshot(ctx context.Context, ecosystems []*sdk.Ecosystem, base string, admit func(file string) bool) (id string, files []string, err error) {
	w := s.work
	w.Folders = project.Folders(ecosystems, w.Place)
	var ignored, links []string
	var group errgroup.Group
	group.Go(func() (err error) {
		ignored, err = w.IgnoredFiles(ctx)
		return err
	})
	if id, err = w.Snapshot(ctx, protectedFiles(s.Reader.Config, w.Root)...); err == nil {
		files, links, err = w.Files(ctx)
	}
	if err = cmp.Or(err, group.Wait()); err != nil || len(ignored)+len(links) == 0 {
		return id, files, err
	}
	layout := project.Find(ecosystems, w.Root, files)
	ignored = slices.DeleteFunc(ignored, func(file string) bool {
		role := layout.Role(file)
		isLoaded := role == sdk.SettingsRole || (role == sdk.TestRole && layout.Language(file) != nil)
		return !isLoaded || !admit(file)
	})
	follows, err := w.FollowLinks(ctx, links, base, func(link, file string) bool {
		role := layout.Role(file)
		return role == sdk.TestRole || (role == sdk.SettingsRole && file == link)
	})
	if err == nil && (follows || len(ignored) > 0) {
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
func (s site) written(ctx context.Context, before string) (id string, changes []tree.Change, err error) {
	if id, err = s.work.Snapshot(ctx); err != nil || id == before {
		return id, nil, err
	}
	changes, err = s.work.Diff(ctx, before, id)
	return id, changes, err
}

// view is one look at a workspace.
type view struct {
	tree    string        // empty if there is nothing to compare with
	changes []tree.Change // since the base
	layout  *project.Layout
}

// look compares the tree as it is now with the base.
func (r *Round) look(ctx context.Context, ecosystems []*sdk.Ecosystem) (view, error) {
	if r.work == nil {
		place := tree.Place{Root: r.root, Top: r.root}
		files, err := tree.List(ctx, place, project.Folders(ecosystems, place))
		return view{layout: project.Find(ecosystems, r.root, files)}, err
	}
	id, files, err := r.takeSnapshot(ctx, ecosystems, r.base.Tree, r.admitsIgnored)
	if err != nil {
		return view{}, err
	}
	changes, err := r.work.Diff(ctx, r.base.Tree, id)
	// The files that are gone still tell of the projects that there were.
	return view{id, changes, project.Find(ecosystems, r.root, append(files, tree.Paths(changes)...))}, err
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

// layoutBefore shows the projects with the files that matter as they were. It is the view's own if none of those changed.
func (r *Round) layoutBefore(ctx context.Context, v view, matters func(file string) bool) (*project.Layout, error) {
	changes := list.Where(v.changes, func(c tree.Change) bool { return matters(c.Path) })
	if len(changes) == 0 {
		return v.layout, nil
	}
	content, err := r.work.Read(ctx, list.Map(changes, func(c tree.Change) tree.Blob { return c.Old }), project.MostText)
	texts := map[string]*string{}
	for _, c := range changes {
		texts[c.Path] = nil
		if c.Old.Exists() {
			decoded, _ := text.Decode([]byte(content[c.Old.ID])) // a binary file says nothing
			texts[c.Path] = &decoded
		}
	}
	return v.layout.Before(texts), err
}
