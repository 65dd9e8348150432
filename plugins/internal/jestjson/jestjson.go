// Package jestjson reads jest's JSON report, which vitest writes too.
package jestjson

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Runner is who wrote a report.
type Runner string

// Only jest counts the suites that failed to run, which tells the two apart.
const (
	Jest   Runner = "jest"
	Vitest Runner = "vitest"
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

// Parse adds up the runner's reports in the text, or returns nil.
func Parse(text string, runner Runner) (*sdk.Run, error) {
	objects, err := runlog.Objects(text, `"numFailedTestSuites"`)
	if err != nil {
		return nil, err
	}
	var all runlog.Run
	for _, object := range objects {
		byJest := strings.Contains(object, `"numRuntimeErrorTestSuites"`)
		if byJest != (runner == Jest) {
			continue
		}
		all.Finished = true
		var r report
		if err := json.NewDecoder(strings.NewReader(object)).Decode(&r); err != nil {
			all.Fault(sdk.CutOff, fmt.Sprintf("%s's JSON report is cut off or malformed: %v", runner, err))
			continue
		}
		all.Add(r.run(runner))
	}
	if !all.Finished {
		return nil, nil
	}
	return all.Done(), nil
}

func (r *report) run(runner Runner) *sdk.Run {
	var run runlog.Run
	for _, f := range r.TestResults {
		f.read(&run, runner)
		if r.StartTime > 0 {
			run.Duration = max(run.Duration, time.Duration((f.EndTime-r.StartTime)*float64(time.Millisecond)))
		}
	}
	if len(r.TestResults) == 0 {
		run.Passed, run.Skipped = int(r.NumPassedTests), int(r.NumPendingTests)+int(r.NumTodoTests)
	}
	run.Failed = max(run.Failed, int(r.NumFailedTests))
	run.Cover(percentages(r.CoverageMap))
	switch ran := run.Passed + run.Failed + run.Skipped; {
	case r.RunExecError != nil:
		run.Fault(sdk.Crash, string(runner)+" failed:", r.RunExecError.Message)
	case r.WasInterrupted:
		run.Fault(sdk.CutOff, string(runner)+" was interrupted")
	case ran < int(r.NumTotalTests):
		run.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", ran, r.NumTotalTests))
	case run.Red() || ran == 0:
	case r.NumFailedTestSuites > 0 || r.NumRuntimeErrorTestSuites > 0:
		run.Fault(sdk.Crash, "a suite failed outside its tests")
	case !r.Success && len(r.CoverageMap) > 0:
		run.Fault(sdk.CoverageError, string(runner)+" reports no success though no test failed: check its coverage threshold")
	case !r.Success:
		run.Fault(sdk.Crash, string(runner)+" reports no success though no test failed")
	}
	return run.Done()
}

func (f *file) read(run *runlog.Run, runner Runner) {
	failed, unfinished := false, false
	for _, result := range f.AssertionResults {
		test := sdk.Test{Suite: f.Name, Name: strings.TrimSpace(cmp.Or(result.FullName, result.Title)), File: f.Name, Line: max(0, result.Location.Line)}
		switch result.Status {
		case "passed":
			test.Status = sdk.Passed
		case "pending", "skipped", "todo", "disabled":
			// To jest "pending" is skipped; to vitest it is not yet run, as when a worker dies.
			test.Status, unfinished = sdk.Skipped, unfinished || runner == Vitest && result.Status == "pending"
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
