package runlog

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Own returns the run, unless all its lines, from offset first to last, were
// printed by one test of another runner. A failing run is kept even then: the
// output of jobs that run side by side can interleave in the same way.
func Own(run *sdk.Run, text string, first, last int) *sdk.Run {
	if run.Failed > 0 || len(run.Errors) > 0 {
		return run
	}
	before, through := text[:first], text[:last]
	if i := strings.LastIndex(before, "=== RUN   "); i >= 0 {
		name, since, _ := strings.Cut(through[i+len("=== RUN   "):], "\n")
		if !strings.Contains(since, ": "+name+" (") {
			return nil
		}
	}
	if i := strings.LastIndex(before, "= test session starts ="); i >= 0 {
		if !endsSession(through[i:]) {
			return nil
		}
	}
	if i := strings.LastIndex(before, "\nrunning "); i >= 0 {
		_, rest, ok := Number(through[i+len("\nrunning "):])
		if ok && Starts(rest, " test\n", " tests\n") && !strings.Contains(rest, "test result: ") {
			return nil
		}
	}
	return run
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
