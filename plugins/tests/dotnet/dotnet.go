// Package dotnet reads what "dotnet test" prints.
package dotnet

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin adds up the summary of each test project. A TRX file names every test.
var Plugin = &sdk.Adapter{
	Name:  "dotnet",
	Doc:   "the console output of dotnet test",
	Parse: parse,
}

var (
	// result is VSTest's "  Failed Shop.CartTests.Adds [5 ms]", or the testing platform's "failed Adds (5ms)".
	result     = scan.Regexp(`^(?:  (Passed|Failed|Skipped) (.+) \[[<\d][^\[]*\]|(passed|failed|skipped) (.+) \(\d[^(]*s\))$`)
	buildError = scan.Regexp(`: error (?:CS|FS|BC|MSB|NU|NETSDK)\d+: `)
)

var statuses = map[string]sdk.Status{"passed": sdk.Passed, "skipped": sdk.Skipped}

type reader struct {
	runlog.Console
	begun, summed int // test projects, whose output interleaves
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "\nTest run for ", "!  - Failed: ", "! - Failed: ", "\nTotal tests: ", "\nTest summary: ", "\nTest run summary: ", "proj]\n", "proj : error ")
	if r.summed < r.begun && len(r.Errors) == 0 {
		r.Fault(sdk.CutOff, "a test project has no summary")
	}
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasPrefix(line, "Test run for "):
		r.begun++
		r.Claim()
	case scan.Starts(line, "Passed! ", "Failed! ", "Skipped! ") && strings.Contains(line, "- Failed: "):
		r.summary(runlog.Between(line, "- ", "\n"))
	case strings.HasPrefix(line, "Test summary: "):
		r.summary(strings.TrimPrefix(line, "Test summary: "))
	case strings.HasPrefix(line, "Test run summary: "), strings.HasPrefix(line, "Total tests: ") && r.Seen:
		counts := runlog.Until(r.Rest(), func(line string) bool { return line != "" && line[0] != ' ' })
		r.summary(strings.ReplaceAll(counts, "\n", ","))
		if strings.HasPrefix(line, "Test run summary: ") && !runlog.Has(line, "Passed!", "Zero tests") && !r.Red() {
			r.Fault(sdk.Crash, line)
		}
	case strings.HasPrefix(line, "No test ") && r.Open: // is available, or matches the filter
		r.summary("")
	case scan.Starts(line, "The active test run was aborted", "Test Run Aborted"):
		r.Fault(sdk.Crash, line)
		r.Claim()
	case strings.HasPrefix(line, "Test Run Successful."), strings.HasPrefix(line, "Test Run Failed."):
		r.Claim()
	case strings.Contains(line, ": error ") && buildError().MatchString(line):
		r.Fault(sdk.BuildError, strings.TrimSpace(line))
		r.Close()
	case strings.Contains(line, ": error : ") && strings.Contains(line, "coverage is below"):
		r.Fault(sdk.CoverageError, runlog.Between(line, ": error : ", "\n"))
	case scan.Starts(line, "  Passed ", "  Failed ", "  Skipped ", "passed ", "failed ", "skipped "):
		r.result(line, r.Rest())
	}
}

func (r *reader) summary(list string) {
	counts := runlog.Fields(list)
	r.Sum(counts["passed"]+counts["succeeded"], counts["failed"], counts["skipped"])
	r.summed++
	r.Close()
}

func (r *reader) result(line, rest string) {
	m := result().FindStringSubmatch(line)
	if m == nil {
		return
	}
	name, status, detail := m[2]+m[4], statuses[strings.ToLower(m[1]+m[3])], ""
	if status == sdk.Failed {
		detail = runlog.Until(rest, func(line string) bool {
			return result().MatchString(line) || scan.Starts(line, "Failed! ", "Test Run ", "Test run ", "Results File: ")
		})
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(detail, "  Error Message:\n"), "  Stack Trace:\n")
	r.List(runlog.DotnetTest(runlog.ClassOf(name), name, status, message, detail))
}
