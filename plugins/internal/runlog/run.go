// Package runlog holds what the test-runner adapters share: adding up a run,
// and scanning a large log quickly.
package runlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// MaxPassed is how many passed tests a run lists. Later ones are only counted,
// which bounds the memory and the reply for a huge log.
const MaxPassed = 100_000

const maxErrors = 100

// Run builds an [sdk.Run].
type Run struct {
	sdk.Run
	passes, failures int // in Tests
	progress         progress
}

// List names a test without counting it, for runners whose summary has the counts.
func (r *Run) List(test sdk.Test) {
	switch test.Status {
	case sdk.Passed:
		if r.passes == MaxPassed {
			return
		}
		r.passes++
	case sdk.Failed:
		r.failures++
	}
	r.Tests = append(r.Tests, test)
}

// Full says that no more passed tests will be listed.
func (r *Run) Full() bool { return r.passes == MaxPassed }

// Count lists and counts a test.
func (r *Run) Count(test sdk.Test) {
	r.List(test)
	switch test.Status {
	case sdk.Passed:
		r.Passed++
	case sdk.Skipped:
		r.Skipped++
	default:
		r.Failed++
	}
}

// Fault records what is wrong with the run itself. The parts that are not empty become its lines.
func (r *Run) Fault(kind sdk.RunErrorKind, parts ...string) {
	if len(r.Errors) < maxErrors {
		message := strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), "\n")
		r.Errors = append(r.Errors, sdk.RunError{Kind: kind, Message: message})
	}
}

// Red says that a failure or a fault has been recorded.
func (r *Run) Red() bool { return r.Failed > 0 || r.failures > 0 || len(r.Errors) > 0 }

// Ran returns how many tests have been counted.
func (r *Run) Ran() int { return r.Passed + r.Failed + r.Skipped }

// Took adds a time such as "0.5s", if it is one.
func (r *Run) Took(elapsed string) {
	d, _ := Duration(strings.TrimSpace(elapsed))
	r.Duration += d
}

// Cover records coverage. Percentages cannot be added up, so the lowest stands.
func (r *Run) Cover(lines, branches *float64) {
	r.Coverage.Lines = lowest(r.Coverage.Lines, lines)
	r.Coverage.Branches = lowest(r.Coverage.Branches, branches)
}

func lowest(a, b *float64) *float64 {
	if a == nil || (b != nil && *b < *a) {
		return b
	}
	return a
}

// Add adds another run's counts, tests and faults. It leaves Finished alone.
func (r *Run) Add(other *sdk.Run) {
	r.Passed += other.Passed
	r.Failed += other.Failed
	r.Skipped += other.Skipped
	r.Duration += other.Duration
	r.Uncounted = r.Uncounted || other.Uncounted
	r.Cover(other.Coverage.Lines, other.Coverage.Branches)
	r.Tests = slices.Grow(r.Tests, len(other.Tests))
	for _, test := range other.Tests {
		r.List(test)
	}
	for _, fault := range other.Errors {
		r.Fault(fault.Kind, fault.Message)
	}
}

// Done returns the run. A failure that was named stands, whatever a summary said.
func (r *Run) Done() *sdk.Run {
	r.Failed = max(r.Failed, r.failures)
	return &r.Run
}

// Both joins what one runner wrote in its machine format and as text; either may
// be nil. When the counts agree they are one run, and it is counted once.
func Both(machine, text *sdk.Run) *sdk.Run {
	if machine == nil || text == nil {
		return cmp.Or(machine, text)
	}
	var run Run
	run.Add(machine)
	run.Finished = machine.Finished && text.Finished
	if machine.Passed != text.Passed || machine.Failed != text.Failed || machine.Skipped != text.Skipped {
		run.Add(text)
		return run.Done()
	}
	run.Cover(text.Coverage.Lines, text.Coverage.Branches)
	run.Duration = max(machine.Duration, text.Duration)
	for _, fault := range text.Errors {
		if !slices.ContainsFunc(machine.Errors, func(e sdk.RunError) bool { return e.Kind == fault.Kind }) {
			run.Fault(fault.Kind, fault.Message)
		}
	}
	return run.Done()
}
