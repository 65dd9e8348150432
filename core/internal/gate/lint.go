package gate

import (
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// runLinters runs every linter of the config.
func (g *Gate) runLinters(ctx context.Context, layout *project.Layout) (runs []record.Lint, err error) {
	for _, linter := range g.Reader.Config.Lints {
		g.progress("lint", process.String(linter.Command))
		run, err := runLinter(ctx, g.runner(layout), linter)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// lintRound returns the round's evidence on lint, as yet with nothing to compare it with.
func (r *Round) lintRound(ctx context.Context) (lints []rules.Lint, err error) {
	runs, err := r.runLinters(ctx, r.layout)
	for _, run := range runs {
		lints = append(lints, rules.Lint{Now: run})
	}
	return lints, err
}

func (r *Round) lintRuns() (runs []record.Lint) {
	for _, l := range r.evidence.Lints {
		runs = append(runs, l.Now)
	}
	return runs
}

func (r *Round) lintCommands() (commands []record.Suite) {
	for _, linter := range r.Reader.Config.Lints {
		commands = append(commands, asSuite(linter))
	}
	return commands
}

func lintWarnings(runs []record.Lint) (warnings []result.Reason) {
	for _, run := range runs {
		if run.Failure != "" {
			warnings = append(warnings, result.Reason{Code: "lint_failed", Message: run.Name + ": " + run.Failure, Fix: "unless the task is to mend this, mend it and begin again"})
		}
	}
	return warnings
}

// compareLints finds what each linter said at the baseline, and which of its scripts have changed.
func (r *Round) compareLints(ctx context.Context, lab *experiment.Lab) (err error) {
	var stored []record.Lint
	if r.baseline != nil {
		stored = r.baseline.Lints
	}
	for i, linter := range r.Reader.Config.Lints {
		l := &r.evidence.Lints[i]
		if l.Scripts, err = changedScripts(ctx, lab, linter); err != nil {
			return err
		}
		// A linter that failed at begin may have been installed since.
		if at := slices.IndexFunc(stored, func(run record.Lint) bool { return run.Name == linter.Name && run.Failure == "" }); at >= 0 {
			l.Before = &stored[at]
		} else if len(l.Now.Diagnostics) > 0 {
			if l.Before, err = lintBase(ctx, lab, linter); err != nil {
				return err
			}
		}
	}
	return nil
}

// lintBase runs a linter on the tree as it was, in the copy.
func lintBase(ctx context.Context, lab *experiment.Lab, linter *config.Lint) (*record.Lint, error) {
	lab.Progress("base", process.String(linter.Command))
	runner, copyErr := lab.InBase(ctx)
	if copyErr != nil {
		return &record.Lint{Name: linter.Name, Failure: "the workspace could not be copied: " + copyErr.Error()}, ctx.Err()
	}
	run, err := runLinter(ctx, runner, linter)
	return &run, err
}
