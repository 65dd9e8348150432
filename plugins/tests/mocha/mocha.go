// Package mocha reads mocha's output. Its TAP and xunit reporters belong to the tap and junit adapters.
package mocha

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names a test by its full title. The text has no files, so only JSON gives a suite.
var Plugin = &sdk.Adapter{
	Name:  "mocha",
	Doc:   "mocha: spec, dot and the other text reporters, and json",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	hasStats := func(object string) bool { return strings.Contains(object, `"stats"`) }
	machine, err := runlog.JSONReports(output.Text, "mocha's JSON report", `"passes"`, hasStats, (*report).read)
	return runlog.Istanbul(runlog.Both(machine, readText(output.Text)), output.Text), err
}

type summary struct {
	passed, failed, pending int
	elapsed                 string
	ticks                   int  // seen before it
	unearned                bool // nothing was printed since the summary before it
}

type reader struct {
	runlog.Console             // Open says that a suite has printed results since the last summary
	isCrowded      func() bool // the log has more than a lone "3 passing" to go by
	hasOldTicks    func() bool // "✓" is mocha's here, not jest's or vitest's

	titles  []string
	tree    []sdk.Test // since the last summary
	ticks   int
	ticked  bool // an earlier summary matched its ticks
	printed bool // any line has come since the last summary
	summary *summary

	awaited int // failures whose details are still to come
	number  int // of the detail being read
	start   int
}

func readText(text string) *sdk.Run {
	r := reader{isCrowded: runlog.Crowded(text)}
	r.hasOldTicks = sync.OnceValue(func() bool { return runlog.Has(text, " passing") && !runlog.Has(text, "Test Suites: ", "Test Files ") })
	r.Follow(text, r.line, " passing", "    ✔ ", "Exception during run:", "Error: No test files found")
	r.endDetail()
	if s := r.summary; s != nil && s.failed == 0 && s.unearned && r.ticked {
		r.summary = nil // a look-alike after the real one
	}
	r.addSummary()
	if r.Open {
		for _, test := range r.tree {
			r.Count(test)
		}
	} else if r.Seen && !r.Red() {
		r.Uncaught(text[r.Last:])
		r.checkProgress()
	}
	return r.Result()
}

// checkProgress holds a lone summary against the ticks or the dots, if the log has the run from its start, which two blank lines mark.
// Two more follow the last suite. Ticks that are missing before those were lost to a test that replaced stdout.
func (r *reader) checkProgress() {
	before := r.Text[:r.First]
	hasStart := strings.HasPrefix(before, "\n\n  ") || strings.Contains(before, "\n\n\n  ")
	progress, _, _ := strings.Cut(r.Text, " passing")
	hasEnd := strings.HasSuffix(strings.TrimRight(progress, " 0123456789"), "\n\n\n")
	if !hasStart || hasEnd || strings.Count(r.Text, " passing") != 1 {
		return
	}
	for _, line := range runlog.Lines(strings.NewReplacer("․", ".", ",", "", " ", "").Replace(before)) { // a comma is a pending test
		r.Dots(line)
	}
	r.Named(strings.Count(r.Text, "✔")+strings.Count(r.Text, "✓")+strings.Count(r.Text, "√"), r.ticked)
	r.CheckProgress(r.Passed)
}

// line reports whether the line is surely mocha's.
func (r *reader) line(line string) bool {
	indent, body := runlog.Indent(line)
	n, rest, numbered := runlog.Number(body)
	isNextDetail := r.awaited > 0 && n == r.number+1 && strings.HasPrefix(rest, ") ")
	switch {
	case body == "":
		return false
	case indent < 2 && r.fault(line):
	case numbered && indent <= 2 && r.summaryLine(n, rest):
		r.printed = false
	case isNextDetail && indent == 2:
		r.endDetail()
		r.awaited, r.number, r.start = r.awaited-1, n, r.End-len(rest)+len(") ")
	case r.start > 0 && (indent > 2 || r.awaited > 0):
		return false
	default:
		r.endDetail()
		r.printed = true
		return indent >= 2 && r.treeLine(indent, body)
	}
	return true
}

// fault records a line that shows an error outside the tests, and reports whether it is one.
func (r *reader) fault(line string) bool {
	switch {
	case strings.Contains(line, "Exception during run:"):
		r.Fault(sdk.BuildError, runlog.Cause(runlog.Head(r.Here(), 20)))
	case strings.HasPrefix(line, "Error: No test files found"):
		r.Fault(sdk.BuildError, line)
	case strings.HasPrefix(line, "Node.js v") && r.summary != nil && r.ticks == 0: // the last line of an uncaught error
		if r.Uncaught(r.Text[r.Last:r.At]); !r.Red() {
			r.Fault(sdk.Crash, "node crashed after the summary")
		}
	default:
		return false
	}
	return true
}

