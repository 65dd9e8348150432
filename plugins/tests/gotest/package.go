package gotest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// lines keeps the latest lines of some output.
type lines []string

func (l *lines) add(line string) {
	if len(*l) == 2*runlog.MessageLines {
		*l = (*l)[:copy(*l, (*l)[runlog.MessageLines:])]
	}
	*l = append(*l, line)
}

func (l lines) String() string {
	return runlog.Message(strings.Join(l[max(0, len(l)-runlog.MessageLines):], "\n"))
}

type test struct {
	name   string
	status sdk.Status
	order  int
	parent bool
	output lines

	// Where markers run into what tests print, these stand in for a missing start or result.
	printed *sdk.Status // what a line of output gave as its result
	guessed bool        // only a line of output says that it started
}

// pack is one package's test binary, from its first line to its result.
type pack struct {
	running  map[string]*test
	done     map[string]*test
	results  []*test
	started  int
	passes   int // among results
	unlisted int // passes beyond those
	leaves   int
	spare    *test // an unlisted test, to be used again

	verbose  bool
	unbuilt  bool   // an event's output says that it did not build
	closing  string // the binary's own last word: PASS, FAIL or none
	output   lines  // printed outside any test
	panic    lines
	panicked *test
}

func newPack() *pack { return &pack{running: map[string]*test{}, done: map[string]*test{}} }

func (p *pack) start(name string) *test {
	p.verbose = true
	p.settle(p.running[name]) // under -count
	t := p.spare
	if p.spare = nil; t == nil {
		t = new(test)
	}
	p.started++
	*t = test{name: name, order: p.started, output: t.output[:0]}
	p.running[name] = t
	// The name of a subtest may hold slashes of its own.
	for range 8 {
		i := strings.LastIndexByte(name, '/')
		if i < 0 {
			break
		}
		if name = name[:i]; p.running[name] != nil {
			p.running[name].parent = true
			break
		}
	}
	return t
}

// settle ends a running test that got no result of its own, if its output tells what became of it.
func (p *pack) settle(t *test) bool {
	switch {
	case t == nil:
		return false
	case t.printed != nil:
		p.finish(t.name, *t.printed)
	case t.guessed:
		delete(p.running, t.name)
	default:
		return false
	}
	return true
}

// finish records a result, and returns the test that any further output belongs
// to. A result for a test that never started is some test's output, unless the
// run prints no starts. Under -count a failure stands, and a pass beats a skip.
func (p *pack) finish(name string, status sdk.Status) (*test, bool) {
	t := p.running[name]
	var earlier *test
	if p.passes < runlog.MaxPassed || status != sdk.Passed {
		earlier = p.done[name]
	}
	switch {
	case t != nil:
		delete(p.running, name)
	case earlier != nil:
		t = earlier
	case p.verbose:
		return nil, false
	default:
		t = &test{name: name}
	}
	if status == sdk.Passed && !t.parent {
		p.leaves++
	}
	switch {
	case earlier != nil:
		if status == sdk.Failed && earlier.status != sdk.Failed {
			earlier.status, earlier.output = status, t.output
			return earlier, true
		}
		if status == sdk.Passed && earlier.status == sdk.Skipped {
			earlier.status = status
			p.passes++
		}
		return t, true
	case status != sdk.Passed:
	case p.passes == runlog.MaxPassed:
		p.unlisted++
		p.spare = t
		return nil, true
	default:
		p.passes++
		t.output = nil
	}
	t.status = status
	p.done[name] = t
	p.results = append(p.results, t)
	return t, true
}

// print records a line of output, from a test or, given nil, from the package.
func (p *pack) print(t *test, line string) {
	switch {
	case line == "PASS" || line == "FAIL":
		p.closing = line
	case scan.Starts(line, "panic: ", "fatal error: ") && (p.panic == nil || p.closing != ""):
		p.panic, p.panicked, p.closing = lines{line}, t, ""
	case p.panic != nil && len(p.panic) < 1000 && t == p.panicked:
		p.panic = append(p.panic, line)
	case t != nil && (p.closing == "" || len(p.running) > 0):
		t.output.add(line)
	default:
		p.output.add(line)
	}
}

