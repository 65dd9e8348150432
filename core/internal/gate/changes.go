package gate

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/config"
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
	paths := make([]string, len(r.changes))
	for i, c := range r.changes {
		paths[i] = c.Path
	}
	ignored, outputs := setOf(r.work.Ignored(ctx, paths)), r.knownOutputs()
	var approved map[string]string
	if earlier := r.approvedBefore(); earlier != nil && r.baseline == nil {
		approved = earlier.ApprovedFiles
	}
	var digest []byte
	for _, c := range r.changes {
		if matches(e.Gate.Protect, c.Path) && (r.baseline != nil || !ignored[c.Path]) {
			e.Protected = append(e.Protected, c.Path)
		}
		output := outputs.holds(c.Path) || rewritten[c.Path] || (!c.Old.Exists() && outputs.resembles(c.Path))
		if isCode(c.Path) {
			// A formatter in the test command rewrites the agent's own work.
			output = rewritten[c.Path] && (r.baseline == nil || !c.Old.Exists() || slices.Contains(r.baseline.Outputs, c.Path))
		}
		if blob, done := approved[c.Path]; output || ignored[c.Path] || matches(e.Gate.Ignore, c.Path) || (done && blob == c.New.ID) {
			e.Changes.Discounted = append(e.Changes.Discounted, c.Path)
			continue
		}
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

// matches reports whether a glob names the file or a folder above it.
func matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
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
type outputs struct{ paths, shapes map[string]bool }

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
	o := outputs{paths: setOf(r.outputPaths()), shapes: map[string]bool{}}
	for file := range o.paths {
		o.shapes[shapeOf(file)] = true
	}
	return o
}

func (o outputs) holds(file string) bool { return o.paths[file] && !isCode(file) }

// resembles recognises what tests write under a new name each time.
func (o outputs) resembles(file string) bool { return o.shapes[shapeOf(file)] && !isCode(file) }

// shapeOf replaces each word that holds a digit, such as a time or an id.
func shapeOf(file string) string {
	var shape strings.Builder
	for file != "" {
		end := strings.IndexAny(file[1:], "/.-_") + 1
		if end == 0 {
			end = len(file)
		}
		if word := file[:end]; strings.ContainsAny(word, "0123456789") {
			shape.WriteString("\x00")
		} else {
			shape.WriteString(word)
		}
		file = file[end:]
	}
	return shape.String()
}

func isCode(file string) bool {
	return slices.Contains(strings.Fields(".go .py .js .jsx .mjs .cjs .ts .tsx .rs .java .kt .rb .c .h .cc .cpp .cs .php .swift .sh"), path.Ext(file))
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, p := range paths {
		set[p] = true
	}
	return set
}
