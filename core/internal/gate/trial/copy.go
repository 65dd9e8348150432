package trial

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Copy makes trials in the workspace's copy, confined. It opens the copy when it first needs it. Close it.
type Copy struct {
	Runner   suite.Runner // for the workspace
	Work     *tree.Workspace
	Suites   []record.Suite
	Tested   time.Time // when the tests began in the workspace
	Progress func(stage, detail string)
	Beneath  []tree.File // laid before each trial's edits, to start from another tree than the workspace's

	copy    *tree.Copy
	openErr error
	written []string // the large ignored files that a trial has tried to write, which the copy then needs whole
	passed  []string // the suites of which a test has passed here
}

// Close lets other rounds use the copy.
func (c *Copy) Close() {
	if c.copy != nil {
		c.copy.Close()
	}
}

// Used reports whether the copy was opened.
func (c *Copy) Used() bool { return c.copy != nil }

// Prepare makes the copy the tree with these edits, and returns the workspace's root in it.
func (c *Copy) Prepare(ctx context.Context, edits []tree.File) (root string, err error) {
	if c.copy == nil && c.openErr == nil {
		c.copy, c.openErr = c.open(ctx)
	}
	if err = c.openErr; err == nil {
		err = c.copy.Reset(ctx, slices.Concat(c.Beneath, edits))
	}
	if err != nil {
		return "", fmt.Errorf("the workspace could not be copied: %w", err)
	}
	return c.copy.Root, nil
}

func (c *Copy) open(ctx context.Context) (*tree.Copy, error) {
	outside, err := c.Runner.Dependencies(ctx, c.Suites)
	if err != nil {
		return nil, err
	}
	needs := project.Needs(c.Runner.Layout.Ecosystems, c.Work.Root, c.Suites)
	needs.Confined, needs.Tested = c.Runner.Reader.Config.Experiments.Confine, c.Tested
	needs.Folders, needs.Programs = append(needs.Folders, outside...), append(needs.Programs, c.written...)
	return c.Work.OpenCopy(ctx, needs)
}

// Run implements Runner.
func (c *Copy) Run(ctx context.Context, spec Spec) (Result, error) {
	began := time.Now()
	c.Progress(spec.Stage, process.String(spec.Suite.Command))
	if _, err := c.Prepare(ctx, spec.Edits); err != nil {
		return notRun(spec, err), ctx.Err()
	}
	run := c.runJobs
	if spec.Jobs == nil {
		run = func(ctx context.Context, spec Spec) (Result, error) { return c.run(ctx, spec, Job{Only: spec.Only}) }
	}
	r, err := run(ctx, spec)
	known := len(c.written)
	c.written = list.Unique(append(c.written, list.FlatMap(append(r.Jobs, r), func(one Result) []string { return one.LargeWritten })...))
	if err == nil && len(c.written) > known {
		c.copy.Close()
		c.copy = nil
		return c.Run(ctx, spec)
	}
	if r.Run.Passed > 0 {
		c.passed = append(c.passed, spec.Suite.Name)
	}
	r.Doubtful = r.Doubtful || len(c.copy.Large) > 0 || !slices.Contains(c.passed, spec.Suite.Name)
	r.Took = time.Since(began)
	return r, err
}

// run changes nothing in c, so that jobs can share it.
func (c *Copy) run(ctx context.Context, spec Spec, job Job, env ...string) (r Result, err error) {
	runner, cell := c.Runner, &cell{Copy: c, spec: spec, env: env}
	runner.Copy = &suite.Copy{Copy: c.copy, Only: job.Only, Coverage: spec.Coverage, Bail: job.Bail, Start: cell.start}
	if spec.Lint != nil {
		r.Lint, err = lint.Run(ctx, runner, spec.Lint)
	} else {
		r.Run, err = runner.Run(ctx, spec.Suite)
	}
	if cell.unavailable != nil {
		return notRun(spec, cell.unavailable), err
	}
	if err == nil && len(job.Only) > 0 && r.HasError(result.RunNoTests, result.RunUnknownFormat) {
		return c.run(ctx, spec, Job{Bail: job.Bail}, env...) // the runner did not take the selection
	}
	if cell.stopped != "" && r.HasError(result.RunTimeout) {
		r.Run.Errors[0].Message, r.IsStopped = cell.stopped, true
	}
	return cell.explain(r), err
}

func notRun(spec Spec, cause error) Result {
	r := Result{Lint: record.Lint{Name: spec.Suite.Name, Failure: cause.Error()}, Doubtful: true}
	r.Run.Name, r.Run.Errors = spec.Suite.Name, []result.RunError{{Kind: NotRun, Message: cause.Error()}}
	return r
}
