// Package ctest reads the output of CMake's test driver.
package ctest

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin fails a test that could not be started, as CTest does. A disabled one is skipped.
var Plugin = &sdk.Adapter{
	Name:  "ctest",
	Doc:   "CTest, also with --build-and-test",
	Parse: parse,
}

var (
	// result is "1/3 Test #1: adds .....   Passed    0.01 sec". A repeat has no "1/3".
	result  = scan.Regexp(`^ *(?:\d+/(\d+) +)?Test +#(\d+): (.+?) \.+ *([^.].*?) +[\d.]+ sec$`)
	summary = scan.Regexp(`^\d+% tests passed(?:, (\d+) tests failed)? out of (\d+)$`)
	place   = scan.Regexp(`([^\s:]+\.(?:c|cc|cpp|cxx|h|hpp))[:(](\d+)`)
)

type reader struct {
	runlog.Console
	building bool // --build-and-test has not reached the tests
	planned  int
	tests    []sdk.Test
	byNumber map[string]int // into tests
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	r := reader{byNumber: map[string]int{}}
	r.Read(output.Text, r.line, "\nTest project ", "% tests passed", "\nInternal cmake changing into ")
	if r.building {
		r.Fault(sdk.BuildError, "the project did not build:", buildErrors(r.Text))
	}
	r.addTests(0, 0)
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasPrefix(line, "Internal cmake changing into "):
		r.building = true
		r.Close()
	case strings.HasPrefix(line, "Test project "):
		r.building = false
		r.Begin()
	case strings.HasSuffix(line, "No tests were found!!!"):
		r.Close()
	case strings.HasPrefix(line, "Total Test time (real) = "):
		r.Took(runlog.Between(line, "=", "ec"))
	case strings.HasSuffix(line, " sec") && result().MatchString(line):
		r.result(result().FindStringSubmatch(line), r.Rest())
		r.Claim()
	case strings.Contains(line, "% tests passed") && summary().MatchString(line):
		m := summary().FindStringSubmatch(line)
		r.Expect(len(r.tests), r.planned)
		r.addTests(runlog.Int(m[1]), runlog.Int(m[2]))
		r.Close()
	}
}

// result lets a test's last result stand, as --repeat does.
func (r *reader) result(m []string, rest string) {
	r.planned = max(r.planned, runlog.Int(m[1]))
	test := sdk.Test{Name: m[3]}
	switch outcome := strings.TrimSpace(strings.ReplaceAll(m[4], "***", " ")); {
	case outcome == "Passed":
		test.Status = sdk.Passed
	case scan.Starts(outcome, "Skipped", "Not Run (Disabled)"):
		test.Status = sdk.Skipped
	default:
		printed := runlog.Until(rest, endsOutput)
		test.Message = runlog.Message(outcome + "\n" + printed)
		if at := place().FindStringSubmatch(printed); at != nil {
			test.File, test.Line = at[1], runlog.Int(at[2])
		}
	}
	if i, repeated := r.byNumber[m[2]]; repeated {
		r.tests[i] = test
		return
	}
	r.byNumber[m[2]], r.tests = len(r.tests), append(r.tests, test)
}

func endsOutput(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), "Start ") || strings.Contains(line, "% tests passed") || result().MatchString(line)
}

// addTests takes the counts from the closing line only where the results are not in the log.
func (r *reader) addTests(failed, total int) {
	var run runlog.Run
	for _, test := range r.tests {
		run.Count(test)
	}
	if run.Failed = max(run.Failed, failed); r.tests == nil {
		run.Passed = max(0, total-failed)
	}
	r.Add(run.Done())
	r.tests, r.planned = nil, 0
	clear(r.byNumber)
}

// buildErrors returns the first errors of CMake, the compiler and the linker, or else the log's end.
func buildErrors(text string) string {
	if i := strings.Index(text, "CMake Error"); i >= 0 {
		return runlog.Head(text[i:], 10)
	}
	return cmp.Or(runlog.FirstWith(text, "error: ", ": error ", "undefined reference"), strings.ToValidUTF8(text[max(0, len(text)-500):], ""))
}
