package rules

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// NeedsChange applies require_changes to a task.
func NeedsChange(gate config.Gate, task string) bool {
	return gate.RequireChanges == "true" || (gate.RequireChanges == "auto" && AsksForChange(task))
}

// needsChange lets a stated kind say what the task's words would be read for. In a conversation
// many turns rightly edit nothing, so there the agent must also have said that it did the work.
func (e *Evidence) needsChange() bool {
	switch {
	case e.Gate.RequireChanges != "auto":
		return e.Gate.RequireChanges == "true"
	case e.KindStated:
		return e.Kind != sdk.NoneTask
	case e.Hook && !e.hasClaim(claims.Edited, claims.FileChanged, claims.TestsAdded):
		return changesBehaviour(e.Kind) && e.hasClaim(claims.Work)
	}
	return AsksForChange(e.Task)
}

func (e *Evidence) hasClaim(kinds ...claims.Kind) bool {
	return slices.ContainsFunc(e.claimed(), func(c claims.Claim) bool { return slices.Contains(kinds, c.Kind) })
}

// isStated reports whether the caller gave the task one of these kinds. A guessed kind excuses nothing.
func (e *Evidence) isStated(kinds ...sdk.TaskKind) bool {
	return e.KindStated && slices.Contains(kinds, e.Kind)
}

// owesCode reports whether comments, docs or tests alone fall short of the task. Beside the kinds
// that owe none, a task may name the files that changed, or be about tests or docs if only those did.
func (e *Evidence) owesCode() bool {
	if e.KindStated || e.Returned != "" {
		return e.isStated(sdk.FeatureTask, sdk.FixTask)
	}
	clauses := clausesOf(e.Task)
	if slices.ContainsFunc(clauses[1:], func(clause string) bool { return changesBehaviour(kindOfClause(clause)) }) {
		return true
	}
	topics := map[sdk.Role]string{sdk.TestRole: `test|тест|テスト|测试|테스트|prueba|\b(?:` + tested + `)\b`, sdk.DocsRole: `\b(?:` + prose + "|" + remarks + `)\b`}
	if regexp.MustCompile(`\b(?:docstrings?|jsdoc|godoc|doc comments?)\b`).MatchString(clauses[0]) && !changesBehaviour(e.Kind) {
		return false
	}
	line := strings.ReplaceAll(strings.Join(clauses, ", "), "-", " ")
	opensWithOne := false
	for file, role := range e.Roles {
		stem, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
		names := regexp.QuoteMeta(strings.ReplaceAll(stem, "-", " "))
		at := regexp.MustCompile(topics[role] + `|\b` + cmp.Or(names, "-") + `\b`).FindStringIndex(line)
		if topics[role] == "" || at == nil {
			return true
		}
		opensWithOne = opensWithOne || at[0] < len(clauses[0])
	}
	return len(e.Roles) > 0 && !opensWithOne
}

func work(e *Evidence) (o Outcome) {
	if ignored := e.IgnoredSource; len(ignored) > 0 {
		o.addWarning(in(ignored[0], 0, Reason(codes.SourceIgnored, "change the rule that git check-ignore -v names, unless the build generates this code",
			"the tests need %s, which git ignores, so they would fail in a fresh clone", text.List(ignored))))
	}
	for _, path := range e.UnreadSubmodules {
		o.addWarning(in(path, 0, Reason(codes.SubmoduleUnread, runBegin, "the submodule %s has changed, and with no baseline its files are not compared", path)))
	}
	if len(e.Missing) > 0 {
		o.fail(codes.DeliverablesMissing, "create them", "deliverables do not exist: %s", text.List(e.Missing))
	}
	switch paths := e.changedPaths(); {
	case len(paths) > 0:
		return o.holds(fmt.Sprintf("%s changed: %s", text.Count(len(paths), "file"), text.List(paths)))
	case !e.needsChange():
		return o.skipped("no change is required")
	case e.Changes == nil:
		o.fail(codes.NoBaseline, runBegin, NoBase+", so nothing shows that work was done")
		return o
	}
	since, fix := "the baseline", "make the change that the task asks for"
	if e.Changes.Base != BaselineName {
		since = e.Changes.Base
	}
	if !e.Hook && e.Changes.Base != BaselineName {
		fix += "; if the work is committed, pass --base with the commit before it"
	}
	if len(e.Changes.Discounted) > 0 {
		since += ", but for what is no work (" + text.List(e.Changes.Discounted) + ")"
	}
	claimsAnEdit := changesBehaviour(e.Kind) && e.hasClaim(claims.Edited) // which is false, whatever the user wanted
	o.askIf(!claimsAnEdit, e, Reason(codes.NoChanges, fix, "nothing has changed since %s", since))
	if e.Hook {
		o.Reasons[len(o.Reasons)-1].Fix = "if the task needs no edit, say so and stop; if it does, make it"
	}
	return o
}

// BaselineName is Changes.Base when that is a baseline and no git revision.
const BaselineName = "baseline"
