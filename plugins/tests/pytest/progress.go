package pytest

import (
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// progress follows how far a session's lines of results have come.
type progress struct {
	begun   bool // a test or a file of tests has started
	results int  // on lines that hold nothing else
	hidden  int  // the most passes that the other lines can hold, as they do under -s
	mixed   bool // there are such other lines
	counted bool // results come with a count, such as "[ 42%]"
	partial bool // the latest count shows that tests are still to run
}

func (s *session) progressLine(whole string) {
	p := &s.progress
	if n, ok := selected(whole); ok && len(s.outcomes) == 0 {
		if s.selected = n; p.results == 0 { // the lines so far were the header
			*p = progress{}
		}
		return
	}
	line, counted := cutProgress(whole)
	done, total, isFraction := strings.Cut(strings.Trim(whole[len(line):], "[ ]"), "/")
	if isFraction && s.selected > 0 && runlog.Int(total) != s.selected { // a test counts something of its own
		line, counted = whole, false
	}
	results := s.readResults(line, counted)
	if results == 0 {
		p.addOutput(line)
		return
	}
	p.begun, p.results = true, p.results+results
	if counted {
		p.counted, p.partial = true, done != "100%" && done != total
	}
}

// readResults returns how many a line surely shows: "id PASSED", "file ..s", or with a count after it "..s" or "PASSED".
func (s *session) readResults(line string, counted bool) int {
	if strings.HasPrefix(line, "[gw") {
		s.workerLine(line)
		return 0
	}
	id, rest, isVerbose := cutID(line)
	if isVerbose {
		s.endTest()
		s.pending, line = id, rest
		if strings.HasPrefix(line, "<- ") { // -vv names the file that an inherited test is in
			_, line, _ = strings.Cut(line[3:], " ")
		}
	} else if marks := scan.AfterLast(line, " "); strings.Trim(marks, progressMarks) == "" && (counted || strings.HasSuffix(line, ".py "+marks)) {
		if counted {
			s.marks[sdk.Passed] += strings.Count(marks, ".") + strings.Count(marks, "X")
			s.marks[sdk.Skipped] += strings.Count(marks, "s") + strings.Count(marks, "x")
			s.marks[sdk.Failed] += strings.Count(marks, "F") + strings.Count(marks, "E")
		}
		return len(marks)
	}
	word, rest, _ := strings.Cut(line, " ")
	status, isStatus := statuses[word]
	endsResult := counted || rest == "" || rest[0] == '(' || strings.HasSuffix(rest, "s") // a reason, or a duration
	if isStatus && s.pending != "" && endsResult {
		s.record(s.pending, status, "")
		s.pending = ""
	}
	if isStatus && (isVerbose || counted) {
		return 1
	}
	return 0
}

// endTest notes that pytest has gone on from a test. If that has no result, it may have replaced stdout, and so lost its own.
func (s *session) endTest() {
	if s.pending != "" {
		s.progress.hidden++
	}
}

// addOutput counts whatever could be a pass among what tests printed. Plugins write a pass as a symbol.
func (p *progress) addOutput(line string) {
	p.mixed = true
	symbols := len(line) - utf8.RuneCountInString(line)
	p.hidden += strings.Count(line, ".") + strings.Count(line, "X") + strings.Count(line, "PASSED") + symbols
	if first, _, _ := strings.Cut(line, " "); strings.HasSuffix(first, ".py") || strings.Contains(first, ".py::") {
		p.begun = true
		p.hidden-- // the dot in the file's name
	}
}

// check holds a summary against the results. Only a session that is seen from its start is sure to show all of them.
func (p *progress) check(run *runlog.Run, passed int, fromStart bool) {
	if p.partial && !run.Red() {
		run.Fault(sdk.CutOff, "the progress stops before the last test, so the summary is not this session's")
	}
	mayBeAbridged := !fromStart || p.counted && p.mixed
	run.Named(p.results+p.hidden, p.begun && !mayBeAbridged)
	run.CheckProgress(passed)
}

// workerLine reads xdist's "[gw0] [ 16%] PASSED id".
func (s *session) workerLine(line string) {
	for strings.HasPrefix(line, "[") {
		_, line, _ = strings.Cut(line, "] ")
	}
	word, id, _ := strings.Cut(strings.TrimRight(line, " "), " ")
	id, _, _ = strings.Cut(id, " <- ")
	if status, ok := statuses[word]; ok && strings.Contains(id, "::") {
		s.record(id, status, "")
	}
}

// cutID splits "file::name[any text] PASSED" after the node id.
func cutID(line string) (id, rest string, ok bool) {
	colons := strings.Index(line, "::")
	if colons < 1 || line[0] == ' ' || !strings.Contains(line[:colons], ".") {
		return "", "", false
	}
	end := colons
	for end < len(line) && line[end] != ' ' && line[end] != '[' {
		end++
	}
	if end < len(line) && line[end] == '[' {
		bracket := strings.LastIndexByte(line[end:], ']')
		for bracket >= 0 && !scan.Starts(line[end+bracket:], "] PASSED", "] FAILED", "] SKIPPED", "] ERROR", "] XFAIL", "] XPASS", "] <- ") {
			bracket = strings.LastIndexByte(line[end:end+bracket], ']')
		}
		if bracket < 0 {
			bracket = strings.Index(line[end:], "] ")
		}
		if end += bracket + 1; bracket < 0 {
			end = len(line)
		}
	}
	return line[:end], strings.TrimLeft(line[end:], " "), true
}

const progressMarks = ".sFExXRu,-y"

// cutProgress removes the "[ 60%]" or "[3/5]" that ends a line of results.
func cutProgress(line string) (string, bool) {
	if !strings.HasSuffix(line, "]") {
		return line, false
	}
	i := strings.LastIndexByte(line, '[')
	_, count := runlog.Indent(line[i+1:])
	_, rest, isNumber := runlog.Number(count)
	_, afterTotal, hasTotal := runlog.Number(strings.TrimPrefix(rest, "/"))
	isCount := isNumber && (rest == "%]" || hasTotal && afterTotal == "]")
	if i < 1 || line[i-1] != ' ' || !isCount {
		return line, false
	}
	return strings.TrimRight(line[:i], " "), true
}
