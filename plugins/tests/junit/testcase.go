package junit

import (
	"cmp"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

type testCase struct {
	sdk.Test
	depth         int
	skipped, todo bool
	nameless      bool // it has no name attribute, which differs from an empty title
	problem       *problem
}

// problem is a failure or error element.
type problem struct {
	depth   int
	message string
	body    strings.Builder
}

func (r *reader) newCase(attr func(string) string, named bool) *testCase {
	parent := r.suites[len(r.suites)-1]
	c := &testCase{depth: r.depth, nameless: !named}
	c.Suite, c.Name = attr("classname"), attr("name")
	c.File, c.Line = cmp.Or(attr("file"), parent.file), number(attr("line"))
	// jest-junit repeats the name as the class, and node:test calls every class "test".
	if c.Suite == "" || c.Suite == c.Name || c.Suite == "test" {
		c.Suite = parent.name
	}
	for _, key := range [...]string{"status", "result"} {
		switch strings.ToLower(attr(key)) {
		case "notrun", "not run", "skip", "skipped", "disabled", "ignored", "pending", "suppressed", "untested", "todo":
			c.skipped = true
		case "fail", "failed", "failure", "error", "errored", "broken", "aborted", "timedout", "timeout", "panicked", "interrupted":
			c.Message = "its " + key + " is " + attr(key)
		}
	}
	c.Message = cmp.Or(attr("failure"), c.Message)
	return c
}

func (r *reader) endCase() {
	c := r.testCase
	r.testCase = nil
	r.cases++
	failed := c.problem != nil || c.Message != ""
	if failed {
		r.red++
	}
	if c.problem != nil {
		c.explain()
	}
	switch {
	case c.nameless && !failed:
		r.Fault(sdk.CutOff, "a test case has no name, as when pytest is stopped in it")
	case failed && c.Suite == "Test suite failed to run" || c.problem != nil && c.problem.message == "collection failure" ||
		failed && runlog.IsScript(c.Name) && !strings.Contains(c.Name, " ") || failed && runlog.Has(c.Message, "[build failed]", "[setup failed]"):
		r.Fault(sdk.BuildError, c.Name+" failed to run:", c.Message)
	case failed && !c.todo:
		r.Count(c.Test)
	case c.skipped:
		c.Status, c.Message = sdk.Skipped, ""
		r.Count(c.Test)
	default:
		c.Status = sdk.Passed
		r.Count(c.Test)
	}
}

// explain takes the place from a stack in any of the usual languages.
func (c *testCase) explain() {
	body := c.problem.body.String()
	runlog.Explain(&c.Test, body)
	var errors []string
	found := false
	for _, line := range runlog.Lines(body) {
		if strings.HasPrefix(line, "E   ") {
			errors = append(errors, line[1:])
		}
		// "test_a.py:4: ...", "a_test.go:8: ..." and "at a.B.c(BTest.java:9)"
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "at ") {
			text = text[strings.LastIndexByte(text, '(')+1:]
		}
		file, rest, _ := strings.Cut(text, ":")
		n, _, ok := runlog.Number(rest)
		if ok && !found && !strings.Contains(file, " ") && runlog.Has(file, ".py", ".go", ".java", ".kt", ".rb", ".php") {
			c.File, c.Line, found = file, n, runlog.Has(file, "test_", "_test", "Test.", "Tests.", "_spec")
		}
	}
	message := strings.TrimSpace(c.problem.message)
	switch {
	case errors != nil:
		c.Message = runlog.Head(strings.Join(errors, "\n"), runlog.MessageLines)
	case !strings.Contains(squeeze(c.Message), squeeze(message)):
		c.Message = strings.TrimSpace(message + "\n" + c.Message)
	}
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
