// Package junit reads JUnit XML.
package junit

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the testcase elements, and checks the suites' own totals against them.
var Plugin = &sdk.Adapter{
	Name:  "junit",
	Doc:   "JUnit XML from any runner",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	read := func(run *runlog.Run, root *runlog.Element) { run.Duration = (&reader{Run: run}).suite(root) }
	return runlog.XMLReports(output.Text, "JUnit", read, "testsuites", "testsuite")
}

type reader struct {
	*runlog.Run
	cases, red int // so far; red counts whatever a suite's totals may take for a failure
}

// suite returns the time that it took.
func (r *reader) suite(suite *runlog.Element) time.Duration {
	cases, red := r.cases, r.red
	inner := r.children(suite, suite)
	name, tests, failures := cmp.Or(runlog.Title(suite.Attr("name")), "the report"), suite.Int("tests"), suite.Int("failures")+suite.Int("errors")
	for _, comment := range suite.Comments { // node:test's totals
		if word, n, _ := strings.Cut(comment, " "); suite.Name == "testsuites" && (word == "fail" || word == "cancelled") {
			failures += runlog.Int(n)
		}
	}
	switch listed := r.cases - cases; {
	case !suite.IsClosed:
	case failures > 0 && r.red == red:
		r.red++
		r.Fault(sdk.Crash, fmt.Sprintf("%s declares %d failures or errors, but none of its test cases has one", name, failures))
	case name != "pytest" || listed == 0: // pytest counts subtests too
		r.CheckTotals(name, false, tests, listed)
	}
	own, _ := runlog.Duration(strings.ReplaceAll(suite.Attr("time"), ",", "") + "s")
	return cmp.Or(own, inner)
}

// children reads what an element of a suite holds, and returns the time of the suites in it.
func (r *reader) children(element, suite *runlog.Element) (elapsed time.Duration) {
	for _, child := range element.Children {
		switch child.Name {
		case "testsuite", "testsuites":
			elapsed += r.suite(child)
		case "testcase":
			if child.IsClosed {
				r.testCase(child, suite)
			}
		case "failure", "error":
			if r.red++; !isRisky(child) {
				r.Fault(sdk.Crash, suite.Attr("name")+" failed outside its tests:", child.Attr("message"), runlog.Head(string(child.Content), 10))
			}
		default:
			elapsed += r.children(child, suite)
		}
	}
	return elapsed
}

// isRisky spots a test with no assertion, which PHPUnit 9 counts among a report's errors, and passes.
func isRisky(problem *runlog.Element) bool {
	return problem.Name == "error" && strings.Contains(problem.Attr("type"), `PHPUnit\Framework\Risky`)
}
