package tree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/confine"
)

// Ignored files other than dependencies are copied only while they are small.
const (
	mostIgnoredBytes      = 32 << 20 // in one ignored file or folder
	mostIgnoredFiles      = 10_000
	mostIgnoredBytesInAll = 128 << 20
)

// filesFolder is the part of a copy's folder that mirrors the originals.
const filesFolder = "files"

// original is a file, folder or link that the copy must have.
type original struct {
	path  string
	stamp stamp
	// local marks what was made on this machine, such as a virtual environment. The
	// absolute paths in it are relocated, and it keeps its time.
	local bool
	link  string // if set, there is no original: it is a link to this
}

// lister walks what a copy is made of.
type lister struct {
	*Copy
	ignored map[string]bool // by absolute path
	needs   Needs
	room    int64 // for further ignored files
	bytes   int64
}

func (c *Copy) list(ctx context.Context, needs Needs) error {
	w := c.work
	entries, err := w.ignoredIn(ctx, w.Top)
	if err != nil {
		return err
	}
	c.wanted = map[string]original{}
	l := &lister{Copy: c, needs: needs, ignored: map[string]bool{}, room: mostIgnoredBytesInAll}
	for _, entry := range entries {
		l.ignored[filepath.Join(w.Top, entry)] = true
	}
	top := filepath.Join(filesFolder, "workspace", filepath.Base(w.Top))
	l.move(w.Top, top)
	if err := l.walk(ctx, w.Top, top, false); err != nil {
		return err
	}
	for i, dir := range needs.Folders {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil || !filepath.IsAbs(dir) || confine.IsUnder(w.Top, resolved) {
			continue
		}
		if moved := c.moves.inPath(resolved); moved != resolved {
			c.moves.add(dir, moved)
			continue
		}
		to := filepath.Join(filesFolder, "outside-"+strconv.Itoa(i), filepath.Base(dir))
		l.move(dir, to)
		l.move(resolved, to)
		if err := l.walk(ctx, resolved, to, true); err != nil {
			return err
		}
	}
	l.linkSiblings(filepath.Dir(top))
	return l.listRepository(ctx, filepath.Join(top, ".git"))
}

// linkSiblings lets a project use what lies beside its repository by relative path.
func (l *lister) linkSiblings(to string) {
	const mostSiblings = 1000
	names := namesIn(filepath.Dir(l.work.Top))
	for _, name := range names[:min(len(names), mostSiblings)] {
		if name != filepath.Base(l.work.Top) && name != ".git" {
			l.link(filepath.Join(filepath.Dir(l.work.Top), name), filepath.Join(to, name))
		}
	}
}

// link has the copy lead to an original in place of holding it, if no command can write through that.
func (l *lister) link(from, to string) {
	if l.needs.Confined {
		l.wanted[to] = original{link: l.original(from), stamp: stamp{Mode: unix.S_IFLNK}}
	}
}

func (l *lister) move(from, to string) {
	l.moves.add(from, filepath.Join(l.dir, to))
	for dir := to; dir != "."; dir = filepath.Dir(dir) {
		l.wanted[dir] = original{stamp: stamp{Mode: unix.S_IFDIR}}
	}
}

