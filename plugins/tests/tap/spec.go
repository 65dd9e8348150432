package tap

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// spec follows node:test's spec reporter: a tree, then counts, then the failures again.
type spec struct {
	tree
	counts   map[string]int
	failures []*failure
	byTitle  map[string][]*failure
	recap    bool // under "failing tests:"

	explaining *failure
	start      int // of its error
}

type failure struct {
	sdk.Test
	kind   sdk.RunErrorKind // Crash when it may be a suite, and BuildError when it is a file
	output string
}

func readSpec(text string) *sdk.Run {
	s := spec{byTitle: map[string][]*failure{}}
	s.Follow(text, s.line, "ℹ tests ", "▶ ", "✔ ", "✖ ")
	s.endError()
	s.addFailures()
	return s.result()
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

var specMarks = map[string]sdk.Status{"✔": sdk.Passed, "▶": sdk.Passed, "﹣": sdk.Skipped, "⚠": sdk.Skipped, "✖": sdk.Failed}

// line reports whether the line is surely the reporter's.
func (s *spec) line(line string) bool {
	indent, body := runlog.Indent(line)
	if body == "" || body[0] < 0x80 {
		if indent == 0 && body != "" {
			s.endError()
		}
		return false
	}
	mark, title, _ := strings.Cut(body, " ")
	status, isResult := specMarks[mark]
	switch {
	case body == "✖ failing tests:":
		s.recap = true
		return true
	case mark == "ℹ":
		s.endError()
		return indent == 0 && s.summaryLine(title)
	case isResult:
		s.endError()
		return s.resultLine(indent, mark, title, status)
	}
	return false
}

func (s *spec) resultLine(indent int, mark, title string, status sdk.Status) bool {
	if i := strings.LastIndex(title, "ms) # "); i >= 0 {
		title, status = title[:i+len("ms)")], sdk.Skipped
	}
	name, timed := runlog.Untimed(title)
	isPrecise := strings.Contains(title[len(name):], ".") // node times to a fraction of a millisecond, unlike mocha
	mayLackTime := mark == "✖" && (len(s.levels) > 0 || s.recap)
	switch {
	case mark == "▶" && !timed:
		s.recap, s.Open = false, s.Open || strings.TrimLeft(s.Rest(), " \n") == ""
		s.enter(indent, name)
		return false
	case !isPrecise && (timed || !mayLackTime):
		return false
	case !s.recap || mark == "✔":
		s.recap, s.Open = false, true
		s.add(indent, sdk.Test{Name: name, Status: status})
	case status == sdk.Failed:
		s.recall(indent, name)
	}
	return true
}

func (s *spec) add(indent int, test sdk.Test) {
	title, file := test.Name, isFile(indent, test.Name)
	switch under := s.place(indent, &test); {
	case test.Status == sdk.Failed && !under.failed:
		f := &failure{Test: test}
		if under.children {
			f.kind = sdk.Crash
		} else if file {
			printed := s.Text[s.Last:s.At]
			if s.Seen {
				_, printed, _ = strings.Cut(printed, "\n")
			}
			f.kind, f.output = sdk.BuildError, runlog.Head(printed, 12)
		}
		s.failures, s.byTitle[title] = append(s.failures, f), append(s.byTitle[title], f)
		s.explaining, s.start = f, s.End
	case file && test.Status == sdk.Passed:
		s.hollow++
	case !under.children:
		s.List(test)
	}
}

// recall takes a failure that the recap names again.
// The tree may be missing, and in older versions only its colour shows a failed suite.
func (s *spec) recall(indent int, title string) {
	queue, known := s.byTitle[title]
	if !known && indent == 0 {
		f := &failure{Test: sdk.Test{Name: title}, kind: sdk.Crash}
		if isFile(indent, title) {
			f.kind = sdk.BuildError
		}
		s.failures, queue = append(s.failures, f), []*failure{f}
	}
	if len(queue) > 0 {
		s.explaining, s.start, s.byTitle[title] = queue[0], s.End, queue[1:]
	}
}

func (s *spec) endError() {
	if f := s.explaining; f != nil && f.Message == "" {
		runlog.Explain(&f.Test, s.Text[s.start:s.At])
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
		s.counts, s.Open = map[string]int{word: n}, true
	case word != "duration_ms":
		s.counts[word] = n
	default:
		sum(&s.Run, s.counts)
		s.Took(value + "ms")
		s.counts, s.Open, s.levels = nil, false, nil
	}
	return true
}
