package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// Unseen is what has been written where no snapshot looks. Paths start from the root, and are in order.
type Unseen struct {
	Ignored      []string // code that git ignores
	Dependencies []string // code of installed packages, which no installer wrote
}

// Search says what Unseen is to find.
type Search struct {
	From, Until    time.Time // when a file was last written
	IsCode         func(name string) bool
	InDependencies bool
	Folders        []string // of dependencies, beside those that their names show
}

func (s Search) covers(modified time.Time) bool {
	return modified.After(s.From) && modified.Before(s.Until)
}

// Unseen searches what the last snapshot left out.
func (w *Workspace) Unseen(ctx context.Context, s Search) (found Unseen, err error) {
	entries, err := w.git.list(ctx, "", "ls-files", "-z", "--others", "--directory")
	if err != nil {
		return found, err
	}
	folders := slices.Concat(s.Folders, w.dependenciesAbove())
	for _, entry := range entries {
		entry = strings.TrimSuffix(entry, "/")
		name := filepath.Join(w.Root, entry)
		folders = append(folders, w.dependenciesAt(name, 2)...)
		isOthers := slices.Contains(folders, name) || slices.Contains(w.skipped, entry) || w.Has(entry+"/.git")
		if isOthers {
			continue
		}
		for file, info := range w.filesAt(entry) {
			if s.covers(info.ModTime()) && s.IsCode(file) {
				found.Ignored = append(found.Ignored, file)
			}
		}
	}
	if !s.InDependencies {
		folders = nil
	}
	for _, dir := range list.Unique(folders) {
		scan := packageScan{Search: s, work: w, top: dir}
		scan.folder(ctx, dir, true, true)
		found.Dependencies = append(found.Dependencies, scan.edited...)
	}
	slices.Sort(found.Ignored)
	slices.Sort(found.Dependencies)
	return found, ctx.Err()
}

// dependenciesAt finds the folders of dependencies in this many levels from a path, as vendor/bundle is in two.
func (w *Workspace) dependenciesAt(name string, levels int) (folders []string) {
	kind := w.folderKind(name)
	if kind == Dependencies {
		return []string{name}
	}
	if kind == Plain && levels > 1 && !readable(name+"/.git") {
		for _, inner := range namesIn(name) {
			folders = append(folders, w.dependenciesAt(name+"/"+inner, levels-1)...)
		}
	}
	return folders
}

// dependenciesAbove finds those that a workspace shares with the rest of its repository.
func (w *Workspace) dependenciesAbove() (folders []string) {
	for dir := w.Root; len(dir) > len(w.Top); {
		dir = filepath.Dir(dir)
		for _, name := range namesIn(dir) {
			folders = append(folders, w.dependenciesAt(filepath.Join(dir, name), 1)...)
		}
	}
	return folders
}

// packageScan tells an edit from an install by the times of the files around it. An installer puts all
// of a package's files in place, with a record such as package.json. An edit leaves the others as they were.
//
// A file is put in place when its status changes, since installers keep the times of their archives.
// It is edited only when its content does, since the status also changes when another project links to it.
type packageScan struct {
	Search
	work   *Workspace
	top    string // the outermost folder of dependencies
	edited []string
}

// contents sums up a folder.
type contents struct {
	hasOld    bool     // a file in or below it has not been touched
	installed bool     // none is old, and some are not code
	written   []string // code that the folders above must explain
}

// folder scans dir. Only a watched one holds packages: the rest are tools' own, as .cache and .vite are, or lead to more, as .pnpm does.
func (p *packageScan) folder(ctx context.Context, dir string, isTop, watched bool) (c contents) {
	if ctx.Err() != nil {
		return c
	}
	entries, _ := os.ReadDir(dir)
	var hasRecord, hasInstall bool
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		if entry.IsDir() {
			inner := p.subfolder(ctx, name, isTop, watched)
			c.hasOld, hasInstall, c.written = c.hasOld || inner.hasOld, hasInstall || inner.installed, append(c.written, inner.written...)
			continue
		} else if !watched || isTop || !entry.Type().IsRegular() {
			continue
		}
		switch s, err := stampOf(name); {
		case err != nil:
		case s.Changed <= p.From.UnixNano():
			c.hasOld = true
		case !p.IsCode(name):
			hasRecord = true
		case p.covers(time.Unix(0, s.Modified)):
			c.written = append(c.written, name)
		}
	}
	switch {
	case !c.hasOld && (hasRecord || hasInstall):
		return contents{installed: true}
	case !c.hasOld:
		return c
	case !hasInstall: // Python keeps a package's record in a folder beside it
		for _, name := range c.written {
			rel, _ := filepath.Rel(p.work.Root, name)
			p.edited = append(p.edited, rel)
		}
	}
	return contents{hasOld: true}
}

// subfolder returns what a folder shows of the package that holds it.
func (p *packageScan) subfolder(ctx context.Context, dir string, inTop, watched bool) contents {
	name := filepath.Base(dir)
	isInstallers := inTop && (name == "bin" || name == "composer") // scripts and loaders, which any install may rewrite
	switch kind := p.work.Folders(dir); {
	case kind == Cache || isInstallers:
	case kind == Dependencies && (!watched || name == filepath.Base(p.top)):
		p.folder(ctx, dir, true, true)
	case watched && name[0] != '.':
		return p.folder(ctx, dir, false, true)
	default:
		p.folder(ctx, dir, false, false)
	}
	return contents{}
}
