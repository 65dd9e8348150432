package tree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// ignoreRules are the options that make ls-files ignore what the user's git does.
func (w *Workspace) ignoreRules() []string {
	rules := []string{"--exclude-standard"}
	if w.user == nil || w.borrowed {
		return rules
	}
	if own := filepath.Join(w.user.common, "info", "exclude"); readable(own) {
		rules = append(rules, "--exclude-from="+own)
	}
	return rules
}

// ignoredIn lists what is ignored under dir and in no snapshot. A wholly ignored
// folder is one entry, which ends in "/".
func (w *Workspace) ignoredIn(ctx context.Context, dir string) ([]string, error) {
	g := w.git
	g.dir = dir
	return g.list(ctx, "", append([]string{"ls-files", "-z", "--others", "--ignored", "--directory"}, w.ignoreRules()...)...)
}

// IgnoredFiles lists the ignored files that no snapshot has, outside wholly ignored folders.
func (w *Workspace) IgnoredFiles(ctx context.Context) ([]string, error) {
	entries, err := w.ignoredIn(ctx, w.Root)
	return slices.DeleteFunc(entries, func(entry string) bool {
		for dir := path.Dir(entry); dir != "."; dir = path.Dir(dir) {
			if w.folderKind(filepath.Join(w.Root, dir)) != Plain || slices.Contains(w.skipped, dir) {
				return true
			}
		}
		return strings.HasSuffix(entry, "/")
	}), err
}

// IgnoredState sums up the ignored files and folders, other than caches and what has been written since a time.
func (w *Workspace) IgnoredState(ctx context.Context, since time.Time) (state string) {
	entries, _ := w.ignoredIn(ctx, w.Root) // a snapshot has just done the same
	for _, entry := range entries {
		name := filepath.Join(w.Root, entry)
		if info, err := os.Stat(name); err == nil && info.ModTime().Before(since) && w.folderKind(name) != Cache {
			state += fmt.Sprintln(entry, info.Size(), info.ModTime().UnixNano())
		}
	}
	return state
}

// Forced lists the files that the user's repository tracks though it ignores them.
func (w *Workspace) Forced(ctx context.Context) []string {
	if w.borrowed || w.user == nil {
		return nil
	}
	// A repository that git cannot read has none.
	paths, _ := git{dir: w.Root}.list(ctx, "", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	return paths
}

// Ignored returns those of paths that the ignore rules leave out now.
func (w *Workspace) Ignored(ctx context.Context, paths []string) []string {
	// git stops at a path behind a link.
	paths = list.Where(paths, func(path string) bool { return w.behindLink(path) == "" })
	if len(paths) == 0 {
		return nil
	}
	g, args := w.git, []string{"check-ignore", "-z", "--stdin", "--no-index"}
	if w.user != nil {
		g, args = git{dir: w.Root}, args[:3]
	}
	// git stops at a path in a submodule; what it had not reached then counts as not ignored.
	ignored, _ := g.list(ctx, "./"+strings.Join(paths, "\x00./")+"\x00", args...)
	return list.Map(ignored, func(path string) string { return strings.TrimPrefix(path, "./") })
}
