// Package nunit reads the XML reports of NUnit 2, 3 and 4.
package nunit

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the test cases. An inconclusive one is skipped.
var Plugin = &sdk.Adapter{
	Name: "nunit",
	Doc:  "NUnit's XML, versions 2 to 4",
	Parse: func(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
		return runlog.Reports(output.Text, "NUnit", read, "test-run", "test-results", "test-suite")
	},
}

type reader struct{ runlog.Run }

func read(root *runlog.Element) *sdk.Run {
	var r reader
	r.suite(root, "")
	seconds := cmp.Or(root.Attr("duration"), root.Child("test-suite").Attr("time"))
	r.Duration, _ = runlog.Duration(strings.ReplaceAll(seconds, ",", ".") + "s")
	listed := r.Passed + r.Failed + r.Skipped
	// Only from version 3 on does the root have a result, and totals that are the cases' own.
	switch {
	case root.Attr("label") == "Cancelled":
		r.Fault(sdk.CutOff, "the run was cancelled")
	case r.Red() || root.Name == "test-results":
	case root.Int("failed") > 0 || strings.HasPrefix(root.Attr("result"), "Failed"):
		r.Fault(sdk.Crash, "the report declares a failure, but none of its test cases has one")
	case root.Int("total") > listed:
		r.Fault(sdk.CutOff, fmt.Sprintf("the report declares %d tests, but lists %d", root.Int("total"), listed))
	}
	return r.Done()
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
	}
	// A suite also has a failure when only its tests failed.
	explained := r.Failed+len(r.Errors) > faults && suite.Attr("site") != "TearDown"
	if failure := suite.Child("failure"); failure != nil && !explained {
		r.Fault(sdk.Crash, suite.Attr("name")+" failed outside its tests:", runlog.Head(failure.Child("message").Text(), 10))
	}
}

func (r *reader) testCase(c *runlog.Element, class string) {
	name := cmp.Or(c.Attr("fullname"), c.Attr("name"))
	if class == "" {
		method, _, _ := strings.Cut(name, "(")
		class = method[:max(0, strings.LastIndexByte(method, '.'))]
	}
	failure := c.Child("failure")
	message := cmp.Or(failure.Child("message").Text(), c.Child("reason").Child("message").Text())
	r.Count(runlog.DotnetTest(class, name, statusOf(c), message, failure.Child("stack-trace").Text()))
}

func statusOf(c *runlog.Element) sdk.Status {
	switch c.Attr("result") {
	case "Passed", "Success", "Warning":
		return sdk.Passed
	case "Skipped", "Ignored", "Inconclusive", "Explicit":
		return sdk.Skipped
	case "": // before version 2.5
		if strings.EqualFold(c.Attr("executed"), "false") {
			return sdk.Skipped
		}
		if strings.EqualFold(c.Attr("success"), "true") {
			return sdk.Passed
		}
	}
	return sdk.Failed
}
