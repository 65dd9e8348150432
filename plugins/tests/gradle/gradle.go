// Package gradle reads what Gradle prints when it runs tests.
package gradle

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin can count passes only where a test failed or testLogging names them.
// Gradle's JUnit XML names every test.
var Plugin = &sdk.Adapter{
	Name:  "gradle",
	Doc:   "Gradle's console output",
	Parse: parse,
}

var statuses = map[string]sdk.Status{"PASSED": sdk.Passed, "SKIPPED": sdk.Skipped, "FAILED": sdk.Failed}

type reader struct {
	runlog.Console
	build  runlog.Run // the tests that were named since the last summary
	tested bool       // a test task ran, and printed no summary
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "\n> Task :", "\nBUILD SUCCESSFUL in ", "\nBUILD FAILED in ")
	r.Add(r.build.Done())
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasPrefix(line, "> Task :"):
		r.Claim()
		if r.build.Failed == 0 {
			r.endTask()
		}
		r.tested = r.tested || ranTests(line)
	case scan.Starts(line, "BUILD SUCCESSFUL in ", "BUILD FAILED in "):
		r.endTask()
		if strings.HasPrefix(line, "BUILD FAILED") && !r.Red() {
			r.Fault(sdk.BuildError, "the build failed")
		}
		r.Close()
	case line == "* What went wrong:":
		r.wentWrong(runlog.UntilAny(r.Rest(), ""))
	case runlog.Has(line, " tests completed, ", " test completed, "):
		r.summary(line)
	case strings.Contains(line, " > ") && line[0] != ' ':
		r.test(line, r.Rest())
	}
}

// ranTests reads "> Task :app:test". As with a cached Go package, UP-TO-DATE stands for a pass.
func ranTests(line string) bool {
	path, outcome, _ := strings.Cut(strings.TrimPrefix(line, "> Task "), " ")
	task := scan.AfterLast(path, ":")
	isTest := task == "test" || strings.HasSuffix(task, "Test") && !scan.Starts(task, "clean", "compile", "process", "generate", "assemble")
	return isTest && (outcome == "" || outcome == "UP-TO-DATE" || outcome == "FROM-CACHE")
}

func (r *reader) endTask() {
	r.Uncounted = r.Uncounted || r.tested && len(r.build.Tests) == 0
	r.Add(r.build.Done())
	r.build, r.tested = runlog.Run{}, false
}

// summary reads "3 tests completed, 1 failed, 1 skipped".
func (r *reader) summary(line string) {
	counts := runlog.Counts(line, ",")
	if counts == nil {
		return
	}
	total, failed, skipped := counts["tests completed"]+counts["test completed"], counts["failed"], counts["skipped"]
	r.Add(&sdk.Run{Passed: max(0, total-failed-skipped), Failed: failed, Skipped: skipped, Tests: r.build.Tests})
	r.build, r.tested = runlog.Run{}, false
}

// test reads "CartTest > adds() FAILED", and the indented exception after it.
func (r *reader) test(line, rest string) {
	space := strings.LastIndexByte(line, ' ')
	class, name, _ := strings.Cut(line[:space], " > ")
	status, isResult := statuses[line[space+1:]]
	if !isResult {
		return
	}
	test := sdk.Test{Suite: runlog.Title(class), Name: name, Status: status}
	if status == sdk.Failed {
		detail := runlog.Until(rest, func(line string) bool { return !strings.HasPrefix(line, " ") })
		test.Message = runlog.Message(detail)
		first, _, _ := strings.Cut(detail, "\n")
		if i := strings.LastIndex(first, " at "); i >= 0 {
			test.File, test.Line, _ = runlog.CutPlace(first[i+len(" at "):])
		}
	}
	r.build.Count(test)
}

func (r *reader) wentWrong(why string) {
	r.Claim()
	switch {
	case strings.Contains(why, "There were failing tests"):
	case strings.Contains(why, "Gradle Test Executor"):
		r.Fault(sdk.Crash, runlog.Head(why, 5))
	case strings.Contains(why, "Rule violated for "):
		r.Fault(sdk.CoverageError, runlog.Head(why, 5))
	case len(r.Errors) == 0:
		r.Fault(sdk.BuildError, runlog.Head(why, 5), runlog.FirstWith(r.Text[:r.At], ": error: ", "\ne: ")) // of javac and kotlinc
	}
}
