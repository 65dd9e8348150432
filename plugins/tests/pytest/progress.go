package pytest

import "strings"

// progress follows how far a session's lines of results have come.
type progress struct {
	results int
	partial bool // the latest count, such as "[ 42%]", shows that tests are still to run
	mixed   bool // other lines came after the header, so results may have been missed
}

// endHeader forgets the lines before "collected 7 items".
func (p *progress) endHeader() { p.mixed = p.mixed && p.results > 0 }

func (p *progress) add(whole string) {
	line, counted := cutProgress(whole)
	results := resultsIn(line, counted)
	p.results += results
	p.mixed = p.mixed || results == 0
	if counted && results > 0 {
		count := strings.Trim(whole[len(line):], "[ ]")
		done, total, _ := strings.Cut(count, "/")
		p.partial = count != "100%" && done != total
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

// stopsEarly reports whether the results fall short of a summary with this many
// passes. Only a session with its header is sure to show all of them.
func (p *progress) stopsEarly(passed int, headed bool) bool {
	return p.partial || headed && !p.mixed && p.results > 0 && p.results < passed
}