// close adds the package to the tally. Its outcome is "ok", "FAIL", or "" when the log ends first.
func (t *tally) close(p *pack, name, outcome string) {
	t.seen = true
	unfinished := p.endRunning()
	crashed := p.panic != nil && p.closing == "" && outcome != "ok"
	failed := t.Failed
	t.Tests = slices.Grow(t.Tests, len(p.results))
	for _, result := range p.results {
		test := sdk.Test{Suite: name, Name: result.name, Status: result.status}
		if result.status == sdk.Failed {
			p.explain(&test, result, crashed)
		}
		t.Count(test)
	}
	t.Passed += p.unlisted
	t.leaves += p.leaves
	name = cmp.Or(name, "a test binary")
	switch {
	case crashed:
		t.Fault(sdk.Crash, name+" crashed:", p.panicText())
	case outcome == "":
		t.cut = true
	case len(unfinished) > 0:
		t.Fault(sdk.Crash, name+" exited during "+unfinished[0], p.output.String())
	case outcome == "FAIL" && t.Failed == failed, p.closing == "FAIL" && !t.Red():
		t.Fault(sdk.Crash, name+" failed outside its tests", p.output.String())
	}
}

// endRunning fails the tests that never finished, and returns their names.
func (p *pack) endRunning() (unfinished []string) {
	for _, open := range slices.SortedFunc(maps.Values(p.running), func(a, b *test) int { return a.order - b.order }) {
		if !p.settle(open) && !strings.HasPrefix(open.name, "Benchmark") { // which get no result unless they fail
			unfinished = append(unfinished, open.name)
			open.output.add("the test never finished")
			p.finish(open.name, sdk.Failed)
		}
	}
	return unfinished
}

// explain gives a failure its message and place.
func (p *pack) explain(failure *sdk.Test, t *test, crashed bool) {
	failure.Message = t.output.String()
	failure.File, failure.Line = place(t.output)
	if t == p.panicked || crashed && p.panicked != nil && strings.HasPrefix(t.name, p.panicked.name+"/") {
		failure.Message = strings.TrimSpace(failure.Message + "\n" + p.panicText())
		if file, line, ok := runlog.CutPlace(path.Base(p.testFrame())); ok {
			failure.File, failure.Line = file, line
		}
	}
}

// panicText is the panic without the stacks, but for the frame in a test file.
func (p *pack) panicText() string {
	text, _, _ := strings.Cut(strings.Join(p.panic[:min(len(p.panic), 12)], "\n"), "\ngoroutine ")
	if frame := p.testFrame(); frame != "" {
		return strings.TrimSpace(text) + "\nat " + frame
	}
	return strings.TrimSpace(text)
}

// testFrame returns the first place of the panic's stack that is in a test file, or "".
func (p *pack) testFrame() string {
	for _, line := range p.panic {
		if strings.HasPrefix(line, "\t") && strings.Contains(line, "_test.go:") {
			return runlog.Between(strings.TrimSpace(line), "", " +0x")
		}
	}
	return ""
}

// place picks the last "x_test.go:12: " line, else the last in any file: t.Log
// and t.Fatal print alike, and logs come first.
func place(output lines) (file string, line int) {
	for _, text := range output {
		name, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
		n, rest, ok := runlog.Number(rest)
		isPlace := ok && strings.HasPrefix(rest, ":") && strings.HasSuffix(name, ".go") && !strings.Contains(name, " ")
		if isPlace && (strings.HasSuffix(name, "_test.go") || !strings.HasSuffix(file, "_test.go")) {
			file, line = name, n
		}
	}
	return file, line
}

// compile records a line that the compiler printed about a package.
func (t *tally) compile(name, line string) {
	name, _, _ = strings.Cut(name, " ")
	name = strings.TrimSuffix(strings.TrimSuffix(strings.Trim(name, "[]"), ".test"), "_test")
	if t.compilers[name] == nil {
		t.compilers[name] = new(lines)
	}
	if t.compiling = t.compilers[name]; len(*t.compiling) < 20 && line != "" && !strings.HasPrefix(line, "# ") {
		t.compiling.add(line)
	}
}

// unbuilt records a package that did not build. The fault may be in a dependency,
// whose errors are then the latest.
func (t *tally) unbuilt(name string) {
	t.seen = true
	why := cmp.Or(t.compilers[name], t.compiling, new(lines))
	t.Fault(sdk.BuildError, name+" did not build:", why.String())
}

// unclaimedErrors records a compile error whose package got no result line, as in a log that was cut.
func (t *tally) unclaimedErrors() {
	if !t.seen || t.Red() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(t.compilers)) {
		// Under -gcflags=-m the compiler's remarks have the form of errors.
		if output := *t.compilers[name]; slices.ContainsFunc(output, diagnostic().MatchString) && !runlog.Has(output.String(), "warning", "inlin", "escape", "leaking param") {
			t.unbuilt(name)
		}
	}
}

// diagnostic is "a.go:3:2: text". A test's log lines have no column.
var diagnostic = scan.Regexp(`\.go:\d+:\d+: `)

// cover reads the coverage on a package's result line.
func (t *tally) cover(line string) {
	t.Cover(runlog.Percent(runlog.Between(line, "coverage: ", " ")), nil)
}
