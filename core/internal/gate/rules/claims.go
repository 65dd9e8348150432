package rules

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/result"
)

// compareClaims lists what implementers said beside the evidence.
func compareClaims(e *Evidence) []result.Claim {
	all := []result.Claim{}
	total := result.TestRun{Green: true, Counted: true}
	for _, s := range e.Suites {
		total.Green, total.Counted = total.Green && s.Now.Green, total.Counted && s.Now.Counted
		total.Passed, total.Failed, total.Skipped = total.Passed+s.Now.Passed, total.Failed+s.Now.Failed, total.Skipped+s.Now.Skipped
		total.Errors = append(total.Errors, s.Now.Errors...)
	}
	for _, a := range e.Answers {
		if a.Role != config.Implementer || a.Reading == nil {
			continue
		}
		seen := map[string]bool{}
		for _, c := range claims.Find(a.Reading.Text) {
			claim := result.Claim{Agent: a.Name, Line: c.Line, Text: c.Text}
			switch {
			case seen[c.Text]:
				continue
			case c.Kind == claims.TestsPass && len(e.Suites) > 0:
				claim.Evidence = total.Summary()
				claim.Contradicted = (c.All && !total.Green) || (total.Counted && c.Count > total.Passed)
			case c.Kind == claims.FileChanged && e.Changes != nil:
				if claim.Evidence = "it changed"; !e.changed(c.Path) {
					claim.Evidence, claim.Contradicted = "it did not change", true
				}
			default:
				continue
			}
			seen[c.Text] = true
			all = append(all, claim)
		}
	}
	return all
}

// changed allows for a file that is named without its folder, or with too many.
func (e *Evidence) changed(file string) bool {
	same := func(path string) bool {
		return strings.HasSuffix("/"+path, "/"+file) || strings.HasSuffix(file, "/"+path)
	}
	return slices.ContainsFunc(e.Changes.Files, func(c result.Change) bool { return same(c.Path) }) || slices.ContainsFunc(e.Changes.Discounted, same)
}
