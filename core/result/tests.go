package result

import (
	"fmt"
	"strings"
)

// TestRun is the outcome of one test log or command.
type TestRun struct {
	// Green needs a finished run, a pass, no failure and no error.
	Green bool `json:"green"`

	// PassRate is passed over passed and failed: skips are left out. It is 0
	// after any error. Where passes are not counted it is 1 if green, else 0.
	PassRate float64 `json:"passRate"`

	Adapters []string `json:"adapters"` // the plugins that read the output
	Passed   int      `json:"passed"`
	Failed   int      `json:"failed"`
	Skipped  int      `json:"skipped"`
	Counted  bool     `json:"counted"` // false when Passed and Skipped are incomplete

	Failures   []Test     `json:"failures"`
	Errors     []RunError `json:"errors"`
	Coverage   *Coverage  `json:"coverage"`
	DurationMs *int64     `json:"durationMs"`
	ExitCode   *int       `json:"exitCode"` // null for a log

	// Tests holds every test that the output names, whatever its status.
	Tests []Test `json:"-"`
}

// Summary describes the run for people, as in "4 passed, 1 failed".
func (r *TestRun) Summary() string {
	var parts []string
	if r.Counted {
		parts = append(parts, fmt.Sprintf("%d passed", r.Passed))
	} else if r.Green {
		parts = append(parts, "passed, with no counts")
	}
	if r.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", r.Failed))
	}
	if r.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", r.Skipped))
	}
	if len(r.Errors) > 0 {
		parts = append(parts, "the run is broken")
	}
	return strings.Join(parts, ", ")
}

// Test is one test's outcome.
type Test struct {
	Suite   string  `json:"suite"` // the package, file or class; may be empty
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	File    *string `json:"file"`
	Line    *int    `json:"line"`
	Message *string `json:"message"`
}

// Status is a test's outcome.
type Status string

// A test that never finished has failed.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// RunError is a fault of a run itself, not of one test.
type RunError struct {
	Kind    string `json:"kind"` // one of the Run constants
	Message string `json:"message"`
}

// The kinds of [RunError].
const (
	RunBuild         = "build"          // code or tests did not compile, load or collect
	RunCrash         = "crash"          // the runner, a worker or a hook died, or did not start
	RunCutOff        = "cut_off"        // the run stopped early
	RunCoverage      = "coverage"       // the runner's own threshold was missed
	RunNoTests       = "no_tests"       // no test ran
	RunUnknownFormat = "unknown_format" // no adapter knows the output
	RunTimeout       = "timeout"        // the command was ended at its timeout
	RunExitCode      = "exit_code"      // a non-zero exit that no failed test explains
	RunStaleResults  = "stale_results"  // the run did not write its results file
	RunOutputLimit   = "output_limit"   // the command printed more than the input limit
)

// Coverage holds percentages from 0 to 100.
type Coverage struct {
	Lines    *float64 `json:"lines"`
	Branches *float64 `json:"branches"`
}
