package junit

import (
	"cmp"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

func (r *reader) testCase(element, suite *runlog.Element) {
	name, isNamed := element.Lookup("name")
	test := sdk.Test{Suite: element.Attr("classname"), Name: name, File: cmp.Or(element.Attr("file"), suite.Attr("file")), Line: element.Int("line")}
	// jest-junit repeats the name as the class, and node:test calls every class "test".
	if test.Suite == "" || test.Suite == name || test.Suite == "test" {
		test.Suite = runlog.Title(suite.Attr("name"))
	}
	test.Status, test.Message = declaredStatus(element)
	problem, skip := r.problemIn(element), element.Child("skipped")
	failed := problem != nil || test.Message != ""
	if problem != nil {
		explain(&test, problem)
	}
	if r.cases++; failed {
		r.red++
	}
	switch {
	case !isNamed && !failed:
		r.Fault(sdk.CutOff, "a test case has no name, as when pytest is stopped in it")
		return
	case failed && isUnloaded(test, problem):
		r.Fault(sdk.BuildError, name+" failed to run:", test.Message)
		return
	case failed && skip.Attr("type") != "todo":
		test.Status = sdk.Failed
	case skip != nil:
		test.Status, test.Message = sdk.Skipped, ""
	}
	r.Count(test)
}

// declaredStatus reads the attributes that some runners write in place of a child. why is set for a failure.
func declaredStatus(element *runlog.Element) (status sdk.Status, why string) {
	status = sdk.Passed
	for _, key := range [...]string{"status", "result"} {
		switch strings.ToLower(element.Attr(key)) {
		case "notrun", "not run", "skip", "skipped", "disabled", "ignored", "pending", "suppressed", "untested", "todo":
			status = sdk.Skipped
		case "fail", "failed", "failure", "error", "errored", "broken", "aborted", "timedout", "timeout", "panicked", "interrupted":
			why = "its " + key + " is " + element.Attr(key)
		}
	}
	return status, cmp.Or(element.Attr("failure"), why)
}

// problemIn returns the first failure or error, at any depth, or nil.
func (r *reader) problemIn(element *runlog.Element) (first *runlog.Element) {
	for _, child := range element.Children {
		switch {
		case isRisky(child):
			r.red++
		case child.Name == "failure" || child.Name == "error":
			first = cmp.Or(first, child)
		default:
			first = cmp.Or(first, r.problemIn(child))
		}
	}
	return first
}

// isUnloaded spots the failure by which jest, pytest, node or go test stands in for a file or a package that did not load.
func isUnloaded(failure sdk.Test, problem *runlog.Element) bool {
	isFile := runlog.IsScript(failure.Name) && !strings.Contains(failure.Name, " ")
	return isFile || failure.Suite == "Test suite failed to run" || problem.Attr("message") == "collection failure" ||
		runlog.Has(failure.Message, "[build failed]", "[setup failed]")
}

// explain takes the place from a stack in any of the usual languages.
func explain(test *sdk.Test, problem *runlog.Element) {
	body := string(problem.Content)
	runlog.Explain(test, body)
	var errors []string
	found := false
	for _, line := range runlog.Lines(body) {
		if strings.HasPrefix(line, "E   ") {
			errors = append(errors, line[1:])
		}
		// "test_a.py:4: ...", "a_test.go:8: ..." and "at a.B.c(BTest.java:9)"
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "at ") {
			text = scan.AfterLast(text, "(")
		}
		file, rest, _ := strings.Cut(text, ":")
		n, _, ok := runlog.Number(rest)
		if ok && !found && !strings.Contains(file, " ") && runlog.Has(file, ".py", ".go", ".java", ".kt", ".rb", ".php") {
			test.File, test.Line, found = file, n, runlog.Has(file, "test_", "_test", "Test.", "Tests.", "_spec")
		}
	}
	message := strings.TrimSpace(problem.Attr("message"))
	switch {
	case errors != nil:
		test.Message = runlog.Message(strings.Join(errors, "\n"))
	case !strings.Contains(squeeze(test.Message), squeeze(message)):
		test.Message = strings.TrimSpace(message + "\n" + test.Message)
	}
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
