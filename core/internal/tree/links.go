package tree

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/confine"
	"github.com/verdict/verdict/core/internal/process"
)

// FollowLinks makes snapshots, diffs and the copy treat some of the links that lead out of the
// workspace as the file or folder that they lead to: those behind which isWanted accepts a file.
// A link stays one if base, which may be "", has it and cannot show what was behind it.
// It reports whether any link is followed.
func (w *Workspace) FollowLinks(ctx context.Context, links []string, base string, isWanted func(link, file string) bool) (bool, error) {
	w.followed, w.followedIn = map[string]string{}, map[string]string{}
	inBase := map[string][]string{}
	for _, link := range links {
		target, err := filepath.EvalSymlinks(filepath.Join(w.Root, link))
		if err != nil || confine.IsUnder(target, w.Root) || confine.IsUnder(w.Root, target) {
			continue
		}
		if !slices.ContainsFunc(slices.Collect(maps.Keys(w.filesAt(link))), func(file string) bool { return isWanted(link, file) }) {
			continue
		}
		entries, wasLink := w.entriesInTree(ctx, base, link)
		if wasLink && len(entries) == 0 {
			continue
		}
		w.followed[link] = target
		if wasLink {
			inBase[link] = entries
		}
	}
	var err error
	if len(inBase) > 0 {
		w.followedIn[base], err = w.graft(ctx, base, inBase)
	}
	return len(w.followed) > 0, err
}

// behindLink returns where a file really is, or "" unless a followed link leads to it.
func (w *Workspace) behindLink(file string) string {
	for link, target := range w.followed {
		if confine.IsUnder(file, link) {
			return target + file[len(link):]
		}
	}
	return ""
}

// filesAt finds the plain files at a path, which may be a link, less dependencies, caches and other
// repositories. There are none if they are more than the copy would hold.
func (w *Workspace) filesAt(start string) map[string]fs.FileInfo {
	files, bytes := map[string]fs.FileInfo{}, int64(0)
	err := fs.WalkDir(os.DirFS(w.Root), start, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && !entry.IsDir() {
			return nil //nolint:nilerr // the tests could not read it either
		}
		if entry.IsDir() && (entry.Name() == ".git" || w.folderKind(filepath.Join(w.Root, name)) != Plain) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files[name], bytes = info, bytes+info.Size()
		}
		if len(files) > mostIgnoredFiles || bytes > mostIgnoredBytes {
			return fs.ErrInvalid
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return files
}

// withFollowed returns a tree with the files that are behind the followed links now.
func (w *Workspace) withFollowed(ctx context.Context, tree string) (_ string, err error) {
	if len(w.followed) == 0 {
		return tree, nil
	}
	entries := map[string][]string{}
	for link := range w.followed {
		if entries[link], err = w.entriesOnDisk(ctx, link); err != nil {
			return "", err
		}
	}
	return w.graft(ctx, tree, entries)
}

// entriesOnDisk stores the files behind a link, and lists them as update-index reads them.
func (w *Workspace) entriesOnDisk(ctx context.Context, link string) (entries []string, err error) {
	files := w.filesAt(link)
	if w.borrowed { // beside a commit, every ignored file would look new
		ignored, _ := git{dir: w.followed[link]}.list(ctx, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
		for _, name := range ignored {
			delete(files, path.Join(link, name))
		}
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return !readable(w.behindLink(name)) })
	asked := list.Map(names, func(name string) string { return quote(w.behindLink(name)) + "\n" })
	ids, err := w.git.run(ctx, strings.Join(asked, ""), "hash-object", "-w", "--stdin-paths")
	for i, id := range strings.Fields(ids) {
		entries = append(entries, w.modeOf(names[i])+" "+id+"\t"+w.fromTop(names[i]))
	}
	return entries, err
}

// entriesInTree is entriesOnDisk for a link of a tree. There are none if it leads out of the tree.
func (w *Workspace) entriesInTree(ctx context.Context, tree, link string) (entries []string, isLink bool) {
	name := w.fromTop(link)
	if own, _ := w.git.run(ctx, "", "--literal-pathspecs", "ls-tree", "--full-tree", tree, "--", name); !strings.HasPrefix(own, linkMode) {
		return nil, false
	}
	behind, _ := w.git.run(ctx, tree+":"+name+"\n", "cat-file", "--batch-check=%(objecttype) %(objectname)", "--follow-symlinks")
	switch kind, id, _ := strings.Cut(strings.TrimSpace(behind), " "); kind {
	case "blob":
		entries = []string{w.modeOf(link) + " " + id + "\t" + name}
	case "tree":
		inside, _ := w.git.list(ctx, "", "ls-tree", "-r", "-z", "--full-tree", id)
		for _, entry := range inside {
			if head, file, _ := strings.Cut(entry, "\t"); strings.HasPrefix(head, plainMode) || strings.HasPrefix(head, executableMode) {
				entries = append(entries, head+"\t"+name+"/"+file)
			}
		}
	}
	return entries, true
}

// modeOf gives git's mode for the file that a path leads to.
func (w *Workspace) modeOf(file string) string {
	if info, err := os.Stat(filepath.Join(w.Root, file)); err == nil && info.Mode()&0o100 != 0 {
		return executableMode
	}
	return plainMode
}

// graft returns a tree with entries in the place of links. The workspace's own index keeps the links, as git finds them on disk.
func (w *Workspace) graft(ctx context.Context, tree string, byLink map[string][]string) (string, error) {
	entries := slices.Concat(slices.Collect(maps.Values(byLink))...)
	if len(entries) == 0 {
		return tree, nil
	}
	dir, remove, err := process.TempDir()
	if err != nil {
		return "", err
	}
	defer remove()
	g := w.git
	g.env = append(slices.Clip(g.env), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	if _, err := g.run(ctx, "", "read-tree", tree); err != nil {
		return "", err
	}
	if err := g.updateIndex(ctx, entries, "--replace", "--index-info"); err != nil {
		return "", err
	}
	tree, err = g.run(ctx, "", "write-tree", "--missing-ok")
	return strings.TrimSpace(tree), err
}

func (w *Workspace) fromTop(file string) string {
	rel, _ := filepath.Rel(w.Top, filepath.Join(w.Root, file))
	return rel
}
