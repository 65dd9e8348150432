package runlog

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Own returns the run, unless all its lines, from offset first to last, were
// printed by one test of another runner. A failing run is kept even then: the
// output of jobs that run side by side can interleave in the same way.
func Own(run *sdk.Run, text string, first, last int) *sdk.Run {
	if IsReport(text) || run.Failed == 0 && len(run.Errors) == 0 && Printed(text, first, last) {
		return nil
	}
	return run
}

// Printed reports whether the lines from offset first to last lie inside a run
// of go test, pytest or cargo.
func Printed(text string, first, last int) bool {
	before, through := text[:first], text[:last]
	if i := lastLine(before, "=== RUN   "); i >= 0 {
		name, since, _ := strings.Cut(through[i+len("=== RUN   "):], "\n")
		if !strings.Contains(since, ": "+name+" (") {
			return true
		}
	}
	if i := strings.LastIndex(before, "= test session starts ="); i >= 0 && before[strings.LastIndexByte(before[:i], '\n')+1] == '=' {
		if !endsSession(through[i:]) {
			return true
		}
	}
	if i := lastLine(before, "running "); i >= 0 {
		_, rest, ok := Number(through[i+len("running "):])
		if ok && Starts(rest, " test\n", " tests\n") && !strings.Contains(rest, "test result: ") {
			return true
		}
	}
	return false
}

// lastLine returns the offset of the last line that starts with the prefix, or -1.
func lastLine(text, prefix string) int {
	i := strings.LastIndex(text, "\n"+prefix) + 1
	if !strings.HasPrefix(text[i:], prefix) {
		return -1
	}
	return i
}

// RunnerAt returns the offset of the first sure sign of any runner, or -1. Beside
// one, a lone line that looks like a summary is only some test's output.
func RunnerAt(text string) int {
	return Index(text, "Test Suites: ", "RUN  v", " passing (", "ℹ tests ", "TAP version ", "test session starts", "=== RUN ", "test result: ")
}

// endsSession looks for a line such as "=== 3 passed in 0.1s ===".
func endsSession(text string) bool {
	for line := range LinesWith(text, " in ") {
		if strings.HasPrefix(line, "=") && strings.HasSuffix(line, "=") {
			return true
		}
	}
	return false
}
