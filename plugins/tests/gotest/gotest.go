// Package gotest reads the output of "go test" and gotestsum.
package gotest

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names a test by its package's import path and its full name, and
// counts subtests as well as their parents.
var Plugin = &sdk.Adapter{
	Name:  "gotest",
	Doc:   "go test: plain, -v and -json; gotestsum",
	Parse: parse,
}

// tally adds up the packages of a log.
type tally struct {
	runlog.Run
	seen      bool
	cut       bool
	leaves    int             // passed tests that have no subtests
	reported  map[string]bool // the packages that events have closed, and whether they passed
	compilers map[string]*lines
	compiling *lines // the latest of those
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	text := output.Text
	t := &tally{reported: map[string]bool{}, compilers: map[string]*lines{}}
	if !runlog.Has(text, `"Action"`, "=== RUN", "--- FAIL: ", "--- PASS: ", " failed]", "[no test", "of statements", "\nok ", "\nok\t", "\nFAIL\t", "\nFAIL  ", "\nDONE ") || runlog.IsReport(text) {
		return nil, nil
	}
	if runlog.Has(text, `"Action"`) {
		t.readEvents(text)
	}
	t.readText(text)
	t.unclaimedErrors()
	if t.leaves == 0 && !t.Red() { // parents pass when all their subtests skip
		t.Passed = 0
	}
	t.Finished = !t.cut
	for line := range runlog.LinesWith(text, "(statements)") { // from "go tool cover -func"
		if _, total, _ := strings.Cut(line, "(statements)"); strings.HasPrefix(line, "total:") {
			t.Coverage.Lines = runlog.Percent(total)
		}
	}
	summary := readSummary(text)
	switch {
	case !t.seen:
		return summary, nil
	case summary == nil:
	case t.Uncounted && summary.Failed >= t.Failed: // gotestsum has the counts that quiet output lacks
		summary.Errors = append(t.Errors, summary.Errors...)
		summary.Coverage = t.Coverage
		return summary, nil
	case !t.Red() && (summary.Failed > 0 || len(summary.Errors) > 0):
		t.Add(summary)
	}
	return t.Done(), nil
}
