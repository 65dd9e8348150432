package pytest

import (
	"strings"
	"unicode/utf8"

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

func (p *progress) add(whole string) {
	line, counted := cutProgress(whole)
	results := resultsIn(line, counted)
	if results == 0 {
		p.addOutput(line)
		return
	}
	p.begun, p.results = true, p.results+results
	if counted {
		count := strings.Trim(whole[len(line):], "[ ]")
		done, total, _ := strings.Cut(count, "/")
		p.counted, p.partial = true, count != "100%" && done != total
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

// resultsIn counts the results in "id PASSED", in "file ..s", or with a count after it in "..s" or "PASSED".
func resultsIn(line string, counted bool) int {
	_, rest, isVerbose := cutID(line)
	if !isVerbose {
		rest = line
	}
	word, _, _ := strings.Cut(rest, " ")
	if _, known := statusOf(word); known && (isVerbose || counted) {
		return 1
	}
	space := strings.LastIndexByte(line, ' ')
	marks := line[space+1:]
	if strings.Trim(marks, progressMarks) == "" && (counted || strings.HasSuffix(line[:max(space, 0)], ".py")) {
		return len(marks)
	}
	return 0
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
