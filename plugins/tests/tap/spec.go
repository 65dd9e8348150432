package tap

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// spec follows node:test's spec reporter: a tree, then counts, then the failures again.
type spec struct {
	tree
	text        string
	first, last int // offsets of the reporter's lines; first is -1 until one is seen
	open        bool
	counts      map[string]int
	failures    []*failure
	byTitle     map[string][]*failure
	recap       bool // under "failing tests:"

	explaining *failure
	start      int // of its error
	previous   int // where the last result's line ended
}

type failure struct {
	sdk.Test
	kind   sdk.RunErrorKind // Crash when it may be a suite, and BuildError when it is a file
	output string
}

func readSpec(text string) *sdk.Run {
	if !runlog.Has(text, "ℹ tests ", "▶ ", "✔ ", "✖ ") {
		return nil
	}
	s := &spec{text: text, first: -1, byTitle: map[string][]*failure{}}
	for at, line := range runlog.Lines(text) {
		if s.line(at, line) {
			if s.last, s.previous = at, at+len(line); s.first < 0 {
				s.first = at
			}
		}
	}
	if s.first < 0 {
		return nil
	}
	s.endError(len(text))
	s.addFailures()
	s.Finished = !s.open
	return runlog.Own(s.done(), text, s.first, s.last)
}

// addFailures tells a test from a suite, which looks the same, by whether the summary counted it.
func (s *spec) addFailures() {
	unnamed := s.Failed
	for _, f := range s.failures {
		if f.kind != sdk.Crash {
			unnamed--
		}
	}
	for _, f := range s.failures {
		switch {
		case f.kind == "":
			s.List(f.Test)
		case f.kind == sdk.Crash && unnamed > 0:
			unnamed--
			s.List(f.Test)
		default:
			s.Fault(f.kind, f.Name+" failed outside its tests:", f.output, f.Message)
		}
	}
}

// line reports whether the line is surely the reporter's.
func (s *spec) line(at int, line string) bool {
	indent, body := runlog.Indent(line)
	if body == "" || body[0] < 0x80 {
		if indent == 0 && body != "" {
			s.endError(at)
		}
		return false
	}
	mark, title, _ := strings.Cut(body, " ")
	var test sdk.Test
	switch mark {
	case "ℹ":
		s.endError(at)
		return indent == 0 && s.summaryLine(title)
	case "✔", "▶":
		test.Status = sdk.Passed
	case "﹣", "⚠":
		test.Status = sdk.Skipped
	case "✖":
		if title == "failing tests:" {
			s.recap = true
			return true
		}
	default:
		return false
	}
	if i := strings.LastIndex(title, "ms) # "); i >= 0 {
		title, test.Status = title[:i+len("ms)")], sdk.Skipped
	}
	name, timed := runlog.Untimed(title)
	s.endError(at)
	if mark == "▶" && !timed {
		s.recap = false
		s.open = s.open || strings.TrimLeft(s.text[at+len(line):], " \n") == ""
		s.enter(indent, name)
		return false
	}
	if !timed && mark != "✖" || timed && !strings.Contains(title[len(name):], ".") || !timed && len(s.levels) == 0 && !s.recap {
		return false // node times to a fraction of a millisecond, unlike mocha
	}
	if queue, known := s.byTitle[name]; s.recap && mark != "✔" {
		// The tree may be missing, and in older versions only its colour shows a failed suite.
		if !known && indent == 0 && test.Status == sdk.Failed {
			f := &failure{Test: sdk.Test{Name: name}, kind: sdk.Crash}
			if isFile(indent, name) {
				f.kind = sdk.BuildError
			}
			s.failures, queue = append(s.failures, f), []*failure{f}
		}
		if len(queue) > 0 && test.Status == sdk.Failed {
			s.explaining, s.start, s.byTitle[name] = queue[0], at+len(line), queue[1:]
		}
		return true
	}
	s.recap, s.open, test.Name = false, true, name
	under := s.place(indent, &test)
	switch file := isFile(indent, name); {
	case test.Status == sdk.Failed && !under.failed:
		f := &failure{Test: test}
		if under.children {
			f.kind = sdk.Crash
		} else if file {
			f.kind, f.output = sdk.BuildError, runlog.Head(s.text[min(s.previous, at):at], 12)
		}
		s.failures, s.byTitle[name] = append(s.failures, f), append(s.byTitle[name], f)
		s.explaining, s.start = f, at+len(line)
	case file && test.Status == sdk.Passed:
		s.hollow++
	case !under.children:
		s.List(test)
	}
	return true
}

func (s *spec) endError(end int) {
	if f := s.explaining; f != nil && f.Message == "" {
		runlog.Explain(&f.Test, s.text[s.start:end])
	}
	s.explaining = nil
}

// summaryLine reads "tests 3" and the other counts, up to "duration_ms 238.1".
func (s *spec) summaryLine(line string) bool {
	word, value, _ := strings.Cut(line, " ")
	n, _, ok := runlog.Number(value)
	switch {
	case !ok || s.counts == nil && word != "tests":
		return false
	case word == "tests":
		s.counts, s.open = map[string]int{word: n}, true
	case word != "duration_ms":
		s.counts[word] = n
	default:
		c := s.counts
		passed, failed, skipped := c["pass"], c["fail"]+c["cancelled"], c["skipped"]+c["todo"]
		if ran := passed + failed + skipped; ran < c["tests"] {
			s.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", ran, c["tests"]))
		}
		elapsed, _ := runlog.Duration(value + "ms")
		s.Add(&sdk.Run{Passed: passed, Failed: failed, Skipped: skipped, Duration: elapsed})
		s.counts, s.open, s.levels = nil, false, nil
	}
	return true
}