// walk lists what is in a folder. What cannot be read is left out: the tests could not read it either.
func (l *lister) walk(ctx context.Context, from, to string, local bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if l.bytes > mostCopyBytes {
		return fmt.Errorf("the workspace and its dependencies are over the limit of %d GiB", mostCopyBytes>>30)
	}
	for _, name := range namesIn(from) {
		if name == ".git" {
			continue
		}
		if err := l.add(ctx, from+"/"+name, to+"/"+name, local); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) add(ctx context.Context, from, to string, local bool) error {
	s, err := stampOf(from)
	if err != nil || from == l.work.dir || from == filepath.Dir(filepath.Dir(l.dir)) || from == l.work.stateDir { // verdict's own folders
		return nil //nolint:nilerr // it has gone since it was listed
	}
	if !local {
		var taken bool
		if taken, local = l.admit(from, to, s); !taken {
			return nil
		}
		if target := l.outsideFolder(from, s); target != "" {
			// A build or an installer would write through the link, so the copy has a folder of its own.
			if l.work.folderKind(from) != Dependencies && !l.makeRoom(from, target, to) {
				return nil
			}
			l.moves.add(target, filepath.Join(l.dir, to))
			s = stamp{Mode: unix.S_IFDIR}
			if link, _ := filepath.Rel(l.work.Root, from); l.work.followed[link] == "" {
				from, local = target, true
			}
		}
	}
	if s.isFolder() || s.isLink() || s.isFile() {
		l.wanted[to] = original{path: from, stamp: s, local: local}
		l.bytes += s.Size
	}
	if s.isFolder() {
		return l.walk(ctx, from, to, local)
	}
	return nil
}

// admit decides on what is not yet known to be local.
func (l *lister) admit(from, to string, s stamp) (taken, local bool) {
	if !s.isFile() {
		if kind := l.work.folderKind(from); kind != Plain {
			return kind == Dependencies, true
		}
	}
	ownGit, _ := stampOf(from + "/.git")
	isForeign := s.isFolder() && ownGit.Mode != 0 && l.work.user != nil && !l.work.user.tracks(from)
	switch {
	case isForeign && ownGit.isFile(): // another worktree
		return false, false
	case !isForeign && !l.ignored[from]:
		return true, false
	case slices.ContainsFunc(slices.Concat(l.needs.Folders, l.needs.Programs), func(path string) bool { return confine.IsUnder(path, from) }):
		return true, true
	case s.isFolder() && l.holdsDependencies(from):
		return true, false
	}
	return l.makeRoom(from, from, to), true
}

// makeRoom reports whether what is at path is small enough to copy. If not, it is linked,
// or left out if the tests make it themselves. name is what the workspace calls it.
func (l *lister) makeRoom(name, path, to string) bool {
	found := measure(path, min(l.room, mostIgnoredBytes), mostIgnoredFiles)
	if found.fits {
		l.room -= found.bytes
		return true
	}
	name, _ = filepath.Rel(l.work.Top, name)
	l.Large = append(l.Large, name)
	if found.modified.Before(l.needs.Tested) {
		l.link(path, to)
	}
	return false
}

// holdsDependencies marks the entries of an ignored folder as ignored one by one,
// if one of them is a folder of dependencies, as in vendor/bundle.
func (l *lister) holdsDependencies(dir string) bool {
	names := namesIn(dir)
	if !slices.ContainsFunc(names, func(name string) bool { return l.work.folderKind(dir+"/"+name) == Dependencies }) {
		return false
	}
	for _, name := range names {
		l.ignored[dir+"/"+name] = true
	}
	return true
}

// outsideFolder returns the folder that a link leads to, if that is apart from all that is copied.
func (l *lister) outsideFolder(link string, s stamp) string {
	if !s.isLink() {
		return ""
	}
	target, err := filepath.EvalSymlinks(link)
	if err != nil || l.moves.inPath(target) != target || confine.IsUnder(l.work.Top, target) {
		return ""
	}
	if behind, err := stampOf(target); err != nil || !behind.isFolder() {
		return ""
	}
	return target
}

// extent sums up the files that measure got to.
type extent struct {
	bytes    int64
	modified time.Time // the latest
	fits     bool
}

// measure adds up a file or folder, and gives up at either limit.
func measure(name string, mostBytes int64, mostFiles int) extent {
	found, files := extent{fits: true}, 0
	_ = filepath.Walk(name, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			found.bytes, files = found.bytes+info.Size(), files+1
			if info.ModTime().After(found.modified) {
				found.modified = info.ModTime()
			}
		}
		if found.fits = found.bytes <= mostBytes && files <= mostFiles; !found.fits {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func namesIn(dir string) []string {
	file, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}
