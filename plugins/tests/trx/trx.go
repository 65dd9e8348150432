// Package trx reads Visual Studio's test results.
package trx

import (
	"context"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the results, and checks the run's own summary against them.
var Plugin = &sdk.Adapter{
	Name: "trx",
	Doc:  "TRX files, from dotnet test --logger trx",
	Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
		return runlog.XMLReports(output.Text, "TRX", read, "TestRun")
	},
}

type reader struct {
	*runlog.Run
	classes map[string]string // by test id
	results int               // with those that only group others
	unsound *sdk.RunError     // from the first result that is no failure, and yet rules out a green run
}

func read(run *runlog.Run, root *runlog.Element) {
	r := reader{Run: run, classes: map[string]string{}}
	for test := range root.Child("TestDefinitions").All("") {
		// MSTest adds the assembly after a comma.
		r.classes[test.Attr("id")], _, _ = strings.Cut(test.Child("TestMethod").Attr("className"), ", ")
	}
	for result := range root.Child("Results").All("") {
		r.result(result)
	}
	r.checkSummary(root.Child("ResultSummary"))
	start, startErr := time.Parse(time.RFC3339, root.Child("Times").Attr("start"))
	finish, finishErr := time.Parse(time.RFC3339, root.Child("Times").Attr("finish"))
	if startErr == nil && finishErr == nil {
		r.Duration = max(0, finish.Sub(start))
	}
}

// result counts a test's rows in its place, unless it failed and none of them did.
func (r *reader) result(result *runlog.Element) {
	r.results++
	status, failed, hasRows := statuses[result.Attr("outcome")], r.Failed, false
	for row := range result.Child("InnerResults").All("") {
		r.result(row)
		hasRows = true
	}
	if hasRows && (status != sdk.Failed || r.Failed > failed) {
		return
	}
	problem := result.Child("Output", "ErrorInfo")
	if fault, ok := unsoundOutcomes[result.Attr("outcome")]; ok && r.unsound == nil {
		fault.Message = result.Attr("testName") + fault.Message + "\n" + runlog.Head(problem.Child("Message").Text(), 10)
		r.unsound = &fault
	}
	r.Count(runlog.DotnetTest(r.classes[result.Attr("testId")], result.Attr("testName"), status,
		problem.Child("Message").Text(), problem.Child("StackTrace").Text()))
}

var unsoundOutcomes = map[string]sdk.RunError{
	"NotRunnable":         {Kind: sdk.BuildError, Message: " could not be run"},
	"Pending":             {Kind: sdk.CutOff, Message: " was still waiting to run"},
	"PassedButRunAborted": {Kind: sdk.Crash, Message: " passed, but the run was aborted"},
}

var statuses = map[string]sdk.Status{
	"Passed": sdk.Passed, "Completed": sdk.Passed, "Warning": sdk.Passed, "PassedButRunAborted": sdk.Passed,
	"NotExecuted": sdk.Skipped, "Inconclusive": sdk.Skipped, "NotRunnable": sdk.Skipped, "Pending": sdk.Skipped,
}

func (r *reader) checkSummary(summary *runlog.Element) {
	var errors []string
	for info := range summary.Child("RunInfos").All("RunInfo") {
		if info.Attr("outcome") == "Error" {
			errors = append(errors, info.Child("Text").Text())
		}
	}
	why := runlog.Head(strings.Join(errors, "\n"), 10)
	outcome, counters := summary.Attr("outcome"), summary.Child("Counters")
	_, isUnsound := unsoundOutcomes[outcome]
	declaresFailure := isUnsound || outcome != "" && statuses[outcome] == sdk.Failed
	for _, counter := range [...]string{"failed", "error", "timeout", "aborted", "disconnected"} {
		declaresFailure = declaresFailure || counters.Int(counter) > 0
	}
	switch {
	case strings.Contains(outcome, "Aborted") || strings.Contains(strings.Join(errors, "\n"), "test run was aborted"):
		r.Fault(sdk.Crash, "the test run was aborted", why)
	case r.unsound != nil && r.Failed == 0:
		r.Fault(r.unsound.Kind, r.unsound.Message)
	case declaresFailure && r.Failed == 0:
		r.Fault(sdk.Crash, "the run failed outside its tests", why)
	}
	r.CheckTotals("the report", false, counters.Int("executed"), r.results)
}
