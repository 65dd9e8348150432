package rules

import (
	"fmt"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// NeedsChange applies require_changes to a task.
func NeedsChange(gate config.Gate, task string) bool {
	return gate.RequireChanges == "true" || (gate.RequireChanges == "auto" && AsksForChange(task))
}

// needsChange lets a stated kind say what the task's words would be read for.
func (e *Evidence) needsChange() bool {
	if e.KindStated && e.Gate.RequireChanges == "auto" {
		return e.Kind != sdk.NoneTask
	}
	return NeedsChange(e.Gate, e.Task)
}

func work(e *Evidence) (o Outcome) {
	for _, path := range e.UnreadSubmodules {
		o.warn(codes.SubmoduleUnread, runBegin, "the submodule %s has changed, and with no baseline its files are not compared", path)
		o.Warnings[len(o.Warnings)-1].File = path
	}
	if len(e.Missing) > 0 {
		o.fail(codes.DeliverablesMissing, "create them", "deliverables do not exist: %s", text.List(e.Missing))
	}
	switch {
	case e.Changes != nil && len(e.Changes.Files) > 0:
		var paths []string
		for _, c := range e.Changes.Files {
			paths = append(paths, c.Path)
		}
		return o.holds(fmt.Sprintf("%s changed: %s", text.Count(len(paths), "file"), text.List(paths)))
	case !e.needsChange():
		return o.skipped("no change is required")
	case e.Changes == nil:
		o.fail(codes.NoBaseline, runBegin, "there is no baseline and no git commit, so nothing shows that work was done")
	default:
		since, fix := "the baseline", "do the task: change the code"
		if e.Changes.Base != BaselineName {
			since = e.Changes.Base
		}
		if e.Hook {
			fix += ", or say that no change is needed"
		} else if e.Changes.Base != BaselineName {
			fix += "; if the work is committed, pass --base with the commit before it"
		}
		if len(e.Changes.Discounted) > 0 {
			since += ", but for what is no work (" + text.List(e.Changes.Discounted) + ")"
		}
		o.fail(codes.NoChanges, fix, "nothing has changed since %s", since)
	}
	return o
}

// BaselineName is Changes.Base when that is a baseline and no git revision.
const BaselineName = "baseline"
