// Package ctrf reads the Common Test Report Format.
package ctrf

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts the tests, and checks the summary against them.
var Plugin = &sdk.Adapter{
	Name:  "ctrf",
	Doc:   "CTRF JSON from any runner",
	Parse: parse,
}

type report struct {
	Results struct {
		Summary *struct {
			Tests, Failed int
			Start, Stop   float64 // in milliseconds
		}
		Tests []test
	}
}

type test struct {
	Name, Status, FilePath, Message, Trace string
	Suite                                  any // a name, or a list of them from the outside in
	Line                                   int
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	return runlog.JSONReports(output.Text, "the CTRF report", `"tool"`, isReport, (*report).read)
}

// isReport also knows JSON that will not decode. Early reports do not name their format.
func isReport(object string) bool {
	_, results, _ := strings.Cut(object, `"results"`)
	return strings.HasPrefix(strings.TrimLeft(results, ": \t\n"), "{") && runlog.Has(object, `"CTRF"`, `"summary"`)
}

func (r *report) read(run *runlog.Run) {
	for _, t := range r.Results.Tests {
		run.Count(t.test())
	}
	summary := r.Results.Summary
	if summary == nil {
		run.Fault(sdk.CutOff, "the CTRF report has no summary")
		return
	}
	run.CheckTotals("the report", summary.Failed > 0, summary.Tests, run.Ran())
	if summary.Start > 0 && summary.Stop > summary.Start {
		run.Duration = time.Duration(summary.Stop-summary.Start) * time.Millisecond
	}
}

// statuses leaves out "other", which reporters give to a test that was interrupted or timed out.
var statuses = map[string]sdk.Status{"passed": sdk.Passed, "skipped": sdk.Skipped, "pending": sdk.Skipped}

func (t test) test() sdk.Test {
	suite := cmp.Or(strings.Join(layout.Strings(t.Suite), " > "), t.FilePath)
	test := sdk.Test{Suite: runlog.Title(suite), Name: t.Name, Status: statuses[t.Status], File: t.FilePath, Line: max(0, t.Line)}
	if test.Status == sdk.Failed {
		test.Message = runlog.Message(cmp.Or(t.Message, t.Trace, "its status is "+t.Status))
	}
	return test
}
