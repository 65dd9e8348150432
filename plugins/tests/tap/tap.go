// Package tap reads the Test Anything Protocol, and the spec reporter of node:test.
package tap

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names a test by its parents' names and its own, joined by " > ".
// Suites are not tests, and a todo is skipped even when it fails.
var Plugin = &sdk.Adapter{
	Name:  "tap",
	Doc:   "TAP from any producer, and node:test's tap and spec reporters",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	run := runlog.Both(readTAP(output.Text), readSpec(output.Text))
	if run == nil {
		run = readTail(output.Text)
	}
	return runlog.Istanbul(run, output.Text), nil
}

// tree follows nested results, in which a parent's result comes after its children's.
type tree struct {
	runlog.Console
	levels []level
	hollow int // passes that prove no test: a whole file's, or a parent's
}

type level struct {
	indent           int
	name             string
	children, failed bool
}

// enter notes a heading, under which results are indented further.
func (t *tree) enter(indent int, name string) {
	t.leave(indent)
	if len(t.levels) < runlog.MaxDepth {
		t.levels = append(t.levels, level{indent: indent, name: runlog.Title(name)})
	}
}

// leave closes the headings at this indent or deeper, and returns what was under them.
func (t *tree) leave(indent int) (under level) {
	for n := len(t.levels); n > 0 && t.levels[n-1].indent >= indent; n-- {
		under.children = under.children || t.levels[n-1].children
		under.failed = under.failed || t.levels[n-1].failed
		t.levels = t.levels[:n-1]
	}
	return under
}

// place gives a result its full name, and returns what was under it.
func (t *tree) place(indent int, test *sdk.Test) level {
	under := t.leave(indent)
	if indent > 0 && len(t.levels) == 0 {
		t.levels = append(t.levels, level{})
	}
	var names []string
	for i := range t.levels {
		t.levels[i].children = true
		t.levels[i].failed = t.levels[i].failed || test.Status == sdk.Failed || under.failed
		if t.levels[i].name != "" && (test.Status != sdk.Passed || !t.Full()) {
			names = append(names, t.levels[i].name)
		}
	}
	if names != nil {
		test.Name = strings.Join(append(names, test.Name), " > ")
	}
	return under
}

// isFile spots how node reports a file that failed to load, exited, or has no tests.
func isFile(indent int, name string) bool {
	return indent == 0 && runlog.IsScript(name) && (!strings.Contains(name, " ") || strings.HasPrefix(name, "/"))
}

// result returns the run. A file that merely exited with 0, or a parent of skipped tests, is no pass.
func (t *tree) result() *sdk.Run {
	if t.Passed == t.hollow && !t.Red() {
		t.Passed = 0
	}
	return t.Result()
}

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
	sum(&run, counts)
	run.Finished = lines["fail"] == lines["tests"]
	if counts["suites"] > 0 && !run.Red() {
		run.Fault(sdk.CutOff, "node's counts leave out a suite whose hook failed: give the whole log")
	}
	return run.Done()
}

// sum adds the counts with which node and tape close a run.
func sum(run *runlog.Run, counts map[string]int) {
	passed, failed, skipped := counts["pass"], counts["fail"]+counts["cancelled"], counts["skip"]+counts["skipped"]+counts["todo"]
	run.Expect(passed+failed+skipped, counts["tests"])
	run.Sum(passed, failed, skipped)
}
