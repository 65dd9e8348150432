package experiment

import (
	"context"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/tree"
)

// Needed lists those of the files without which a green suite fails. Where they are many, it does not tell them apart.
func Needed(ctx context.Context, b Bench, s Subject, files []string) ([]string, error) {
	const mostTriedAlone = 4
	files = list.Where(files, func(file string) bool { return b.Change.Layout.Covers(s.Suite, file) })
	if len(files) == 0 || !s.Now.Green {
		return nil, nil
	}
	return ask(ctx, b, s, func(l *lab) []string {
		failsWithout := func(files ...string) bool {
			return !l.try(trial.Spec{Stage: "ignored files", Edits: list.Map(files, func(file string) tree.File { return tree.File{Path: file} })}).Run.Green
		}
		switch {
		case !failsWithout(files...):
			return nil
		case failsWithout(): // the copy is to blame
			return nil
		case len(files) > mostTriedAlone:
			return files
		}
		return list.Where(files, func(file string) bool { return failsWithout(file) })
	})
}
