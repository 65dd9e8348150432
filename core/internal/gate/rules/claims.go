package rules

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// compareClaims lists what implementers said, of these kinds, beside the evidence.
func compareClaims(e *Evidence, kinds ...claims.Kind) []result.Claim {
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
			case seen[c.Text] || !slices.Contains(kinds, c.Kind):
				continue
			case c.Kind == claims.TestsPass && len(e.Suites) > 0:
				claim.Evidence = total.Summary()
				claim.Contradicted = (c.All && !total.Green) || (total.Counted && c.Count > total.Passed)
			case c.Kind == claims.TestsAdded && e.isQuietTurn():
				continue // it may speak of an earlier turn's tests
			case c.Kind == claims.TestsAdded && e.Changes != nil && len(e.Suites) > 0:
				added, known := e.addedTests()
				claim.Evidence, claim.Contradicted = "the change adds "+text.Count(added, "test"), added < max(c.Count, 1)
				if !known && claim.Contradicted {
					continue
				}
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

// isQuietTurn reports whether a hook's turn neither owes a change nor made one, as when it only commits.
func (e *Evidence) isQuietTurn() bool {
	return e.Hook && !e.needsChange() && e.Changes != nil && len(e.Changes.Files) == 0
}

// changed allows for a file that is named without its folder, or with too many.
func (e *Evidence) changed(file string) bool {
	same := func(path string) bool {
		return strings.HasSuffix("/"+path, "/"+file) || strings.HasSuffix(file, "/"+path)
	}
	return slices.ContainsFunc(e.Changes.Files, func(c result.Change) bool { return same(c.Path) }) || slices.ContainsFunc(e.Changes.Discounted, same)
}

// addedTests counts the new tests in the source or in the runs, whichever has more.
// known is false if there may be others, such as a new row of a table.
func (e *Evidence) addedTests() (added int, known bool) {
	inSource, inRuns := 0, 0
	known = true
	for _, edit := range e.Edits {
		inSource += len(slices.DeleteFunc(slices.Clone(edit.Fresh), func(d compare.Definition) bool { return slices.ContainsFunc(edit.Old, d.SameName) }))
		known = known && len(edit.Stale) == 0 && (!edit.Beside || edit.Role == sdk.SettingsRole || (edit.Added && len(edit.New) > 0))
	}
	for _, s := range e.Suites {
		if len(e.Edits) > 0 && s.Before != nil {
			inRuns += max(s.Now.Passed+s.Now.Failed+s.Now.Skipped-s.Before.Passed-s.Before.Failed-s.Before.Skipped, 0)
		}
	}
	return max(inSource, inRuns), known
}

// falseClaims holds an implementer to what it says of the tests, where the gate asks for that.
func falseClaims(e *Evidence) (o Outcome) {
	if !e.Hook && e.Gate.OnFalseClaim != "iterate" {
		return o.skipped("claims do not decide")
	}
	claimed := compareClaims(e, claims.TestsPass, claims.TestsAdded)
	if len(claimed) == 0 {
		return o.skipped("nothing was claimed of the tests")
	}
	for _, c := range claimed {
		if c.Contradicted {
			o.fail(codes.FalseClaim, "make it true, or say what is true", "%s says %q, but %s", c.Agent, c.Text, c.Evidence)
		}
	}
	return o.holds("what was said of the tests is true")
}
