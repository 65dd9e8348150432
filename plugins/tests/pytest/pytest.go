// Package pytest reads pytest's output.
package pytest

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin splits a node id into the file and the rest. An error in a fixture is
// a failed test, xfailed is skipped and xpassed is passed.
var Plugin = &sdk.Adapter{
	Name:  "pytest",
	Doc:   "pytest at any verbosity, with xdist, cov and rerunfailures",
	Parse: parse,
}

type reader struct {
	runlog.Console
	open       []*session // a test may run a session of its own
	afterQuiet int        // the line after a -q summary, where a few dots are a session that died
	bare       bool       // nothing but summary lines has been seen
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	if !recognises(output.Text) {
		return nil, nil
	}
	r := reader{afterQuiet: -1, bare: true}
	r.Follow(output.Text, r.line)
	for len(r.open) > 0 {
		r.closeSession()
	}
	switch {
	case !r.Seen, r.bare && !r.Red() && runlog.RunnerAt(r.Text) >= 0:
		return nil, nil
	case r.bare:
		return r.Result(), nil
	}
	r.Finished = !r.Cut
	return r.Done(), nil
}

// recognises looks for any of pytest's signs, or for a summary line.
func recognises(text string) bool {
	signs := []string{"test session starts", "%]", "conftest", "INTERNALERROR>", "console_main", "short test summary", "ERROR: usage: ", "ERROR: file or"}
	for line := range runlog.LinesWith(text, append(signs, " in ")...) {
		if readSummary(strings.Trim(line, "= ")) != nil || runlog.Has(line, signs...) {
			return true
		}
	}
	return false
}

// line reports whether the line is surely pytest's.
func (r *reader) line(line string) bool {
	if line == "" {
		return false
	}
	title, s := ruled(line, '='), r.current()
	if isHeader(line, title) {
		if s != nil && s.isOver() {
			r.closeSession()
		}
		r.open, r.bare = append(r.open, newSession(true)), false
		return true
	}
	mayEnd := line[0] != ' ' && (title != "" || s == nil || !s.headed) // only under -q has a summary no rule
	if sum := readSummary(cmp.Or(title, line)); sum != nil && mayEnd {
		r.end(sum)
		if title == "" {
			r.afterQuiet = r.End + 1
		}
		return true
	}
	if s == nil {
		return r.outside(line, title)
	}
	if !s.captured && r.fault(&s.Run, line) {
		return true
	}
	s.line(line, title)
	return false
}

// isHeader spots a session's first line, which may follow the marks of one that died.
func isHeader(line, title string) bool {
	return title == "test session starts" || line[0] != ' ' && line[len(line)-1] == '=' && strings.Contains(line, "= test session starts =")
}

// isOver reports whether a header that comes now starts the next session, not one that a test runs.
func (s *session) isOver() bool {
	gaveUp := !s.captured && len(s.Errors) > 0
	return !s.headed || s.summary != nil && (s.complete() || gaveUp)
}

// end gives a summary to its session. One in a test's output, or one that does not add up, gives way to a later one.
func (r *reader) end(sum *summary) {
	s := r.session()
	if s.summary != nil && !s.captured && !s.headed {
		r.closeSession()
		s = r.session()
	}
	if !r.Seen { // under -q -s, marks with no count are all that comes before
		marks := strings.TrimSpace(r.Text[:r.At])
		s.opensLog = marks != "" && strings.Trim(marks, progressMarks) == ""
		s.progress = progress{begun: true, results: len(marks)}
	}
	if s.section != "" || strings.HasSuffix(r.Text[:r.At], "\n\n") { // pytest leaves a blank line after the last test
		s.endTest()
	}
	if s.summary = sum; !s.captured && s.complete() {
		r.closeSession()
	}
}

