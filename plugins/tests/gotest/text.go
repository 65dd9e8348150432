package gotest

import (
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// reader follows plain and -v output, where a package is named only after its tests.
type reader struct {
	*tally
	text     string
	verbose  bool
	pack     *pack
	current  *test
	building string // the package under whose "# name" heading we are
	printed  int    // package lines before this offset are a test's output
}

func (t *tally) readText(text string) {
	r := &reader{tally: t, text: text, verbose: runlog.Has(text, "\n=== RUN"), pack: newPack()}
	for at, line := range runlog.Lines(text) {
		r.line(at, line)
	}
	switch p := r.pack; {
	case p.closing == "FAIL" && len(p.results) > 0: // a test binary that was run by hand
		t.close(p, "", "FAIL")
	case p.started > 0 || len(p.results) > 0:
		t.close(p, "", "")
	case p.closing == "FAIL" && t.seen && !t.Red():
		t.Fault(sdk.Crash, "go test ended with FAIL", p.output.String())
	case p.panic != nil && t.seen && !t.Red():
		t.Fault(sdk.Crash, p.panicText())
	}
}

func (r *reader) line(at int, line string) {
	if line == "" || line[0] == '{' && strings.Contains(line, `Action"`) {
		return
	}
	p := r.pack
	if i := markerAt(line, p.verbose); i > 0 {
		p.print(r.current, line[:i])
		line = line[i:]
	}
	if r.marker(line) || r.result(line) {
		return
	}
	if result, ok := packageLine(line); ok && !r.isOutput(at) {
		r.closePackage(result, line)
		return
	}
	switch {
	case strings.HasPrefix(line, "# ") && len(p.running) == 0:
		r.building = line[2:]
		r.compile(r.building, "")
	case r.building != "":
		r.compile(r.building, line)
		p.print(nil, line)
	case line[0] == '\t' && strings.Contains(line, "\tcoverage: ") && r.current == nil:
		r.seen = true // a package with no test files, under -cover
	default:
		p.print(r.current, line)
	}
}

// marker follows a "=== RUN" or its kin, and reports whether the line is one.
func (r *reader) marker(line string) bool {
	if len(line) <= 10 || line[:4] != "=== " {
		return false
	}
	switch name := strings.TrimSpace(line[9:]); line[4:9] {
	case "RUN  ":
		r.current, r.building, r.pack.closing = r.pack.start(name), "", ""
	case "CONT ", "NAME ":
		r.current = r.pack.running[name]
	case "PAUSE":
	default:
		return false
	}
	return true
}

// result records a test's result, and reports whether the line is one.
func (r *reader) result(line string) bool {
	p := r.pack
	before, name, status, ok := resultLine(line)
	mayBeReal := p.verbose || status == sdk.Failed || !r.verbose
	if !ok || !mayBeReal {
		return false
	}
	if r.current != nil && strings.TrimSpace(before) != "" {
		p.print(r.current, before)
	}
	if isLogged(before, name) {
		if open := p.running[name]; open != nil && !strings.Contains(before, ".go:") {
			open.printed = new(status) // the test may have printed the indent itself
		}
		return false
	}
	t, ok := p.finish(name, status)
	if ok {
		r.current, r.building, p.closing = t, "", ""
	}
	return ok
}

// markerAt returns the offset of a "=== RUN" or its kin that follows output
// without a line end, or 0. The marker must end the line with one test's name.
func markerAt(line string, verbose bool) int {
	if !verbose || line == "" || !strings.Contains(line[1:], "=== ") { // far quicker than the search from the end
		return 0
	}
	i := strings.LastIndex(line, "=== ")
	if i <= 0 || !scan.Starts(line[i:], "=== RUN   ", "=== CONT  ", "=== NAME  ", "=== PAUSE ") {
		return 0
	}
	if name := line[i+len("=== RUN   "):]; strings.Contains(name, " ") || isLogged(line[:i], "") {
		return 0
	}
	return i
}

// isLogged reports whether what precedes a marker shows that t.Log printed it.
// That indents by four spaces, and so does only a subtest's real result.
func isLogged(before, name string) bool {
	return strings.HasPrefix(before, "    ") && !strings.Contains(name, "/")
}

func (r *reader) closePackage(result packageResult, line string) {
	p := r.pack
	r.pack, r.current, r.building = newPack(), nil, ""
	if passed, ok := r.reported[result.name]; ok && passed == (result.outcome != "FAIL") && (!passed || !p.hasFailure()) {
		return // events gave this result already
	}
	if result.unbuilt {
		r.unbuilt(result.name)
		if r.pack = p; p.started == 0 && len(p.results) == 0 {
			r.pack = newPack()
		}
		return
	}
	ran := result.outcome != "?" && !strings.Contains(line, "[no tests to run]")
	namesNoPass := !p.verbose && p.passes == 0 && (len(p.results) > 0 || !r.verbose)
	if ran {
		r.Uncounted = r.Uncounted || namesNoPass
		r.cover(line)
	}
	r.Duration += result.elapsed
	r.close(p, result.name, result.outcome)
}

func (p *pack) hasFailure() bool {
	return len(p.running) > 0 || slices.ContainsFunc(p.results, func(t *test) bool { return t.status == sdk.Failed })
}

// isOutput reports whether the package line at this offset was printed by a
// test: one that is running gets its result before another package starts.
func (r *reader) isOutput(at int) bool {
	if len(r.pack.running) == 0 || at < r.printed {
		return at < r.printed
	}
	for next, line := range runlog.Lines(r.text[at:]) {
		if name, ok := strings.CutPrefix(line, "=== RUN   "); ok && !strings.Contains(name, "/") {
			break
		}
		if _, name, _, ok := resultLine(line); ok && r.pack.running[name] != nil {
			r.printed = at + next
			return true
		}
	}
	return false
}

var resultMarks = []string{sdk.Failed: "--- FAIL:", sdk.Passed: "--- PASS:", sdk.Skipped: "--- SKIP:"}

// resultLine reads "--- FAIL: TestX (0.00s)", which follows any output that lacks a line end.
func resultLine(line string) (before, name string, status sdk.Status, ok bool) {
	if !strings.HasSuffix(line, ")") && !strings.HasPrefix(line, "--- FAIL: ") {
		return "", "", 0, false
	}
	line, timed := runlog.Untimed(line)
	space := strings.LastIndexByte(line, ' ')
	start := space - len("--- PASS:")
	if start < 0 || !timed && start > 0 {
		return "", "", 0, false
	}
	i := slices.Index(resultMarks, line[start:space])
	return line[:start], line[space+1:], sdk.Status(i), i >= 0
}

type packageResult struct {
	outcome, name string
	unbuilt       bool
	elapsed       time.Duration
}

// packageLine reads "ok  	pkg	0.01s" and its kin, also where tabs have become spaces.
func packageLine(line string) (result packageResult, ok bool) {
	if !scan.Starts(line, "ok ", "ok\t", "FAIL\t", "FAIL ", "? ") {
		// Output without a line end runs into the result of a binary that died.
		i := strings.Index(line, "FAIL\t")
		if i < 0 || line[0] == ' ' || line[0] == '\t' {
			return result, false
		}
		line = line[i:]
	}
	if _, rest, isNumber := runlog.Number(line[min(len(line), len("ok ")):]); isNumber && (rest == "" || rest[0] == ' ') { // TAP
		return result, false
	}
	fields := strings.Fields(line[:min(len(line), 1000)])
	if len(fields) < 3 {
		return result, false
	}
	result.outcome, result.name = fields[0], fields[1]
	switch {
	case result.outcome == "?":
		return result, strings.HasSuffix(line, "[no test files]")
	case fields[2] == "[build" || fields[2] == "[setup":
		result.unbuilt = true
		return result, result.outcome == "FAIL"
	case fields[2] == "(cached)":
		return result, true
	}
	result.elapsed, ok = runlog.Duration(fields[2])
	return result, ok && !strings.HasSuffix(fields[2], "ms")
}
