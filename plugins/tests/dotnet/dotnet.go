// Package dotnet reads what "dotnet test" prints.
package dotnet

import (
	"context"
	"regexp"
	"strings"
	"sync"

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
	result = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:  (Passed|Failed|Skipped) (.+) \[[<\d][^\[]*\]|(passed|failed|skipped) (.+) \(\d[^(]*s\))$`)
	})
	buildError = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`: error (?:CS|FS|BC|MSB|NU|NETSDK)\d+: `) })
)

type reader struct {
	runlog.Console
	text          string
	begun, summed int // test projects, whose output interleaves
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	signs := []string{"\nTest run for ", "!  - Failed: ", "! - Failed: ", "\nTotal tests: ", "\nTest summary: ", "\nTest run summary: ", "proj]\n", "proj : error "}
	if !runlog.Has(output.Text, signs...) {
		return nil, nil
	}
	r := reader{text: output.Text}
	for at, line := range runlog.Lines(r.text) {
		r.line(at, line)
	}
	if r.summed < r.begun && len(r.Errors) == 0 {
		r.Fault(sdk.CutOff, "a test project has no summary")
	}
	return r.Result(r.text), nil
}

func (r *reader) line(at int, line string) {
	switch {
	case strings.HasPrefix(line, "Test run for "):
		r.begun++
		r.Claim(at)
	case runlog.Starts(line, "Passed! ", "Failed! ", "Skipped! ") && strings.Contains(line, "- Failed: "):
		_, counts, _ := strings.Cut(line, "- ")
		r.summary(at, counts)
	case strings.HasPrefix(line, "Test summary: "):
		r.summary(at, strings.TrimPrefix(line, "Test summary: "))
	case strings.HasPrefix(line, "Test run summary: "), strings.HasPrefix(line, "Total tests: ") && r.Seen():
		counts := runlog.Until(runlog.After(r.text, at, line), func(line string) bool { return line != "" && line[0] != ' ' })
		r.summary(at, strings.ReplaceAll(counts, "\n", ","))
		if strings.HasPrefix(line, "Test run summary: ") && !runlog.Has(line, "Passed!", "Zero tests") && !r.Red() {
			r.Fault(sdk.Crash, line)
		}
	case strings.HasPrefix(line, "No test ") && r.Open(): // is available, or matches the filter
		r.summary(at, "")
	case runlog.Starts(line, "The active test run was aborted", "Test Run Aborted"):
		r.Fault(sdk.Crash, line)
		r.Claim(at)
	case strings.HasPrefix(line, "Test Run Successful."), strings.HasPrefix(line, "Test Run Failed."):
		r.Claim(at)
	case strings.Contains(line, ": error ") && buildError().MatchString(line):
		r.Fault(sdk.BuildError, strings.TrimSpace(line))
		r.End(at)
	case strings.Contains(line, ": error : ") && strings.Contains(line, "coverage is below"):
		r.Fault(sdk.CoverageError, line[strings.Index(line, ": error : ")+len(": error : "):])
	case runlog.Starts(line, "  Passed ", "  Failed ", "  Skipped ", "passed ", "failed ", "skipped "):
		r.result(line, runlog.After(r.text, at, line))
	}
}

func (r *reader) summary(at int, list string) {
	counts := runlog.Fields(list)
	r.Add(&sdk.Run{Passed: counts["passed"] + counts["succeeded"], Failed: counts["failed"], Skipped: counts["skipped"]})
	r.summed++
	r.End(at)
}

func (r *reader) result(line, rest string) {
	m := result().FindStringSubmatch(line)
	if m == nil {
		return
	}
	status := sdk.Failed
	switch strings.ToLower(m[1] + m[3]) {
	case "passed":
		status = sdk.Passed
	case "skipped":
		status = sdk.Skipped
	}
	name, detail := m[2]+m[4], ""
	if status == sdk.Failed {
		detail = runlog.Until(rest, func(line string) bool {
			return result().MatchString(line) || runlog.Starts(line, "Failed! ", "Test Run ", "Test run ", "Results File: ")
		})
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(detail, "  Error Message:\n"), "  Stack Trace:\n")
	method, _, _ := strings.Cut(name, "(")
	r.List(runlog.DotnetTest(method[:max(0, strings.LastIndexByte(method, '.'))], name, status, message, detail))
}
