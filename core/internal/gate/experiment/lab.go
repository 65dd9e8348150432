// Package experiment runs tests on a mix of old and new files, in a copy of the
// workspace. A change has two halves, its source and its tests, which gives four trees:
//
//	              old tests                    new tests
//	old source    the baseline                 what the new tests prove
//	new source    what the edits to tests hide the round
//
// What an experiment cannot establish is unchecked: never a pass, and never an accusation.
package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Lab makes the experiments of one round. It opens the copy when it first needs it. Close it.
type Lab struct {
	Runner   suite.Runner
	Work     *tree.Workspace
	Suites   []record.Suite
	Files    []project.File  // all that changed
	IsWork   map[string]bool // by path
	Progress func(stage, detail string)

	// RealChanges is the change as it is on disk, if Files leaves out that a project has moved.
	RealChanges []tree.Change

	// Thorough also makes the runs that seldom change the answer.
	Thorough bool

	copy             *tree.Copy
	copyErr          error
	known            map[string]*trial // by trialKey
	edits            []testEdit
	changedFunctions []function
	changedNames     *names
	defined          map[*sdk.Version][]compare.Definition
	tried            map[string]bool // the suites of which a test has passed in the copy
}

// Subject is a suite, with its run in this round and at the baseline.
type Subject struct {
	Suite  record.Suite
	Now    *result.Suite
	Before *result.Suite // nil if unknown

	// A suite can have many thousands of tests, so indexed works these out once.
	now, before compare.Run
	mended      []result.Test
}

func (s Subject) indexed() Subject {
	s.now, s.before, s.mended = compare.Index(s.Now), compare.Index(compare.Follow(s.Before, s.Now)), compare.Mended(s.Before, s.Now)
	return s
}

// trial is a run on a mix. Its tests have the ids that they have in the round.
type trial struct {
	*result.Suite
	compare.Run
	mix  mix
	only []sdk.Selection

	// unfit holds the tests that were taken out because they do not build with the mix's source.
	unfit []compare.Definition

	loadErrors string                // see readLoadErrors
	failing    []*compare.Definition // see failingDefinitions
}

// noCopy is the kind of a run's error when it could not be started for want of a copy.
const noCopy = "no_copy"

// Close lets other rounds use the copy.
func (l *Lab) Close() {
	if l.copy != nil {
		l.copy.Close()
	}
	l.copy, l.copyErr = nil, nil
}

// Borrow has the lab use a copy that is open already. Such a lab is not closed.
func (l *Lab) Borrow(c *tree.Copy) { l.copy = c }

// Round runs a suite on the round's own tree, in the copy.
func (l *Lab) Round(ctx context.Context, s record.Suite) (*result.Suite, error) {
	return l.runOnce(ctx, "tests", s, mix{}, nil)
}

// Used reports whether any experiment was made.
func (l *Lab) Used() bool { return l.copy != nil }

// Base runs a suite on the tree as it was. It returns why not, if the copy fails.
func (l *Lab) Base(ctx context.Context, s record.Suite) (run *result.Suite, cause string, err error) {
	run, err = l.runOnce(ctx, "base", s, l.beforeMoves(), nil)
	if err == nil && hasError(run, noCopy) {
		return nil, run.Errors[0].Message, nil
	}
	return run, "", err
}

// InBase returns a runner for the tree as it was. It is good until the next experiment.
func (l *Lab) InBase(ctx context.Context) (suite.Runner, error) {
	return l.prepare(ctx, l.beforeMoves())
}

func (l *Lab) prepare(ctx context.Context, m mix) (suite.Runner, error) {
	if l.copy == nil && l.copyErr == nil {
		l.copy, l.copyErr = l.Work.OpenCopy(ctx, project.Needs(l.Runner.Layout.Ecosystems, l.Work.Root, l.Suites))
	}
	runner := l.Runner
	if runner.Copy = l.copy; l.copyErr != nil {
		return runner, l.copyErr
	}
	return runner, l.copy.Reset(ctx, m.files())
}

func (l *Lab) runOnce(ctx context.Context, stage string, s record.Suite, m mix, only []sdk.Selection) (*result.Suite, error) {
	l.Progress(stage, process.String(s.Command))
	runner, err := l.prepare(ctx, m)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		fault := result.RunError{Kind: noCopy, Message: "the workspace could not be copied: " + err.Error()}
		return &result.Suite{Name: s.Name, TestRun: result.TestRun{Errors: []result.RunError{fault}}}, nil //nolint:nilerr // the run reports it
	}
	runner.Only = only
	run, err := runner.Run(ctx, s)
	if err == nil && len(only) > 0 && (hasError(&run, result.RunNoTests) || hasError(&run, result.RunUnknownFormat)) {
		runner.Only = nil // the runner did not take the selection
		run, err = runner.Run(ctx, s)
	}
	if l.tried == nil {
		l.tried = map[string]bool{}
	}
	l.tried[s.Name] = l.tried[s.Name] || run.Passed > 0
	return &run, err
}

// rerun makes a trial, even if it has been made before.
func (l *Lab) rerun(ctx context.Context, stage string, s Subject, m mix, only []sdk.Selection) (*trial, error) {
	run, err := l.runOnce(ctx, stage, s.Suite, m, only)
	if err != nil {
		return nil, err
	}
	run = compare.Follow(run, s.Now)
	t := &trial{Suite: run, Run: compare.Index(run), mix: m, only: only}
	t.loadErrors = t.readLoadErrors(s)
	return t, nil
}

// run makes a trial once in a round.
func (l *Lab) run(ctx context.Context, stage string, s Subject, m mix, only []sdk.Selection) (t *trial, err error) {
	key := fmt.Sprint(s.Suite.Name, m.digest(), only)
	if l.known == nil {
		l.known = map[string]*trial{}
	}
	if l.known[key] == nil {
		l.known[key], err = l.rerun(ctx, stage, s, m, only)
	}
	return l.known[key], err
}

func hasError(run *result.Suite, kind string) bool {
	return slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind == kind })
}

// failsUnnamed reports whether more fails in a trial than in the round, with no test named
// for it. Some runners only count, and some die of a test's exception.
func (t *trial) failsUnnamed(s Subject) bool {
	diedMidway := t.Suite.Passed > 0 && len(t.Failures) == 0 && (hasError(t.Suite, result.RunCrash) || hasError(t.Suite, result.RunCutOff))
	return diedMidway || (len(t.Failures) < t.Failed && t.Failed > s.Now.Failed)
}

// wholeSuite stands for a failure that no test is named for.
func wholeSuite(s Subject) []result.Test {
	return []result.Test{{Name: "the " + s.Suite.Name + " suite", Status: result.Failed}}
}

// cause says why a trial did not go through.
func (t *trial) cause() string {
	if len(t.Errors) == 0 {
		return "a file of tests did not load"
	}
	return strings.TrimSuffix(strings.TrimSuffix(text.FirstLine(t.Errors[0].Message), "; its output ends:"), ":")
}

// copyFault says why tests that pass in the workspace may fail in the copy.
func (l *Lab) copyFault(tests []result.Test) string {
	return text.Subject(namesOf(tests), "does", "do") + " not pass in a copy of the workspace" + l.leftOut()
}

func (l *Lab) leftOut() string {
	if l.copy == nil || len(l.copy.LeftOut) == 0 {
		return ""
	}
	return "; the copy lacks large ignored files: " + text.List(l.copy.LeftOut)
}

func namesOf(tests []result.Test) []string {
	names := make([]string, len(tests))
	for i, t := range tests {
		names[i] = t.Name
	}
	return names
}

// where returns the items that satisfy keep.
func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
