// Package deno reads the console output of Deno's test runner.
package deno

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts a test's steps as well as the test, since describe() makes each it() a step.
var Plugin = &sdk.Adapter{
	Name:  "deno",
	Doc:   "deno test",
	Parse: parse,
}

var (
	heading = scan.Regexp(`^running (\d+) tests? from (.+)$`)
	// result is "adds ... ok (1ms)", or "cart ..." before the steps of a test. With --parallel "FILE => " comes first.
	result  = scan.Regexp(`^( *)(?:(\./\S+) => )?(.+?) \.\.\.(?: (ok|FAILED|ignored|cancelled|INCOMPLETE)(?: \([^()]*\))*)?$`)
	summary = scan.Regexp(`^(?:ok|FAILED) \| (\d+ passed.*) \(([^()]+)\)$`)
	count   = scan.Regexp(`(\d+) (\w+)(?: \((\d+) steps?\))?`)
	// failure heads a test's error: "cart ... adds => ./cart_test.ts:3:6".
	failure = scan.Regexp(`^(.+) => (\S+):\d+:\d+$`)
)

var statuses = map[string]sdk.Status{"ok": sdk.Passed, "ignored": sdk.Skipped, "FAILED": sdk.Failed, "cancelled": sdk.Failed, "INCOMPLETE": sdk.Failed}

// loadErrors end a run before its first test.
var loadErrors = []string{"error: Type checking failed", `error: Module not found "file:`, "error: The module's source code could not be parsed"}

type reader struct {
	runlog.Console
	file     string
	groups   []string         // the tests whose steps are under way
	failed   map[string][]int // into Tests, by name: those that have no message yet
	planned  int              // the tests, without their steps, that the headings announce
	uncaught int              // the files that threw, which Deno counts as failed tests
	section  string           // "output" of a test, "ERRORS", "FAILURES", or "" among the results
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	r := reader{failed: map[string][]int{}}
	r.Read(output.Text, r.line, append([]string{" passed | ", " passed (", " tests from .", " test from ."}, loadErrors...)...)
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasSuffix(line, "output end -----"):
		r.section = ""
	case r.section == "output":
	case strings.HasPrefix(line, "------- ") && strings.HasSuffix(line, "output -------"):
		r.section = "output"
	case line == " ERRORS " || line == " FAILURES ":
		r.section = strings.TrimSpace(line)
	case strings.Contains(line, " passed") && summary().MatchString(line):
		r.summary(summary().FindStringSubmatch(line))
		r.Close()
	case r.section == "ERRORS":
		r.explain(line, r.Rest())
	case strings.HasPrefix(line, "TS") && strings.Contains(line, " [ERROR]: "), scan.Starts(line, loadErrors...):
		r.Fault(sdk.BuildError, line)
		r.Close()
	case strings.HasPrefix(line, "running ") && heading().MatchString(line):
		m := heading().FindStringSubmatch(line)
		r.file, r.planned = m[2], r.planned+runlog.Int(m[1])
		r.Claim()
	case r.section == "":
		r.progress(line)
	}
}

func (r *reader) progress(line string) {
	r.Dots(line)
	r.Named(strings.Count(line, "ok ("), false) // old versions put it on a line of its own, after a test's steps
	if !strings.Contains(line, " ...") {
		return
	}
	m := result().FindStringSubmatch(line)
	if m == nil || m[2] == "" && !r.Open {
		return
	}
	indent, name, outcome := m[1], m[3], m[4]
	r.file = cmp.Or(m[2], r.file)
	r.Named(0, true)
	r.groups = append(r.groups[:min(len(r.groups), len(indent)/2)], runlog.Title(name))
	if outcome == "" {
		return
	}
	test := sdk.Test{Suite: runlog.Title(strings.TrimPrefix(r.file, "./")), Name: joined(strings.Join(r.groups, " > ")), Status: statuses[outcome]}
	if test.Status == sdk.Failed {
		test.File = test.Suite
		r.failed[test.Name] = append(r.failed[test.Name], len(r.Tests))
	}
	r.List(test)
}

// joined spells a step's whole name in one way.
func joined(name string) string { return strings.ReplaceAll(name, " ... ", " > ") }

// explain takes a line of the ERRORS section, and the text after it.
func (r *reader) explain(line, rest string) {
	if !strings.HasPrefix(rest, "error: ") {
		return
	}
	details := runlog.Until(rest, func(line string) bool { return failure().MatchString(line) || line == " FAILURES " })
	if file, threw := strings.CutSuffix(line, " (uncaught error)"); threw {
		r.uncaught++
		r.Fault(sdk.BuildError, strings.TrimPrefix(file, "./")+" failed to run:", runlog.Head(details, 1))
	} else if m := failure().FindStringSubmatch(line); m != nil && len(r.failed[joined(m[1])]) > 0 {
		waiting := r.failed[joined(m[1])]
		r.failed[joined(m[1])] = waiting[1:]
		runlog.Explain(&r.Tests[waiting[0]], details)
	}
}

func (r *reader) summary(m []string) {
	counts, ran := map[string]int{}, 0
	for _, item := range count().FindAllStringSubmatch(m[1], -1) {
		counts[item[2]], ran = runlog.Int(item[1])+runlog.Int(item[3]), ran+runlog.Int(item[1])
	}
	r.Sum(counts["passed"], max(0, counts["failed"]-r.uncaught), counts["ignored"])
	if !r.Red() {
		r.Expect(ran, r.planned)
	}
	r.Took(m[2])
	r.planned, r.uncaught, r.section = 0, 0, ""
}
