package tree

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// Earlier is a tree or commit in which each file of some work is as it is now.
type Earlier struct {
	ID    string
	Other []string // the further files in which it differs from where the work started
}

// SnapshotsWith returns those of the snapshots that have the work's files. The work started from base.
func (w *Workspace) SnapshotsWith(ctx context.Context, work []Change, base string, snapshots []string) []Earlier {
	return w.thoseWith(ctx, w.git, work, base, snapshots)
}

// CommitsWith is SnapshotsWith for the user's recent commits: head and its ancestors and, unless
// before is zero, those that any branch had by then. What an agent has committed since is neither.
func (w *Workspace) CommitsWith(ctx context.Context, work []Change, head string, before time.Time) []Earlier {
	const recent = "--max-count=100"
	if w.user == nil || head == "" {
		return nil
	}
	user := git{dir: w.Root}
	ids, _ := user.run(ctx, "", "rev-list", recent, head, "--") // a commit that is gone has none
	if !before.IsZero() {
		more, _ := user.run(ctx, "", "rev-list", recent, fmt.Sprintf("--min-age=%d", before.Unix()-1), "--branches", "--tags", "--remotes", "--not", head, "--")
		ids += more
	}
	return w.thoseWith(ctx, user, work, head, strings.Fields(ids))
}

func (w *Workspace) thoseWith(ctx context.Context, g git, work []Change, start string, candidates []string) (found []Earlier) {
	if len(work) == 0 {
		return nil
	}
	// One file rules most of them out.
	for _, id := range w.having(ctx, g, work[:1], candidates) {
		if len(w.having(ctx, g, work, []string{id})) == 0 {
			continue
		}
		if differing, err := g.list(ctx, "", "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", id, start); err == nil {
			found = append(found, Earlier{id, list.Without(differing, Paths(work))})
		}
		if len(found) == mostEarlier {
			break
		}
	}
	return found
}

// mostEarlier bounds the candidates that are looked at whole. The latest come first.
const mostEarlier = 5

// having returns the trees in which each of the files has its new content.
func (w *Workspace) having(ctx context.Context, g git, files []Change, trees []string) (kept []string) {
	var asked strings.Builder
	for _, tree := range trees {
		for _, c := range files {
			asked.WriteString(tree + ":" + w.fromTop(c.Path) + "\n")
		}
	}
	out, _ := g.run(ctx, asked.String(), "cat-file", "--batch-check=%(objectname)")
	answers := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(answers) != len(trees)*len(files) { // as when a name holds a line break
		return nil
	}
	isSame := func(c Change, answer string) bool {
		return answer == c.New.ID || (!c.New.Exists() && strings.HasSuffix(answer, " missing"))
	}
	for i, tree := range trees {
		if slices.EqualFunc(files, answers[i*len(files):(i+1)*len(files)], isSame) {
			kept = append(kept, tree)
		}
	}
	return kept
}
