package tap

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// readTail reads an excerpt that has only the closing comments: "# tests 5", "# pass 5" and "# fail 0".
func readTail(text string) *sdk.Run {
	if !runlog.Has(text, "\n# tests ") || runlog.RunnerAt(text) >= 0 || runlog.IsReport(text) {
		return nil
	}
	counts, lines := map[string]int{}, map[string]int{}
	for line := range runlog.LinesWith(text, "\n# ") {
		word, value, _ := strings.Cut(line[len("# "):], " ")
		if n, rest, ok := runlog.Number(strings.TrimSpace(value)); ok && rest == "" {
			counts[word] += n
			lines[word]++
		}
	}
	if lines["tests"] == 0 || lines["pass"] == 0 {
		return nil
	}
	var run runlog.Run
	run.Passed, run.Failed, run.Skipped = counts["pass"], counts["fail"]+counts["cancelled"], counts["skip"]+counts["skipped"]+counts["todo"]
	run.Finished = lines["fail"] == lines["tests"]
	switch ran := run.Passed + run.Failed + run.Skipped; {
	case ran < counts["tests"]:
		run.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", ran, counts["tests"]))
	case counts["suites"] > 0 && run.Failed == 0:
		run.Fault(sdk.CutOff, "node's counts leave out a suite whose hook failed: give the whole log")
	}
	return run.Done()
}
