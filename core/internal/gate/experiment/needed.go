package experiment

import (
	"context"

	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/tree"
)

// Needed lists those of the files without which a green suite fails. Where they are many, it does not tell them apart.
func Needed(ctx context.Context, b Bench, s Subject, files []string) ([]string, error) {
	const mostTriedAlone = 4
	files = where(files, func(file string) bool { return b.Change.Layout.Covers(s.Suite, file) })
	if len(files) == 0 || !s.Now.Green {
		return nil, nil
	}
	return ask(ctx, b, s, func(l *lab) []string {
		isCopyToBlame := func() bool { return l.failsWithout() }
		if !l.failsWithout(files...) || isCopyToBlame() {
			return nil
		}
		if len(files) > mostTriedAlone {
			return files
		}
		return where(files, func(file string) bool { return l.failsWithout(file) })
	})
}

func (l *lab) failsWithout(files ...string) bool {
	spec := trial.Spec{Stage: "ignored files", Suite: l.Suite, Usual: l.usual()}
	for _, file := range files {
		spec.Edits = append(spec.Edits, tree.File{Path: file})
	}
	r, err := l.runner.Run(l.ctx, spec)
	if err != nil {
		l.abort(err)
	}
	return !r.Run.Green
}
