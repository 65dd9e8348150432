// Package jestjson reads jest's JSON report, which vitest writes too.
package jestjson

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

type report struct {
	Success, WasInterrupted                                                      bool
	NumTotalTests, NumPassedTests, NumFailedTests, NumPendingTests, NumTodoTests uint32
	NumFailedTestSuites, NumRuntimeErrorTestSuites                               uint32
	StartTime                                                                    float64
	RunExecError                                                                 *struct{ Message string }
	TestResults                                                                  []file
	CoverageMap                                                                  map[string]coverage
}

type file struct {
	Name, Status, Message string
	EndTime               float64
	AssertionResults      []struct {
		FullName, Title, Status string
		FailureMessages         []string
		Location                struct{ Line int }
	}
}

// Parse adds up the reports of "jest" or of "vitest", or returns nil. Only jest counts the suites that failed to run.
func Parse(text string, runner string) (*sdk.Run, error) {
	isOwn := func(object string) bool {
		return strings.Contains(object, `"numRuntimeErrorTestSuites"`) == (runner == "jest")
	}
	return runlog.JSONReports(text, runner+"'s JSON report", `"numFailedTestSuites"`, isOwn, func(r *report, run *runlog.Run) { r.read(run, runner) })
}

func (r *report) read(run *runlog.Run, runner string) {
	for _, f := range r.TestResults {
		f.read(run, runner)
		if r.StartTime > 0 {
			run.Duration = max(run.Duration, time.Duration((f.EndTime-r.StartTime)*float64(time.Millisecond)))
		}
	}
	if len(r.TestResults) == 0 {
		run.Passed, run.Skipped = int(r.NumPassedTests), int(r.NumPendingTests)+int(r.NumTodoTests)
	}
	run.Failed = max(run.Failed, int(r.NumFailedTests))
	run.Cover(percentages(r.CoverageMap))
	switch ran := run.Ran(); {
	case r.RunExecError != nil:
		run.Fault(sdk.Crash, runner+" failed:", r.RunExecError.Message)
	case r.WasInterrupted:
		run.Fault(sdk.CutOff, runner+" was interrupted")
	case ran < int(r.NumTotalTests):
		run.Expect(ran, int(r.NumTotalTests))
	case run.Red() || ran == 0:
	case r.NumFailedTestSuites > 0 || r.NumRuntimeErrorTestSuites > 0:
		run.Fault(sdk.Crash, "a suite failed outside its tests")
	case !r.Success && len(r.CoverageMap) > 0:
		run.Fault(sdk.CoverageError, runner+" reports no success though no test failed: check its coverage threshold")
	case !r.Success:
		run.Fault(sdk.Crash, runner+" reports no success though no test failed")
	}
}

func (f *file) read(run *runlog.Run, runner string) {
	failed, unfinished := false, false
	for _, result := range f.AssertionResults {
		test := sdk.Test{Suite: f.Name, Name: strings.TrimSpace(cmp.Or(result.FullName, result.Title)), File: f.Name, Line: max(0, result.Location.Line)}
		switch result.Status {
		case "passed":
			test.Status = sdk.Passed
		case "pending", "skipped", "todo", "disabled":
			// To jest "pending" is skipped; to vitest it is not yet run, as when a worker dies.
			test.Status, unfinished = sdk.Skipped, unfinished || runner == "vitest" && result.Status == "pending"
		default:
			failed = true
			runlog.Explain(&test, strings.Join(result.FailureMessages, "\n"))
		}
		run.Count(test)
	}
	if unfinished {
		run.Fault(sdk.CutOff, f.Name+" has tests that never finished")
	}
	_, why, notRun := strings.Cut(f.Message, "Test suite failed to run")
	if notRun || f.Status == "failed" && !failed {
		SuiteFault(run, f.Name, cmp.Or(why, f.Message), len(f.AssertionResults) > 0)
	}
}

// SuiteFault records a file that failed outside its tests, some of which may have loaded.
func SuiteFault(run *runlog.Run, name, why string, loaded bool) {
	// A syntax error comes after a page of general advice.
	if _, details, ok := strings.Cut(why, "Details:\n"); ok && strings.Contains(why, "Jest encountered an unexpected token") {
		why = details
	}
	kind := sdk.BuildError
	if loaded || runlog.Has(why, "jest worker process", "Jest worker", "child process exceptions") {
		kind = sdk.Crash
	}
	test := sdk.Test{Suite: name}
	runlog.Explain(&test, why)
	if test.Line > 0 {
		test.Message += fmt.Sprintf("\nat %s:%d", test.File, test.Line)
	}
	run.Fault(kind, name+" failed outside its tests", test.Message)
}

// coverage is one file's hit counts, in Istanbul's layout.
type coverage struct {
	StatementMap map[string]struct{ Start struct{ Line int } }
	S            map[string]float64
	B            map[string][]float64
}

// percentages gives the figures of Istanbul's own table: a line is covered when
// any statement that starts on it ran.
func percentages(files map[string]coverage) (lines, branches *float64) {
	var lineHits, branchHits []float64
	for _, f := range files {
		hits := map[int]float64{}
		for id, statement := range f.StatementMap {
			hits[statement.Start.Line] = max(hits[statement.Start.Line], f.S[id])
		}
		lineHits = slices.AppendSeq(lineHits, maps.Values(hits))
		for _, arms := range f.B {
			branchHits = append(branchHits, arms...)
		}
	}
	return percent(lineHits), percent(branchHits)
}

func percent(hits []float64) *float64 {
	total := len(hits)
	if total == 0 {
		return nil
	}
	return new(float64(len(slices.DeleteFunc(hits, func(n float64) bool { return n <= 0 }))*10000/total) / 100)
}