// statusOf reads the mark before a test's title.
func (r *reader) statusOf(mark string) (status sdk.Status, isTest bool) {
	switch mark {
	case "✔", "✓", "√":
		return sdk.Passed, mark == "✔" || r.hasOldTicks()
	case "-":
		return sdk.Skipped, true
	}
	_, rest, numbered := runlog.Number(mark)
	return sdk.Failed, numbered && rest == ")"
}

// treeLine reads a suite's title or a test's, and reports whether it is a pass within a suite.
func (r *reader) treeLine(indent int, body string) bool {
	depth := indent/2 - 1
	mark, title, _ := strings.Cut(body, " ")
	status, isTest := r.statusOf(mark)
	if !isTest {
		if indent%2 == 0 && depth <= len(r.titles) && depth < runlog.MaxDepth {
			r.titles = append(r.titles[:depth], runlog.Title(body))
		}
		return false
	}
	passed := status == sdk.Passed
	if passed {
		untimed, _ := runlog.Untimed(title)
		if strings.Contains(title[len(untimed):], ".") || strings.Contains(title, "ms) # ") { // node:test
			return false
		}
		title, r.ticks = untimed, r.ticks+1
	}
	if depth > len(r.titles) {
		return false
	}
	r.titles = r.titles[:depth]
	if !passed || r.ticks <= runlog.MaxPassed {
		r.tree = append(r.tree, sdk.Test{Name: strings.Join(append(r.titles, title), " "), Status: status})
	}
	followsLookAlike := r.summary != nil && r.summary.ticks == 0 && !r.ticked
	r.Open = r.Open || passed && (depth > 0 || followsLookAlike)
	return passed && depth > 0
}

// summaryLine reads "2 passing (23ms)", "1 pending" or "2 failing".
func (r *reader) summaryLine(n int, rest string) bool {
	word, timed := runlog.Untimed(rest)
	if strings.HasPrefix(rest, " passing (") && strings.HasSuffix(rest, "m)") {
		word, timed = " passing", true
	}
	mayLackTime := func() bool { return r.summary == nil && (r.ticks > 0 || !r.isCrowded()) }
	switch {
	case word == " passing" && (timed || mayLackTime()):
		r.startSummary(n, strings.Trim(rest[len(word):], " ()"))
	case r.summary == nil:
		return false
	case rest == " pending":
		r.summary.pending = n
	case rest == " failing":
		r.summary.failed, r.awaited, r.Open = max(n, r.summary.failed), n, false
	default:
		return false
	}
	// Failures in the tree call for a "failing" line, unless a blank one closes the summary.
	r.Open = r.Open && !strings.HasPrefix(r.Rest(), "\n")
	return true
}

func (r *reader) startSummary(passed int, elapsed string) {
	r.endDetail()
	// A summary that the ticks before it did not match, where this one matches them all, was a test's output.
	if s := r.summary; s != nil && s.failed == 0 && s.passed != s.ticks {
		if passed > 0 && passed == s.ticks+r.ticks {
			r.ticks, r.summary = passed, nil
		}
	}
	r.addSummary()
	r.summary = &summary{passed: passed, elapsed: elapsed, ticks: r.ticks, unearned: !r.printed}
	var named [3]int
	for _, test := range r.tree {
		if named[test.Status]++; test.Status != sdk.Failed {
			r.List(test)
		}
	}
	if named[sdk.Passed] > passed {
		r.Fault(sdk.CutOff, fmt.Sprintf("%d tests are ticked, but the summary has %d: a run ended without one", named[sdk.Passed], passed))
	}
	r.Open = named[sdk.Failed] > 0 && r.ticks > 0
	r.tree, r.titles, r.ticks, r.awaited, r.number = nil, nil, 0, 0, 0
}

func (r *reader) addSummary() {
	if s := r.summary; s != nil {
		r.Sum(s.passed, s.failed, s.pending)
		r.Took(s.elapsed)
		r.ticked = r.ticked || s.ticks > 0
	}
	r.summary = nil
}

// endDetail reads a failure: its titles, one a line and closed by a colon, then the error.
func (r *reader) endDetail() {
	if r.start == 0 {
		return
	}
	text := r.Text[r.start:r.At]
	r.start = 0
	var titles []string
	body := ""
	for at, line := range runlog.Lines(text) {
		next := text[min(len(text), at+len(line)+1):]
		title, closed := strings.CutSuffix(strings.TrimSpace(line), ":")
		// A suite's title may end in a colon too, but then a deeper title follows.
		if indent, _ := runlog.Indent(next); closed && indent != 7+2*len(titles) || len(titles) == runlog.MaxDepth {
			titles, body = append(titles, title), next
			break
		}
		titles = append(titles, strings.TrimSpace(line))
	}
	fail(&r.Run, sdk.Test{Name: strings.Join(titles, " ")}, body)
}

func fail(run *runlog.Run, test sdk.Test, stack string) {
	runlog.Explain(&test, stack)
	run.List(test)
	run.CheckHook(test)
}
