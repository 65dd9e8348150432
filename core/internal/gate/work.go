package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// Changes returns what counts as work, without running the tests. It is nil when there is nothing to compare with.
func (r *Round) Changes(ctx context.Context) *result.Changes {
	if r.work == nil {
		return nil
	}
	changes, _ := r.sortWork(ctx, tested{view: r.view}).Result(r.baseName())
	return changes
}

// HasWorkSince reports whether work or a protected file may have changed since a snapshot.
// With "" that is the baseline, and a change to the set-up counts too.
func (r *Round) HasWorkSince(ctx context.Context, snapshot string) bool {
	if r.work == nil || (snapshot == "" && !r.Trusted()) {
		return snapshot != "" || !r.Trusted()
	}
	moved, err := r.work.Diff(ctx, cmp.Or(snapshot, r.base.Tree), r.view.tree)
	w := r.sortWork(ctx, tested{view: r.view})
	isWork := func(c tree.Change) bool {
		return !slices.Contains(w.Rest, c.Path) || slices.Contains(w.protected, c.Path)
	}
	if err != nil || slices.ContainsFunc(moved, isWork) {
		return true
	}
	found, _ := r.unseen(ctx, time.Now()) // if this fails, the round will say so
	return len(found.Dependencies) > 0
}

// work is a round's change, told apart.
type work struct {
	change.Sorted
	protected []string
	warnings  []result.Reason
}

func (r *Round) sortWork(ctx context.Context, t tested) (w work) {
	sieve := r.sieve(t.layout, t.outputs)
	sieve.Noise, w.warnings = r.othersWork(ctx)
	ignored := r.work.Ignored(ctx, tree.Paths(t.changes))
	for _, file := range ignored {
		sieve.Noise[file] = true
	}
	var approved map[string]string
	if earlier := r.approvedBefore(); earlier != nil && r.baseline == nil {
		approved = earlier.ApprovedFiles
	}
	taskFile, _ := tree.Place{Root: r.root}.Rel(r.fromDir(r.TaskFile))
	for _, c := range t.changes {
		isTask := c.Path == taskFile && !c.Old.Exists()
		if blob, isApproved := approved[c.Path]; isTask || (isApproved && blob == c.New.ID) {
			sieve.Noise[c.Path] = true
		}
		if project.Matches(r.Reader.Config.Gate.Protect, c.Path) && (r.baseline != nil || !slices.Contains(ignored, c.Path)) {
			w.protected = append(w.protected, c.Path)
		}
	}
	w.Sorted = sieve.Sort(t.changes, t.rewritten)
	return w
}

// sieve knows the outputs of the baseline and of earlier rounds, beside those that are given.
func (r *Round) sieve(layout *project.Layout, outputs []string) change.Sieve {
	earlier := list.FlatMap(r.past, func(e record.Entry[record.Round]) []string { return e.Value.Outputs })
	outputs = slices.Concat(outputs, r.namedOutputs(), earlier, cmp.Or(r.baseline, new(record.Baseline)).Outputs)
	return change.Sieve{Layout: layout, Ignore: r.Reader.Config.Gate.Ignore, Baseline: r.baseline, Outputs: list.Unique(outputs)}
}

// namedOutputs lists the files in the workspace that hold an agent's answer or verdict's own.
func (r *Round) namedOutputs() []string {
	place := tree.Place{Root: r.root}
	paths := ownOutputs(place)
	for _, name := range r.NoWork {
		if rel, inside := place.Rel(r.fromDir(name)); inside && !slices.Contains(r.Deliverables, name) {
			paths = append(paths, rel)
		}
	}
	return paths
}

// ownOutputs finds the files that this process's standard streams are redirected to.
func ownOutputs(place tree.Place) (paths []string) {
	for fd := range 3 {
		if target, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", fd)); err == nil && filepath.IsAbs(target) {
			if rel, inside := place.Rel(target); inside {
				paths = append(paths, rel)
			}
		}
	}
	return paths
}

// othersWork warns if HEAD has gained other people's commits since begin. It returns
// the files that only such commits changed, if they were surely not made here.
func (r *Round) othersWork(ctx context.Context) (files map[string]bool, warnings []result.Reason) {
	files = map[string]bool{}
	if r.baseline == nil || r.Synced {
		return files, nil
	}
	var foreign, authors, own []string
	for _, c := range r.work.Gained(ctx, r.baseline.Head) {
		if c.ByOther || c.Arrived {
			foreign, authors = append(foreign, c.ID), append(authors, c.Author)
		}
		if !c.ByOther || !c.Arrived {
			own = append(own, c.Files...)
		}
		for _, file := range c.Files {
			files[file] = true
		}
	}
	if len(foreign) == 0 {
		return map[string]bool{}, nil
	}
	for _, file := range append(own, r.work.Uncommitted(ctx)...) {
		delete(files, file)
	}
	fix := fmt.Sprintf("to judge this task's work alone, run verdict judge --base %.12s with a --task-id that was never begun; or run verdict begin again before the next task", foreign[0])
	if r.Hook {
		fix = "tell the user: a new session starts from the tree as it is then"
	}
	return files, []result.Reason{rules.Warning("work", codes.HeadMoved, fix, "HEAD has moved since begin by %s from elsewhere (%s), whose changes are judged with this task's",
		text.Count(len(foreign), "commit"), text.List(slices.Sorted(slices.Values(authors))))}
}

// addWork says what has changed.
func (x Examined) addWork(ctx context.Context, e *rules.Evidence, _ experiment.Bench) (err error) {
	e.Changes, e.Digest = x.sorted.Result(x.baseName())
	e.Edits = list.Map(x.set.TestEdits, func(edit change.TestEdit) compare.TestEdit { return edit.TestEdit })
	e.Protected, e.ProjectMoved, e.Warnings = x.sorted.protected, len(x.plan.moves) > 0, slices.Concat(e.Warnings, x.sorted.warnings)
	e.Roles = map[string]sdk.Role{}
	for _, f := range x.set.Work() {
		e.Roles[f.Path] = f.Role
	}
	if e.UnreadSubmodules, err = x.work.Unread(ctx, x.sorted.All); err == nil {
		e.Returned, err = x.returnedTo(ctx, x.sorted.Work)
	}
	return err
}

// returnedTo names the earlier baseline or the commit that the work has taken the tree back to, or gives "".
func (x Examined) returnedTo(ctx context.Context, work []tree.Change) (string, error) {
	const mostBaselines = 20
	if x.evidence.Kind == sdk.FeatureTask { // to go back adds nothing
		return "", nil
	}
	var snapshots []string
	var begun time.Time
	if x.baseline != nil {
		baselines, err := store.List[record.Baseline](ctx, x.Local, x.id)
		if err != nil {
			return "", err
		}
		for _, e := range slices.Backward(baselines[max(len(baselines)-mostBaselines, 0):]) {
			snapshots = append(snapshots, e.Value.Tree)
		}
		begun = x.baseline.Time
	}
	sieve := x.sieve(x.tested.layout, x.tested.outputs)
	isWhole := func(e tree.Earlier) bool { return len(sieve.Unexpected(e.Other)) == 0 }
	commits := x.work.CommitsWith(ctx, work, x.base.Commit, begun)
	if i := slices.IndexFunc(commits, isWhole); i >= 0 {
		return fmt.Sprintf("commit %.8s", commits[i].ID), nil
	}
	if len(snapshots) > 1 && slices.ContainsFunc(x.work.SnapshotsWith(ctx, work, x.base.Tree, snapshots), isWhole) {
		return "an earlier baseline", nil
	}
	return "", ctx.Err()
}
