package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// othersWork warns if HEAD has gained other people's commits since begin. It returns
// the files that only such commits changed, if they were surely not made here.
func (r *Round) othersWork(ctx context.Context) (files map[string]bool) {
	files, own := map[string]bool{}, map[string]bool{}
	if r.baseline == nil || r.options.Synced {
		return files
	}
	var foreign, authors []string
	for _, c := range r.work.Gained(ctx, r.baseline.Head) {
		if c.ByOther || c.Arrived {
			foreign, authors = append(foreign, c.ID), append(authors, c.Author)
		}
		for _, file := range c.Files {
			if c.ByOther && c.Arrived {
				files[file] = true
			} else {
				own[file] = true
			}
		}
	}
	if len(foreign) == 0 {
		return files
	}
	fix := fmt.Sprintf("to judge this task's work alone, run verdict judge --base %.12s with a --task-id that was never begun; or run verdict begin again before the next task", foreign[0])
	if r.options.Hook {
		fix = "tell the user: a new session starts from the tree as it is then"
	}
	r.evidence.Warnings = append(r.evidence.Warnings, result.Reason{
		Code: "head_moved", Check: "work", Fix: fix,
		Message: fmt.Sprintf("HEAD has moved since begin by %s from elsewhere (%s), whose changes are judged with this task's",
			text.Count(len(foreign), "commit"), text.List(slices.Sorted(slices.Values(authors)))),
	})
	for _, file := range r.work.Uncommitted(ctx) {
		own[file] = true
	}
	maps.DeleteFunc(files, func(file string, _ bool) bool { return own[file] })
	return files
}
