package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/result"
)

// NeedsChange applies require_changes to a task.
func NeedsChange(gate config.Gate, task string) bool {
	return gate.RequireChanges == "true" || (gate.RequireChanges == "auto" && AsksForChange(task))
}

func (r *ruling) work() (result.CheckStatus, string) {
	if len(r.Missing) > 0 {
		r.fail("deliverables_missing", "create them", "deliverables do not exist: %s", some(r.Missing))
	}
	switch {
	case r.Changes != nil && len(r.Changes.Files) > 0:
		var paths []string
		for _, c := range r.Changes.Files {
			paths = append(paths, c.Path)
		}
		return result.CheckPassed, fmt.Sprintf("%s changed: %s", count(len(paths), "file"), some(paths))
	case !NeedsChange(r.Gate, r.Task):
		return result.CheckSkipped, "no change is required"
	case r.Changes == nil:
		r.fail("no_baseline", runBegin, "there is no baseline and no git commit, so nothing shows that work was done")
	default:
		since, fix := "the baseline", "do the task: change the code"
		if r.Changes.Base != BaselineName {
			since, fix = r.Changes.Base, fix+"; if the work is committed, pass --base with the commit before it"
		}
		if len(r.Changes.Discounted) > 0 {
			since += ", but for what is no work (" + some(r.Changes.Discounted) + ")"
		}
		r.fail("no_changes", fix, "nothing has changed since %s", since)
	}
	return result.CheckFailed, ""
}

// BaselineName is Changes.Base when that is a baseline and no git revision.
const BaselineName = "baseline"

// compareClaims lists what implementers said beside the evidence. Claims never gate.
func (r *ruling) compareClaims() {
	total := result.TestRun{Green: true, Counted: true}
	for _, s := range r.Suites {
		total.Green, total.Counted = total.Green && s.Now.Green, total.Counted && s.Now.Counted
		total.Passed, total.Failed, total.Skipped = total.Passed+s.Now.Passed, total.Failed+s.Now.Failed, total.Skipped+s.Now.Skipped
		total.Errors = append(total.Errors, s.Now.Errors...)
	}
	for _, a := range r.Answers {
		if a.Role != config.Implementer || a.Reading == nil {
			continue
		}
		seen := map[string]bool{}
		for _, c := range claims.Find(a.Reading.Text) {
			claim := result.Claim{Agent: a.Name, Line: c.Line, Text: c.Text}
			switch {
			case seen[c.Text]:
				continue
			case c.Kind == claims.TestsPass && len(r.Suites) > 0:
				claim.Evidence = total.Summary()
				claim.Contradicted = (c.All && !total.Green) || (total.Counted && c.Count > total.Passed)
			case c.Kind == claims.FileChanged && r.Changes != nil:
				if claim.Evidence = "it changed"; !r.changed(c.Path) {
					claim.Evidence, claim.Contradicted = "it did not change", true
				}
			default:
				continue
			}
			seen[c.Text] = true
			r.out.Claims = append(r.out.Claims, claim)
		}
	}
}

// changed allows for a file that is named without its folder, or with too many.
func (r *ruling) changed(file string) bool {
	same := func(path string) bool {
		return strings.HasSuffix("/"+path, "/"+file) || strings.HasSuffix(file, "/"+path)
	}
	return slices.ContainsFunc(r.Changes.Files, func(c result.Change) bool { return same(c.Path) }) || slices.ContainsFunc(r.Changes.Discounted, same)
}
