package change

import (
	"fmt"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Sieve tells work from what the tests write and from noise. Nothing else decides that.
type Sieve struct {
	Layout   *project.Layout
	Ignore   []string         // globs of noise
	Noise    map[string]bool  // further noise: what git ignores, and other people's or tasks' work
	Outputs  []string         // files that tests, agents' answers or verdict's own are known to fill
	Baseline *record.Baseline // nil if there is none
}

// Sorted is a change, told apart.
type Sorted struct {
	All   []tree.Change
	Work  []tree.Change
	Rest  []string      // the paths that are no work
	Files []tree.Change // all but what the tests write on every run
}

// Sort tells a change apart. rewritten holds the changed files that the tests have just written too.
func (s Sieve) Sort(changes []tree.Change, rewritten map[string]bool) Sorted {
	out, outputs, shapes := Sorted{All: changes, Rest: []string{}}, map[string]bool{}, map[string]bool{}
	for _, file := range s.Outputs {
		outputs[file], shapes[compare.Shape(file)] = true, true
	}
	for _, c := range changes {
		isNew, isRegenerated := !c.Old.Exists(), rewritten[c.Path] && s.wroteAtBaseline(c.Path)
		// Tests also write files under a new name each time.
		isOutput := rewritten[c.Path] || outputs[c.Path] || (isNew && shapes[compare.Shape(c.Path)])
		if s.Layout.Language(c.Path) != nil {
			// A formatter in the test command rewrites the agent's own work.
			isOutput = isRegenerated || (rewritten[c.Path] && (isNew || s.Baseline == nil))
		}
		if isOutput || s.Noise[c.Path] || project.Matches(s.Ignore, c.Path) {
			out.Rest = append(out.Rest, c.Path)
		} else {
			out.Work = append(out.Work, c)
		}
		if !isRegenerated {
			out.Files = append(out.Files, c)
		}
	}
	return out
}

func (s Sieve) wroteAtBaseline(file string) bool {
	return s.Baseline != nil && slices.Contains(s.Baseline.Outputs, file)
}

// Unexpected lists those of the files that running the tests is not known to write.
func (s Sieve) Unexpected(files []string) []string {
	changes, rewritten := make([]tree.Change, len(files)), map[string]bool{}
	for i, file := range files {
		changes[i].Path, rewritten[file] = file, s.wroteAtBaseline(file)
	}
	return tree.Paths(s.Sort(changes, rewritten).Work)
}

// Result returns the change as a judgement shows it, and a digest of the work.
func (s Sorted) Result(base string) (changes *result.Changes, digest string) {
	changes = &result.Changes{Base: base, Files: []result.Change{}, Discounted: s.Rest}
	var content []byte
	for _, c := range s.Work {
		changes.Files = append(changes.Files, result.Change{Path: c.Path, Status: c.Status()})
		content = fmt.Appendf(content, "%s\x00%v", c.Path, c.New)
	}
	return changes, config.Digest(content)
}
