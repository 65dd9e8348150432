// Package suite runs test commands and reads the outcome.
package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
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
	Tools    *Tools
	Deadline time.Time // if set, a run that reaches it has timed out
	Copy     *Copy     // nil for the workspace itself
}

// Copy describes runs in a copy of the workspace.
type Copy struct {
	*tree.Copy
	Only     []sdk.Selection // the tests that matter, from the suite's folder; empty for all
	Coverage bool
	Bail     bool // it may stop at the first failure
	// Start takes the place of process.Run. temp is the run's own folder.
	Start func(ctx context.Context, spec process.Spec, temp string) (*process.Result, error)
}

// Outcome is a suite's run.
type Outcome struct {
	result.Suite
	Memory int64 // the most bytes that one of its processes held
}

// Run runs a suite, retrying as it allows. Whatever goes wrong with the command is in
// the outcome's errors; an error means that verdict itself failed, or that ctx ended.
func (r Runner) Run(ctx context.Context, suite record.Suite) (Outcome, error) {
	out, err := r.once(ctx, suite)
	for try := 0; err == nil && try < suite.Retries && out.Failed > 0 && len(out.Errors) == 0; try++ {
		var again Outcome
		if again, err = r.once(ctx, suite); err == nil {
			out.Flaky = append(out.Flaky, creditRetry(&out.TestRun, &again.TestRun)...)
		}
	}
	return out, err
}

func (r Runner) once(ctx context.Context, suite record.Suite) (Outcome, error) {
	out := Outcome{Suite: result.Suite{Name: suite.Name, Command: suite.Command, Flaky: []string{}}}
	ended, err := r.Execute(ctx, suite)
	if err != nil {
		return out, err
	}
	defer ended.Close()
	if ended.StartError != nil {
		out.TestRun = *broken(result.RunCrash, ended.StartError.Error())
		return out, nil
	}
	run, err := r.read(ctx, suite, ended.Result, ended.files)
	if err != nil {
		return out, err
	}
	addExit(run, ended.Result, ended.Timeout, r.Reader.Config.InputMB)
	testlog.Settle(run)
	localise(run, []string{ended.Layout.Root(), r.Layout.Root()}, suite.Dir)
	out.TestRun, out.Memory = *run, ended.Memory
	return out, nil
}

// Execution is a command that has ended. Close removes the results files that it wrote in its temporary folder.
type Execution struct {
	*process.Result // nil with a StartError
	StartError      error
	Layout          *project.Layout // of the place where it ran
	Timeout         time.Duration
	Close           func()

	files resultFiles
}

// Execute runs a suite's command once, as the ecosystems plan it.
func (r Runner) Execute(ctx context.Context, s record.Suite) (*Execution, error) {
	cfg := r.Reader.Config
	temp, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	e := &Execution{Layout: r.Layout, Timeout: cfg.Timeouts.Tests, Close: remove}
	if !r.Deadline.IsZero() {
		e.Timeout = max(min(e.Timeout, time.Until(r.Deadline)), time.Millisecond)
	}
	request := sdk.PlanRequest{Temp: temp, Coverage: cfg.Gate.Coverage != config.Coverage{}}
	start := func(ctx context.Context, spec process.Spec, _ string) (*process.Result, error) {
		return process.Run(ctx, spec)
	}
	var env []string
	if c := r.Copy; c != nil {
		e.Layout, env, start = r.Layout.In(c.Root), c.Environment(), c.Start
		request = sdk.PlanRequest{Temp: temp, Scratch: c.Scratch, Only: c.Only, Coverage: c.Coverage, Bail: c.Bail}
		s.Command, s.File = list.Map(s.Command, c.Relocate), c.Relocate(s.File)
	}
	plan, err := planWith(ctx, e.Layout, s, request, func(question []string) string { return r.answer(ctx, s.Dir, question) })
	if err == nil {
		dir := filepath.Join(e.Layout.Root(), s.Dir)
		e.files = watchResults(dir, plan.Results)
		e.Result, e.StartError = start(ctx, process.Spec{
			Argv: plan.Command, Dir: dir, Env: environment(env, plan.Env), Timeout: e.Timeout, Limit: cfg.InputLimit(), Merge: true,
		}, temp)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		remove()
		return nil, err
	}
	return e, nil
}

// creditRetry counts as passed the failures of run that passed in again, and
// returns their names.
func creditRetry(run, again *result.TestRun) (flaky []string) {
	ran := func(r *result.TestRun) int { return r.Passed + r.Failed }
	if len(again.Errors) > 0 || (run.Counted && ran(again) < ran(run)) {
		return nil
	}
	status := map[compare.ID]result.Status{}
	for _, t := range slices.Concat(again.Tests, again.Failures) {
		status[compare.IDOf(t)] = t.Status
	}
	if again.Green && len(run.Failures) < run.Failed { // the runner does not name its failures
		*run = *again
		return []string{"the whole suite"}
	}
	passed := map[compare.ID]bool{}
	run.Failures = slices.DeleteFunc(slices.Clone(run.Failures), func(t result.Test) bool {
		// Many runners name only the tests that fail.
		s, named := status[compare.IDOf(t)]
		if s != result.Passed && (named || len(again.Failures) < again.Failed) {
			return false
		}
		passed[compare.IDOf(t)], flaky = true, append(flaky, t.Name)
		return true
	})
	for i, t := range run.Tests {
		if passed[compare.IDOf(t)] {
			run.Tests[i].Status, run.Tests[i].Message = result.Passed, nil
		}
	}
	run.Passed, run.Failed = run.Passed+len(flaky), max(run.Failed-len(flaky), 0)
	if run.Failed == 0 && again.Green {
		run.ExitCode, run.Coverage = again.ExitCode, again.Coverage
	}
	testlog.Settle(run)
	return flaky
}
