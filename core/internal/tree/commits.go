package tree

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Head returns the commit that the user's repository is at, or "".
func (w *Workspace) Head(ctx context.Context) string {
	if w.user == nil {
		return ""
	}
	return w.user.git.resolve(ctx, "HEAD")
}

// Commit is one that HEAD has gained.
type Commit struct {
	ID, Author string
	ByOther    bool // its author is not who git would name here
	Arrived    bool // it was pulled, merged or checked out, not made in this work tree
	Files      []string
}

// Gained lists the commits, other than merges, that changed the workspace between
// an earlier HEAD and now. It lists none if the repository no longer knows that commit.
func (w *Workspace) Gained(ctx context.Context, since string) []Commit {
	if head := w.Head(ctx); since == "" || head == "" || head == since {
		return nil
	}
	user := git{dir: w.Root}
	log, _ := user.run(ctx, "", "log", "-z", "--no-merges", "--no-show-signature", "--no-renames", "--relative", "--name-only",
		"--format=%x01%H %ae", since+"..HEAD", "--", ".")
	identity, _ := user.run(ctx, "", "var", "GIT_AUTHOR_IDENT")
	made := w.madeHere(ctx)
	var commits []Commit
	for _, entry := range strings.Split(log, "\x01")[1:] {
		head, files, _ := strings.Cut(entry, "\x00")
		id, author, _ := strings.Cut(head, " ")
		commits = append(commits, Commit{
			ID: id, Author: author, ByOther: !strings.Contains(identity, "<"+author+">"), Arrived: len(made) > 0 && !made[id],
			Files: splitAtNUL(strings.TrimPrefix(files, "\n")),
		})
	}
	return commits
}

// madeHere reads from the reflogs, by commit, whether this repository made it. It is empty without them.
func (w *Workspace) madeHere(ctx context.Context) map[string]bool {
	made := map[string]bool{}
	reflog, _ := w.user.git.run(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "--max-count=5000", "--format=%H %gs", "HEAD", "--branches", "--")
	for line := range strings.Lines(reflog) {
		id, subject, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(subject, ":")
		verb, _, _ := strings.Cut(action, " ")
		made[id] = made[id] || slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) || strings.HasSuffix(action, "(pick)")
	}
	return made
}

// Uncommitted lists the tracked files that differ from HEAD.
func (w *Workspace) Uncommitted(ctx context.Context) []string {
	// A repository that git cannot read has none.
	paths, _ := git{dir: w.Root}.list(ctx, "", "diff-index", "-z", "--name-only", "--relative", "HEAD", "--", ".")
	return paths
}

// PastCommit is a commit with one parent.
type PastCommit struct {
	ID, Message  string
	Tree, Parent string // the ids of its tree and of its parent's
}

// Recent lists the last n commits that changed the workspace, oldest first. It leaves
// out merges, and commits whose parent the repository does not have.
func (w *Workspace) Recent(ctx context.Context, n int) ([]PastCommit, error) {
	entries, err := git{dir: w.Root}.list(ctx, "", "log", "-z", "--min-parents=1", "--max-parents=1", "--no-show-signature",
		"--max-count="+strconv.Itoa(n), "--format=%H %T %P%n%B", "HEAD", "--", ".")
	var commits []PastCommit
	for _, entry := range slices.Backward(entries) {
		head, message, _ := strings.Cut(entry, "\n")
		if ids := strings.Fields(head); len(ids) == 3 {
			commits = append(commits, PastCommit{ID: ids[0], Tree: ids[1], Parent: w.user.git.resolve(ctx, ids[2]+"^{tree}"), Message: strings.TrimSpace(message)})
		}
	}
	return commits, err
}

// FilesOf lists the workspace's files in a tree.
func (w *Workspace) FilesOf(ctx context.Context, tree string) ([]string, error) {
	return w.git.list(ctx, "", "ls-tree", "-r", "-z", "--name-only", tree)
}

// Head returns the commit that is checked out in dir, or "" if there is none.
func Head(ctx context.Context, dir string) string { return git{dir: dir}.resolve(ctx, "HEAD") }

// HeadAt returns the commit that was checked out in dir at a time, or the first
// one if the worktree is younger than that. It is "" if git kept no log.
func HeadAt(ctx context.Context, dir string, at time.Time) string {
	// The log counts whole seconds, and a commit in the same second must count as later.
	return git{dir: dir}.resolve(ctx, fmt.Sprintf("HEAD@{%d +0000}", at.Unix()-1))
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
