// Package ctest reads the output of CMake's test driver.
package ctest

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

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
	result = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ *(?:\d+/(\d+) +)?Test +#(\d+): (.+?) \.+ *([^.].*?) +[\d.]+ sec$`)
	})
	summary = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d+% tests passed(?:, (\d+) tests failed)? out of (\d+)$`)
	})
	place = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([^\s:]+\.(?:c|cc|cpp|cxx|h|hpp))[:(](\d+)`)
	})
)

type reader struct {
	runlog.Console
	text     string
	building bool // --build-and-test has not reached the tests
	planned  int
	tests    []sdk.Test
	byNumber map[string]int // into tests
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	if !runlog.Has(output.Text, "\nTest project ", "% tests passed", "\nInternal cmake changing into ") {
		return nil, nil
	}
	r := reader{text: output.Text, byNumber: map[string]int{}}
	for at, line := range runlog.Lines(r.text) {
		r.line(at, line)
	}
	if r.building {
		r.Fault(sdk.BuildError, "the project did not build:", buildErrors(r.text))
	}
	r.Add(r.takeTests())
	return r.Result(r.text), nil
}

func (r *reader) line(at int, line string) {
	switch {
	case strings.HasPrefix(line, "Internal cmake changing into "):
		r.building = true
		r.End(at)
	case strings.HasPrefix(line, "Test project "):
		r.building = false
		r.Begin(at, "CTest")
	case strings.HasSuffix(line, "No tests were found!!!"):
		r.End(at)
	case strings.HasPrefix(line, "Total Test time (real) = "):
		elapsed, _ := runlog.Duration(strings.TrimSpace(strings.TrimSuffix(line[len("Total Test time (real) = "):], "ec")))
		r.Duration += elapsed
	case strings.HasSuffix(line, " sec") && result().MatchString(line):
		r.result(result().FindStringSubmatch(line), runlog.After(r.text, at, line))
		r.Claim(at)
	case strings.Contains(line, "% tests passed") && summary().MatchString(line):
		r.summary(summary().FindStringSubmatch(line))
		r.End(at)
	}
}

// result lets a test's last result stand, as --repeat does.
func (r *reader) result(m []string, rest string) {
	planned, _, _ := runlog.Number(m[1])
	r.planned = max(r.planned, planned)
	test := sdk.Test{Name: m[3]}
	switch outcome := strings.TrimSpace(strings.ReplaceAll(m[4], "***", " ")); {
	case outcome == "Passed":
		test.Status = sdk.Passed
	case runlog.Starts(outcome, "Skipped", "Not Run (Disabled)"):
		test.Status = sdk.Skipped
	default:
		printed := runlog.Until(rest, endsOutput)
		test.Message = runlog.Head(outcome+"\n"+printed, runlog.MessageLines)
		if at := place().FindStringSubmatch(printed); at != nil {
			test.File = at[1]
			test.Line, _, _ = runlog.Number(at[2])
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

func (r *reader) takeTests() *sdk.Run {
	var run runlog.Run
	for _, test := range r.tests {
		run.Count(test)
	}
	r.tests, r.planned = nil, 0
	clear(r.byNumber)
	return run.Done()
}

// summary takes the counts from the closing line only where the results are not in the log.
func (r *reader) summary(m []string) {
	if len(r.tests) < r.planned {
		r.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", len(r.tests), r.planned))
	}
	failed, _, _ := runlog.Number(m[1])
	total, _, _ := runlog.Number(m[2])
	run := r.takeTests()
	run.Failed = max(run.Failed, failed)
	if len(run.Tests) == 0 {
		run.Passed = max(0, total-failed)
	}
	r.Add(run)
}

// buildErrors returns the first errors of CMake, the compiler and the linker, or else the log's end.
func buildErrors(text string) string {
	if i := strings.Index(text, "CMake Error"); i >= 0 {
		return runlog.Head(text[i:], 10)
	}
	var lines []string
	for line := range runlog.LinesWith(text, "error: ", ": error ", "undefined reference") {
		if lines = append(lines, line); len(lines) == 10 {
			break
		}
	}
	if lines == nil {
		return strings.ToValidUTF8(text[max(0, len(text)-500):], "")
	}
	return strings.Join(lines, "\n")
}
