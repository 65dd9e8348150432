// Package suite runs test commands and reads the outcome.
package suite

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/read/testlog"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Runner runs suites.
type Runner struct {
	Reader   *read.Reader
	Layout   *project.Layout
	Deadline time.Time // if set, a run that reaches it has timed out

	// Copy, if set, is where the commands run, in place of the workspace.
	Copy *tree.Copy
	Only []sdk.Selection // the tests that matter, from the suite's folder; empty for all
}

// Run runs a suite, retrying as it allows. Whatever
// goes wrong with the command is in the result's errors; an error means that
// verdict itself failed, or that ctx ended.
func (r Runner) Run(ctx context.Context, suite record.Suite) (result.Suite, error) {
	out := result.Suite{Name: suite.Name, Command: suite.Command, Flaky: []string{}}
	run, err := r.once(ctx, suite)
	for try := 0; err == nil && try < suite.Retries && run.Failed > 0 && len(run.Errors) == 0; try++ {
		var again *result.TestRun
		if again, err = r.once(ctx, suite); err == nil {
			out.Flaky = append(out.Flaky, creditRetry(run, again)...)
		}
	}
	if err == nil {
		out.TestRun = *run
	}
	return out, err
}

func (r Runner) once(ctx context.Context, suite record.Suite) (*result.TestRun, error) {
	cfg := r.Reader.Config
	temp, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	spec, results, err := r.Command(ctx, suite, temp)
	if err != nil {
		return nil, err
	}
	files := watchResults(spec.Dir, results)
	ended, err := process.Run(ctx, spec)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return broken(result.RunCrash, err.Error()), nil
	}
	run, err := r.read(ctx, suite, ended, files)
	if err != nil {
		return nil, err
	}
	addExit(run, ended, spec.Timeout, cfg.InputMB)
	testlog.Settle(run)
	roots := []string{r.Layout.Root()}
	if r.Copy != nil {
		roots = []string{r.Copy.Root, r.Layout.Root()}
	}
	localise(run, roots, suite.Dir)
	return run, nil
}

// Command plans a suite's command, and names the results files that it will write.
func (r Runner) Command(ctx context.Context, s record.Suite, temp string) (spec process.Spec, results string, err error) {
	cfg, layout := r.Reader.Config, r.Layout
	request := sdk.PlanRequest{Temp: temp, Coverage: cfg.Gate.Coverage != config.Coverage{}, Only: r.Only}
	var env []string
	if r.Copy != nil {
		layout, env = layout.In(r.Copy.Root), r.Copy.Environment()
		request.Scratch, request.Coverage = r.Copy.Scratch, false
		s.Command, s.File = slices.Clone(s.Command), r.Copy.Relocate(s.File)
		for i, word := range s.Command {
			s.Command[i] = r.Copy.Relocate(word)
		}
	}
	plan, err := Plan(ctx, layout, s, request)
	spec = process.Spec{
		Argv: plan.Command, Dir: filepath.Join(layout.Root(), s.Dir), Env: environment(env, plan.Env),
		Timeout: cfg.Timeouts.Tests, Limit: cfg.InputLimit(), Merge: true,
	}
	if !r.Deadline.IsZero() {
		spec.Timeout = max(min(spec.Timeout, time.Until(r.Deadline)), time.Millisecond)
	}
	if r.Copy != nil {
		spec = r.Copy.Confine(spec)
	}
	return spec, plan.Results, err
}
