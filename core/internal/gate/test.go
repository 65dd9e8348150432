package gate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// tested is what running the tests and the linters in the workspace has shown.
type tested struct {
	view  // from before they ran
	began time.Time
	after string // the tree after they ran

	suites  []rules.Suite  // those that ran
	runs    []result.Suite // by suite of the plan; the baseline's for one that did not
	aside   int            // suites that the change does not touch
	dropped []string       // suites whose project is gone
	lints   []record.Lint

	outputs   []string        // what they wrote
	rewritten map[string]bool // the changed files that they wrote too
	intruded  []string        // what else changed meanwhile
}

// testUntilSettled runs the suites. If the tree changes meanwhile, other than by their
// known output, it runs them once more: a formatter may have done that, or another agent.
func (r *Round) testUntilSettled(ctx context.Context, p plan) (tested, error) {
	first, err := r.test(ctx, p, r.view, nil)
	if err != nil || len(first.intruded) == 0 {
		return first, err
	}
	v, err := r.look(ctx, r.view.layout.Ecosystems)
	if err != nil {
		return first, err
	}
	return r.test(ctx, p, v, first.outputs)
}

// test runs the suites that the change calls for, and pairs each with its run at the baseline.
func (r *Round) test(ctx context.Context, p plan, v view, outputs []string) (t tested, err error) {
	t = tested{view: v, began: time.Now(), outputs: outputs, dropped: slices.Clone(p.dropped), runs: make([]result.Suite, len(p.suites))}
	copy(t.runs, p.before)
	times := modifiedTimes(r.root, v.changes)
	for i, s := range p.suites {
		if isGone(s, v.layout, p.moves) {
			t.dropped = append(t.dropped, s.Name)
			continue
		} else if len(s.Paths) > 0 && !r.touches(v, s) {
			t.aside++
			continue
		}
		runs, err := r.runSuites(ctx, v.layout, s)
		if err != nil {
			return t, err
		}
		if i < len(p.before) {
			runs[0].Before = &p.before[i]
		}
		t.runs[i], t.suites = runs[0].Now, append(t.suites, runs[0])
	}
	if t.lints, err = r.runLinters(ctx, v.layout); err != nil || r.work == nil {
		return t, err
	}
	t.rewritten = map[string]bool{}
	for path, now := range modifiedTimes(r.root, v.changes) {
		t.rewritten[path] = now != times[path]
	}
	after, wrote, err := r.written(ctx, v.tree)
	t.after, t.intruded, t.outputs = after, r.intrusions(t, wrote), append(t.outputs, tree.Paths(wrote)...)
	return t, err
}

// modifiedTimes gives 0 for a file that does not exist.
func modifiedTimes(root string, changes []tree.Change) map[string]int64 {
	times := map[string]int64{}
	for _, c := range changes {
		times[c.Path] = 0
		if info, err := os.Lstat(filepath.Join(root, c.Path)); err == nil {
			times[c.Path] = info.ModTime().UnixNano()
		}
	}
	return times
}

// intrusions lists those of the changes that can alter a test's outcome, and that no test run has made before.
func (r *Round) intrusions(t tested, changes []tree.Change) []string {
	changes = list.Where(changes, func(c tree.Change) bool {
		canMatter := c.Old.Exists() || t.layout.Language(c.Path) != nil || t.layout.Role(c.Path) == sdk.SettingsRole
		return canMatter && !slices.Contains(t.outputs, c.Path)
	})
	return r.sieve(t.layout, t.outputs).Unexpected(tree.Paths(changes))
}
