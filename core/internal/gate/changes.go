package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Changes returns what counts as work, without running the tests. It is nil
// when there is nothing to compare with.
func (r *Round) Changes(ctx context.Context) *result.Changes {
	if r.work != nil && r.evidence.Changes == nil {
		r.sortChanges(ctx, nil)
	}
	return r.evidence.Changes
}

// sortChanges tells work from the rest. rewritten holds the changed files that
// this round's test run wrote too.
func (r *Round) sortChanges(ctx context.Context, rewritten map[string]bool) {
	e := &r.evidence
	e.Changes = &result.Changes{Base: r.baseName(), Files: []result.Change{}, Discounted: []string{}}
	e.Protected, r.isWork = nil, map[string]bool{}
	ignored, outputs := setOf(r.work.Ignored(ctx, pathsOf(r.changes))), r.knownOutputs()
	var approved map[string]string
	if earlier := r.approvedBefore(); earlier != nil && r.baseline == nil {
		approved = earlier.ApprovedFiles
	}
	if r.others == nil {
		r.others = r.othersWork(ctx)
	}
	var digest []byte
	for _, c := range r.changes {
		if project.Matches(e.Gate.Protect, c.Path) && (r.baseline != nil || !ignored[c.Path]) {
			e.Protected = append(e.Protected, c.Path)
		}
		output := outputs.holds(c.Path) || rewritten[c.Path] || (!c.Old.Exists() && outputs.resembles(c.Path))
		if r.isCode(c.Path) {
			// A formatter in the test command rewrites the agent's own work.
			output = rewritten[c.Path] && (r.baseline == nil || !c.Old.Exists() || slices.Contains(r.baseline.Outputs, c.Path))
		}
		blob, done := approved[c.Path]
		isIgnored := ignored[c.Path] || project.Matches(e.Gate.Ignore, c.Path)
		isAnothers := r.others[c.Path] || (done && blob == c.New.ID)
		if output || isIgnored || isAnothers {
			e.Changes.Discounted = append(e.Changes.Discounted, c.Path)
			continue
		}
		r.isWork[c.Path] = true
		status := "modified"
		if !c.Old.Exists() {
			status = "added"
		} else if !c.New.Exists() {
			status = "deleted"
		}
		e.Changes.Files = append(e.Changes.Files, result.Change{Path: c.Path, Status: status})
		digest = fmt.Appendf(digest, "%s\x00%v", c.Path, c.New)
	}
	e.Digest = config.Digest(digest)
}

// watch returns a function that says which of the files have been written since.
func watch(root string, changes []tree.Change) func() map[string]bool {
	times := func() []int64 {
		all := make([]int64, len(changes))
		for i, c := range changes {
			if info, err := os.Lstat(filepath.Join(root, c.Path)); err == nil {
				all[i] = info.ModTime().UnixNano()
			}
		}
		return all
	}
	before := times()
	return func() map[string]bool {
		rewritten := map[string]bool{}
		for i, now := range times() {
			rewritten[changes[i].Path] = now != before[i]
		}
		return rewritten
	}
}

// namedOutputs lists the files in the workspace that hold an agent's answer or verdict's own.
func (r *Round) namedOutputs() []string {
	paths := ownOutputs(r.work.Place)
	for _, name := range r.options.NoWork {
		if rel, inside := r.work.Rel(r.fromDir(name)); inside && !slices.Contains(r.options.Deliverables, name) {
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

// outputs is a set of files that are no work.
type outputs struct {
	paths, shapes map[string]bool
	isCode        func(string) bool
}

func (r *Round) outputPaths() []string {
	paths := slices.Clone(r.outputs)
	if r.baseline != nil {
		paths = append(paths, r.baseline.Outputs...)
	}
	for _, e := range r.past {
		paths = append(paths, e.Value.Outputs...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (r *Round) knownOutputs() outputs {
	o := outputs{paths: setOf(r.outputPaths()), shapes: map[string]bool{}, isCode: r.isCode}
	for file := range o.paths {
		o.shapes[compare.Shape(file)] = true
	}
	return o
}

func (o outputs) holds(file string) bool { return o.paths[file] && !o.isCode(file) }

// resembles recognises what tests write under a new name each time.
func (o outputs) resembles(file string) bool { return o.shapes[compare.Shape(file)] && !o.isCode(file) }

func (r *Round) isCode(file string) bool { return r.layout.Language(file) != nil }

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, p := range paths {
		set[p] = true
	}
	return set
}