// outside reads a line while no session is open, and reports whether it is pytest's.
func (r *reader) outside(line, title string) bool {
	followsQuiet := r.At == r.afterQuiet && strings.Trim(line, ".sxX") == ""
	switch {
	case strings.HasSuffix(line, "console_main") && scan.Starts(line, "  File "):
		if len(r.Errors) == 0 { // a search for each of many such lines would take long
			r.Fault(sdk.Crash, "pytest raised an exception:", exception().FindString(r.Text[r.At:min(len(r.Text), r.At+1<<14)]))
		}
	case scan.Starts(line, "Coverage failure: ", "ERROR: Coverage failure: "): // "coverage report", run after pytest
		r.Fault(sdk.CoverageError, line)
	case followsQuiet || opensQuietly(line, title):
		r.bare = false
		r.session().line(line, title)
		if followsQuiet && strings.Trim(line, ".") == "" {
			r.current().marks[sdk.Passed] += len(line)
		}
	default:
		return r.fault(&r.Run, line)
	}
	return true
}

// opensQuietly spots the first line of a session that has no header, under -q or in the tail of a log.
func opensQuietly(line, title string) bool {
	switch title {
	case "FAILURES", "ERRORS", "short test summary info":
		return true
	}
	if marks, ok := cutProgress(line); ok {
		return marks != "" && strings.Trim(marks, progressMarks) == "" || runlog.Has(marks, ".py ", ".py::")
	}
	if id, rest, ok := cutID(line); ok && strings.Contains(id, ".py::") {
		if _, known := statuses[rest]; known {
			return true
		}
	}
	return scan.Starts(line, "FAILED ", "ERROR ", "PASSED ") && strings.Contains(line, ".py::") ||
		strings.HasPrefix(line, "!!!") && runlog.Has(line, "Interrupt", "_pytest.outcomes.Exit") ||
		strings.HasPrefix(line, "FAIL Required test coverage")
}

// fault records the lines with which pytest gives up.
func (r *reader) fault(run *runlog.Run, line string) bool {
	switch {
	case scan.Starts(line, "ImportError while loading conftest", "ERROR: usage: ", "ERROR: file or directory not found", "ERROR: not found: "):
		run.Fault(sdk.BuildError, runlog.Head(r.Here(), 8))
	case strings.HasPrefix(line, "INTERNALERROR>"):
		// The last line of the traceback says the most.
		if !strings.HasPrefix(r.Rest(), "INTERNALERROR>") {
			run.Fault(sdk.Crash, line)
		}
	case strings.Contains(line, "Fatal Python error: "):
		run.Fault(sdk.Crash, runlog.Head(line, 1))
	default:
		return false
	}
	return true
}

// exception finds the line that ends a Python traceback.
var exception = scan.Regexp(`(?m)^\S.*`)

func (r *reader) current() *session {
	if len(r.open) == 0 {
		return nil
	}
	return r.open[len(r.open)-1]
}

func (r *reader) session() *session {
	if len(r.open) == 0 {
		r.open = append(r.open, newSession(false))
	}
	return r.current()
}

// closeSession ends the innermost session. If an outer one goes on to finish,
// this was a test's output; if not, the outer one died and this came after it.
func (r *reader) closeSession() {
	s := r.current()
	r.open = r.open[:len(r.open)-1]
	runs := []*sdk.Run{s.result()}
	if s.summary == nil {
		runs = append(runs, s.inner...)
	}
	if outer := r.current(); outer != nil && len(outer.inner) < runlog.MaxDepth {
		outer.inner = append(outer.inner, runs[:min(len(runs), runlog.MaxDepth)]...)
	} else if outer == nil {
		r.Cut = r.Cut || s.summary == nil
		for _, run := range runs {
			r.Add(run)
		}
	}
}

// ruled returns the title of a line such as "=== FAILURES ===", or "".
func ruled(line string, rule byte) string {
	if line[0] != rule {
		return ""
	}
	line = strings.TrimRight(line, " ")
	title := strings.Trim(line, string(rune(rule)))
	if len(title) < 3 || line[len(line)-1] != rule || title[0] != ' ' || title[len(title)-1] != ' ' {
		return ""
	}
	return title[1 : len(title)-1]
}
