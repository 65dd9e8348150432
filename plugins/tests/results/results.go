// Package results reads a summary that a script wrote:
//
//	{"tests": {"passed": 9, "failed": 1, "skip": 0, "total": 10},
//	 "coverage": {"lines": 85.5, "branches": 70}, "exitCode": 1}
package results

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin trusts a file only as far as its figures agree with each other.
var Plugin = &sdk.Adapter{
	Name:  "results",
	Doc:   `a JSON summary: {"tests": {"passed", "failed", "skip", "total"}, "coverage", "exitCode"}`,
	Parse: parse,
}

// A json.Number also takes a number in quotes, as shell scripts write them.
type file struct {
	Tests struct {
		Passed, Failed, Skip, Skipped, Total json.Number
		Errors                               any
	}
	Coverage struct{ Lines, Branches json.RawMessage }
	ExitCode json.Number
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	return runlog.JSONReports(output.Text, "the results file", `"tests"`, isResults, (*file).read)
}

// isResults looks for a "tests" object that holds a count, even in JSON that will not decode.
func isResults(object string) bool {
	for rest, ok := object, true; ok; {
		_, rest, ok = strings.Cut(rest, `"tests"`)
		if value := strings.TrimLeft(rest, ": \t\n"); strings.HasPrefix(value, "{") {
			fields, _, _ := strings.Cut(value, "}")
			return runlog.Has(fields, `"passed"`, `"failed"`)
		}
	}
	return false
}

func (f *file) read(run *runlog.Run) {
	count := func(name string, value json.Number) int {
		n, err := cmp.Or(value, "0").Float64()
		if err != nil || n < 0 || n > 1e9 || n != math.Trunc(n) {
			run.Fault(sdk.Crash, fmt.Sprintf("tests.%s is %s in the results file: it must be a whole number from 0 up", name, value))
			return 0
		}
		return int(n)
	}
	t := f.Tests
	passed, failed, skipped := count("passed", t.Passed), count("failed", t.Failed), count("skip", cmp.Or(t.Skip, t.Skipped))
	total := count("total", t.Total)
	run.Sum(passed, failed, skipped)
	run.Cover(percent(f.Coverage.Lines), percent(f.Coverage.Branches))
	errors, _ := t.Errors.(float64)
	switch exit, _ := cmp.Or(f.ExitCode, "0").Float64(); {
	case len(run.Errors) > 0:
	case t.Failed == "" && t.Total == "":
		run.Fault(sdk.CutOff, "the results file gives neither tests.failed nor tests.total")
	case t.Total != "" && total != passed+failed+skipped:
		run.Fault(sdk.CutOff, fmt.Sprintf("the results do not add up: %d passed, %d failed and %d skipped, but the total is %d", passed, failed, skipped, total))
	case errors > 0:
		run.Fault(sdk.Crash, fmt.Sprintf("tests.errors is %v in the results file", errors))
	case exit != 0 && failed == 0:
		run.Fault(sdk.Crash, fmt.Sprintf("the results file gives exit code %s, though no test failed", f.ExitCode))
	}
}

func percent(value json.RawMessage) *float64 {
	return runlog.Percent(strings.Trim(string(value), `"`))
}
