// Package ctrf reads the Common Test Report Format.
package ctrf

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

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
	objects, err := runlog.Objects(output.Text, `"tool"`)
	if err != nil {
		return nil, err
	}
	var run runlog.Run
	for _, object := range objects {
		if !isReport(object) {
			continue
		}
		run.Finished = true
		var r report
		if err := json.Unmarshal([]byte(object), &r); err != nil {
			run.Fault(sdk.CutOff, fmt.Sprintf("the CTRF report is cut off or malformed: %v", err))
			continue
		}
		run.Add(r.run())
	}
	if !run.Finished {
		return nil, nil
	}
	return run.Done(), nil
}

// isReport also knows JSON that will not decode. Early reports do not name their format.
func isReport(object string) bool {
	_, results, _ := strings.Cut(object, `"results"`)
	return strings.HasPrefix(strings.TrimLeft(results, ": \t\n"), "{") && runlog.Has(object, `"CTRF"`, `"summary"`)
}

func (r report) run() *sdk.Run {
	var run runlog.Run
	for _, t := range r.Results.Tests {
		run.Count(t.test())
	}
	summary := r.Results.Summary
	switch {
	case summary == nil:
		run.Fault(sdk.CutOff, "the CTRF report has no summary")
		return run.Done()
	case summary.Failed > 0 && run.Failed == 0:
		run.Fault(sdk.Crash, "the report declares a failure, but none of its tests has one")
	case summary.Tests > len(r.Results.Tests):
		run.Fault(sdk.CutOff, fmt.Sprintf("the report declares %d tests, but lists %d", summary.Tests, len(r.Results.Tests)))
	}
	if summary.Start > 0 && summary.Stop > summary.Start {
		run.Duration = time.Duration(summary.Stop-summary.Start) * time.Millisecond
	}
	return run.Done()
}

// test fails a test whose status is "other": reporters give that to one that was interrupted or timed out.
func (t test) test() sdk.Test {
	test := sdk.Test{Suite: runlog.Title(cmp.Or(suiteName(t.Suite), t.FilePath)), Name: t.Name, File: t.FilePath, Line: max(0, t.Line)}
	switch t.Status {
	case "passed":
		test.Status = sdk.Passed
	case "skipped", "pending":
		test.Status = sdk.Skipped
	default:
		test.Message = runlog.Head(cmp.Or(t.Message, t.Trace, "its status is "+t.Status), runlog.MessageLines)
	}
	return test
}

func suiteName(suite any) string {
	parts, isList := suite.([]any)
	if !isList {
		parts = []any{suite}
	}
	var names []string
	for _, part := range parts {
		if name, ok := part.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, " > ")
}
