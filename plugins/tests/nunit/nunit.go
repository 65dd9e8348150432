// Package nunit reads the XML reports of NUnit 2, 3 and 4.
package nunit

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the test cases. An inconclusive one is skipped.
var Plugin = &sdk.Adapter{
	Name: "nunit",
	Doc:  "NUnit's XML, versions 2 to 4",
	Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
		return runlog.XMLReports(output.Text, "NUnit", read, "test-run", "test-results", "test-suite")
	},
}

type reader struct {
	*runlog.Run
	invalid string // the first test or fixture that could not be run, and why
}

func read(run *runlog.Run, root *runlog.Element) {
	r := reader{Run: run}
	r.suite(root, "")
	r.Took(strings.ReplaceAll(cmp.Or(root.Attr("duration"), root.Child("test-suite").Attr("time")), ",", ".") + "s")
	// Only from version 3 on does the root have a result, and totals that are the cases' own.
	total := root.Int("total")
	if root.Name == "test-results" {
		total = 0
	}
	switch {
	case root.Attr("label") == "Cancelled":
		r.Fault(sdk.CutOff, "the run was cancelled")
	case r.Red():
	case r.invalid != "":
		r.Fault(sdk.BuildError, r.invalid)
	default:
		r.CheckTotals("the report", root.Int("failed") > 0 || hasFailed(root) || hasFailed(root.Child("test-suite")), total, r.Ran())
	}
}

func hasFailed(suite *runlog.Element) bool {
	return scan.Starts(suite.Attr("result"), "Fail", "Error", "Cancelled")
}

// noteInvalid remembers a test that NUnit could not run. It is counted as not run, but nobody chose to skip it.
func (r *reader) noteInvalid(e *runlog.Element) {
	if r.invalid == "" && (e.Attr("result") == "NotRunnable" || e.Attr("label") == "Invalid") {
		r.invalid = e.Attr("name") + " could not be run: " + runlog.Head(e.Child("reason", "message").Text(), 10)
	}
}

func (r *reader) suite(suite *runlog.Element, class string) {
	if strings.HasSuffix(suite.Attr("type"), "Fixture") {
		class = cmp.Or(suite.Attr("fullname"), class)
	}
	faults := r.Failed + len(r.Errors)
	for _, child := range suite.Children {
		switch child.Name {
		case "test-case":
			r.testCase(child, class)
		case "test-suite", "results":
			r.suite(child, class)
		}
		r.noteInvalid(child)
	}
	// A suite also has a failure when only its tests failed.
	explained := r.Failed+len(r.Errors) > faults && suite.Attr("site") != "TearDown"
	if failure := suite.Child("failure"); failure != nil && !explained {
		r.Fault(sdk.Crash, suite.Attr("name")+" failed outside its tests:", runlog.Head(failure.Child("message").Text(), 10))
	}
}

func (r *reader) testCase(c *runlog.Element, class string) {
	name := cmp.Or(c.Attr("fullname"), c.Attr("name"))
	message := cmp.Or(c.Child("failure", "message").Text(), c.Child("reason", "message").Text())
	r.Count(runlog.DotnetTest(cmp.Or(class, runlog.ClassOf(name)), name, statusOf(c), message, c.Child("failure", "stack-trace").Text()))
}

func statusOf(c *runlog.Element) sdk.Status {
	switch c.Attr("result") {
	case "Passed", "Success", "Warning":
		return sdk.Passed
	case "Skipped", "Ignored", "Inconclusive", "Explicit", "NotRunnable":
		return sdk.Skipped
	case "": // before version 2.5
		switch executed, success := strings.ToLower(c.Attr("executed")), strings.ToLower(c.Attr("success")); {
		case executed == "false":
			return sdk.Skipped
		case success == "true", executed == "true" && success == "" && c.Child("failure") == nil:
			return sdk.Passed
		}
	}
	return sdk.Failed
}
