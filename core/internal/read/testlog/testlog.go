// Package testlog prepares a test log for the adapters, and makes one result of
// what they read in it. It does no I/O.
package testlog

import (
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Merge adds up the runs that adapters read in the text, in the order of
// adapters, and decides whether they are green.
func Merge(text string, adapters []string, runs map[string]*sdk.Run) *result.TestRun {
	merged := &result.TestRun{Adapters: []string{}, Failures: []result.Test{}, Errors: []result.RunError{}, Counted: true}
	var counted []*sdk.Run
	var elapsed time.Duration
	for _, name := range adapters {
		run := runs[name]
		if run == nil || slices.Contains(merged.Adapters, name) {
			continue
		}
		merged.Adapters = append(merged.Adapters, name)
		addFaults(merged, name, run)
		addCoverage(merged, run.Coverage)
		if slices.ContainsFunc(counted, func(other *sdk.Run) bool { return sameRun(run, other) }) {
			continue
		}
		counted = append(counted, run)
		merged.Passed += max(0, run.Passed)
		merged.Skipped += max(0, run.Skipped)
		merged.Failed += max(run.Failed, addTests(merged, run.Tests))
		merged.Counted = merged.Counted && !run.Uncounted
		elapsed += max(0, run.Duration)
	}
	if elapsed > 0 {
		merged.DurationMs = new(elapsed.Round(time.Millisecond).Milliseconds())
	}
	switch {
	case len(merged.Adapters) == 0:
		fault(merged, result.RunUnknownFormat, unknown(text))
	case len(merged.Errors) > 0:
	case merged.Counted && merged.Passed+merged.Failed == 0 && merged.Skipped > 0:
		fault(merged, result.RunNoTests, "every test was skipped")
	case merged.Counted && merged.Passed+merged.Failed == 0:
		fault(merged, result.RunNoTests, "no test ran")
	default:
		if line := commandFailure(text, merged.Failed > 0); line != "" {
			fault(merged, result.RunExitCode, "a command in the log failed: "+line)
		}
	}
	Settle(merged)
	return merged
}

// Settle sets Green and PassRate from the counts and errors. Call it again after changing those.
func Settle(run *result.TestRun) {
	run.Green = len(run.Errors) == 0 && run.Failed == 0 && (run.Passed > 0 || !run.Counted)
	switch {
	case run.Green:
		run.PassRate = 1
	case len(run.Errors) > 0 || !run.Counted || run.Passed == 0:
		run.PassRate = 0
	default:
		run.PassRate = float64(run.Passed) / float64(run.Passed+run.Failed)
	}
}

// sameRun reports whether two adapters read one run, as when a log holds a
// runner's text and its JUnit file. The counts must agree, and so must the
// first test's name where both name their tests.
func sameRun(a, b *sdk.Run) bool {
	countsAgree := a.Passed == b.Passed && a.Failed == b.Failed && a.Skipped == b.Skipped
	if !countsAgree || a.Uncounted || b.Uncounted {
		return false
	}
	if len(a.Tests) > len(b.Tests) {
		a, b = b, a
	}
	if len(a.Tests) == 0 {
		return len(b.Tests) > 0 && a.Duration.Round(time.Second) == b.Duration.Round(time.Second)
	}
	name := a.Tests[0].Name
	name = name[strings.LastIndexAny(name, " :")+1:]
	return slices.ContainsFunc(b.Tests, func(t sdk.Test) bool { return strings.HasSuffix(t.Name, name) })
}

func addFaults(merged *result.TestRun, adapter string, run *sdk.Run) {
	explained := false
	for _, e := range run.Errors {
		fault(merged, string(e.Kind), e.Message)
		explained = explained || e.Kind != sdk.CoverageError
	}
	if !run.Finished && !explained {
		fault(merged, result.RunCutOff, "the "+adapter+" output ends before its summary")
	}
	if min(run.Passed, run.Failed, run.Skipped) < 0 {
		fault(merged, result.RunCrash, "the "+adapter+" adapter gave a negative count")
	}
}

func fault(run *result.TestRun, kind, message string) {
	const limit = 100
	if e := (result.RunError{Kind: kind, Message: tidyMessage(message)}); len(run.Errors) < limit && !slices.Contains(run.Errors, e) {
		run.Errors = append(run.Errors, e)
	}
}

// addCoverage keeps the lowest figures: percentages cannot be added up.
func addCoverage(run *result.TestRun, coverage sdk.Coverage) {
	if coverage.Lines == nil && coverage.Branches == nil {
		return
	}
	if run.Coverage == nil {
		run.Coverage = new(result.Coverage)
	}
	lower := func(kept **float64, value *float64) {
		if value != nil && (*kept == nil || *value < **kept) {
			*kept = value
		}
	}
	lower(&run.Coverage.Lines, coverage.Lines)
	lower(&run.Coverage.Branches, coverage.Branches)
}

// addTests returns how many of the tests failed.
func addTests(run *result.TestRun, tests []sdk.Test) (failed int) {
	run.Tests = slices.Grow(run.Tests, len(tests))
	for _, t := range tests {
		test := result.Test{Suite: t.Suite, Name: t.Name, Status: result.Failed}
		if t.File != "" {
			test.File = new(t.File)
		}
		if t.Line > 0 {
			test.Line = new(t.Line)
		}
		if message := tidyMessage(t.Message); message != "" {
			test.Message = new(message)
		}
		switch t.Status {
		case sdk.Passed:
			test.Status = result.Passed
		case sdk.Skipped:
			test.Status = result.Skipped
		default:
			failed++
			run.Failures = append(run.Failures, test)
		}
		run.Tests = append(run.Tests, test)
	}
	return failed
}
