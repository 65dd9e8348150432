package gate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
)

// addLints finds what each linter said at the baseline, and which of its scripts have changed.
func (x Examined) addLints(ctx context.Context, e *rules.Evidence, b experiment.Bench) error {
	for i := range e.Lints {
		l, linter := &e.Lints[i], x.Reader.Config.Lints[i]
		scripts, err := lint.FindScripts(ctx, x.set, linter)
		if err != nil {
			return err
		}
		l.Scripts = scripts.Changed
		// A linter that failed at begin may have been installed since.
		if stored := runNamed(cmp.Or(x.baseline, new(record.Baseline)).Lints, l.Now.Name); stored != nil && stored.Failure == "" {
			l.Before = stored
		} else if len(l.Now.Diagnostics) > 0 || (scripts.Steps > 1 && l.FailsInSilence()) {
			l.Before, err = experiment.Lint(ctx, b.Runner, linter, experiment.BaseOnDisk(x.set)...)
		}
		if err == nil && l.MayHaveStopped() {
			l.Unread = scripts.Unread
			l.Unstopped, err = unstop(ctx, b, linter, scripts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func runNamed(runs []record.Lint, name string) *record.Lint {
	return list.Find(runs, func(run record.Lint) bool { return run.Name == name })
}

// unstop runs a command of several steps on both trees, with today's scripts rewritten so that every step runs.
// That also passes the scripts' own guards, so it is done only in the copy.
func unstop(ctx context.Context, b experiment.Bench, linter *config.Lint, scripts lint.Scripts) (*rules.Unstopped, error) {
	if scripts.Steps < 2 {
		return nil, nil
	}
	rewritten, u := *linter, &rules.Unstopped{Rewritten: slices.Sorted(maps.Keys(scripts.Unstopped))}
	rewritten.Command = scripts.Command
	edits := list.Map(u.Rewritten, func(path string) tree.File { return tree.Script(path, scripts.Unstopped[path]) })
	before, beforeErr := experiment.Lint(ctx, b.Runner, &rewritten, append(experiment.BaseOnDisk(b.Change), edits...)...)
	now, err := experiment.Lint(ctx, b.Runner, &rewritten, edits...)
	u.Before, u.Now = *before, *now
	return u, cmp.Or(beforeErr, err)
}
