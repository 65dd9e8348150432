package tree

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Head returns the commit that is checked out in dir, or "" if there is none.
func Head(ctx context.Context, dir string) string { return commitOf(ctx, dir, "HEAD") }

// HeadAt returns the commit that was checked out in dir at a time, or the first
// one if the worktree is younger than that. It is "" if git kept no log.
func HeadAt(ctx context.Context, dir string, at time.Time) string {
	// The log counts whole seconds, and a commit in the same second must count as later.
	return commitOf(ctx, dir, fmt.Sprintf("HEAD@{%d +0000}", at.Unix()-1))
}

func commitOf(ctx context.Context, dir, revision string) string {
	out, err := git{dir: dir}.run(ctx, "", "rev-parse", "--quiet", "--verify", revision)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}

// Checkouts lists the tops of all the worktrees of dir's repository, the main
// one included. Outside a repository there are none.
func Checkouts(ctx context.Context, dir string) (tops []string) {
	out, _ := git{dir: dir}.run(ctx, "", "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(out, "\n") {
		if top, ok := strings.CutPrefix(line, "worktree "); ok {
			tops = append(tops, top)
		}
	}
	return tops
}

// AreCommitted reports whether these files of dir are as HEAD has them. With none, it asks that of all the tracked files.
func AreCommitted(ctx context.Context, dir string, files []string) bool {
	untracked := "--untracked-files=all"
	if len(files) == 0 {
		untracked = "--untracked-files=no"
	}
	out, err := git{dir: dir, settings: []string{"--literal-pathspecs"}}.run(ctx, "", append([]string{"status", "--porcelain", untracked, "--"}, files...)...)
	return err == nil && out == ""
}
