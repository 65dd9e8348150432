package sdk

import (
	"context"
	"time"
)

// Adapter reads a test runner's output. The host runs the command.
type Adapter struct {
	Name string // lower case letters, digits, "-" and "_"
	Doc  string // one line, shown by "verdict plugin list"

	// Parse returns nil when the output is not this runner's. A log may hold
	// several runs, and other tools' lines: Parse adds up those that it knows.
	Parse func(context.Context, *Output) (*Run, error)
}

// Info implements [Plugin].
func (a *Adapter) Info() Info { return Info{Kind: Tests, Name: a.Name, Doc: a.Doc} }
func (a *Adapter) plugin()    {}

// Output is a log or a results file.
type Output struct {
	Text string // UTF-8 with "\n" line ends, free of colour codes and CI timestamps
}

// Run is what an adapter read. The host decides whether it is green.
type Run struct {
	// Finished says that the runner's closing summary was seen. Without it the
	// run counts as cut off, so the zero Run is never green.
	Finished bool

	Passed, Failed, Skipped int

	// Uncounted says that tests passed which the output does not count, as in
	// "go test" without -v.
	Uncounted bool

	Tests    []Test     // every test that the output names, whatever its status
	Errors   []RunError // what is wrong with the run itself
	Coverage Coverage
	Duration time.Duration
}

// Test is one test's outcome. Suite and Name together identify it from one run
// to the next, so neither may hold a timing or a position.
type Test struct {
	Suite   string // the package, file or class
	Name    string
	Status  Status
	File    string // where it failed, or else where it is defined; empty if unknown
	Line    int
	Message string // why it failed
}

// Status is a test's outcome. The zero value is Failed.
type Status int

// A test that never finished has failed; a todo or an expected failure is skipped.
const (
	Failed Status = iota
	Passed
	Skipped
)

// RunError is a fault of the run, not of one test. Any of them fails the gate.
type RunError struct {
	Kind    RunErrorKind
	Message string
}

// RunErrorKind classifies a [RunError].
type RunErrorKind string

// The host itself reports runs in which no test ran, and unknown formats.
const (
	BuildError    RunErrorKind = "build"    // code or tests did not compile, load or collect
	Crash         RunErrorKind = "crash"    // the runner, a worker or a hook died
	CutOff        RunErrorKind = "cut_off"  // the run stopped before all tests had a result
	CoverageError RunErrorKind = "coverage" // the runner's own coverage threshold was missed
)

// Coverage holds percentages from 0 to 100. Nil means not reported.
type Coverage struct {
	Lines, Branches *float64
}
