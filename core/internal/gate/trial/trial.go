// Package trial runs tests on an edited tree. Every run outside the workspace goes through a Runner.
//
// Copy is the one that starts commands. Bounded, Memory and Budget each wrap another.
package trial

import (
	"context"
	"time"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Runner makes trials. What goes wrong with one is in its result: an error means
// that verdict itself failed, or that ctx ended.
type Runner interface {
	Run(context.Context, Spec) (Result, error)
}

// Spec is the round's tree with some edits, and what to run on it.
type Spec struct {
	Stage    string // what the trial is for, as progress shows it
	Suite    record.Suite
	Lint     *config.Lint // if set, it is run in place of the suite
	Edits    []tree.File
	Only     []sdk.Selection // nil runs all the tests
	Coverage bool            // measure it, and hold the run to the runner's own minimum
	Repeat   int             // tells a trial from the same one made before
	// Jobs are run side by side, in place of one run of Only. The Edits then hold probes.
	Jobs []Job

	Usual   Usual
	Timeout time.Duration // 0 leaves it to the config
	Memory  int64         // bytes for each process, or 0 for any
}

// Usual is how the suite does in the workspace. It is zero if that is not known.
type Usual struct {
	Time   time.Duration
	Memory int64
	Failed int
}

// Result is how a trial went.
type Result struct {
	Run  suite.Outcome
	Lint record.Lint
	Took time.Duration

	// Obstacle says what the copy kept from the command, and how to allow it.
	Obstacle string
	CutOff   bool // that includes a server
	// Doubtful says that the copy may be what makes a test fail.
	Doubtful    bool
	Confinement *result.Confinement // nil if nothing was run
	IsStopped   bool                // it went past the spec's bound on time or memory

	Jobs []Result // one for each of the spec's, unless there was no copy
	Hits []Hit    // of a job
	// CanOverlap says of a job without alterations that it kept to itself: it had a network of its own, and wrote none of the project's files.
	CanOverlap   bool
	LargeWritten []string // the large ignored files that it tried to write
}

// NotRun is the kind of a run's error when there was no copy to run it in, or no way to confine it.
const NotRun = "not_run"

// HasError reports whether the run ended in one of these kinds of error.
func (r Result) HasError(kinds ...string) bool { return compare.HasError(&r.Run.Suite, kinds...) }
