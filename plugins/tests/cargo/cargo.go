// Package cargo reads the output of "cargo test" and "cargo nextest run".
package cargo

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names a test by its binary and its path in it.
var Plugin = &sdk.Adapter{
	Name:  "cargo",
	Doc:   "cargo test, with or without -q, and cargo nextest",
	Parse: parse,
}

type reader struct {
	runlog.Console
	launched bool // the latest line announced a binary
	suite    string
	binary   *binary
	compiler int // where the compiler's first error starts, or -1
	panics   panics
	nextest  *nextest
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	r := reader{compiler: -1, panics: panics{}}
	r.Follow(output.Text, r.line, "test result: ", " across ", "\nrunning ", "\nerror: could not compile", "\nerror: failed to run custom")
	r.abandon()
	r.Open = r.launched || r.nextest != nil
	if r.nextest != nil {
		r.endNextest()
	}
	return r.Result(), nil
}

// line reports whether the line is surely cargo's.
func (r *reader) line(line string) bool {
	if line == "" {
		return false
	}
	r.panics.note(line, r.Here())
	if r.nextestLine(line) || r.nextest != nil {
		return true
	}
	b := r.binary
	r.launched = false
	indent, body := runlog.Indent(line)
	switch {
	case strings.HasPrefix(line, "test result: "):
		return r.resultLine(line)
	case b != nil && b.captured:
		b.startList(line)
	case indent > 0 && (isLaunch(body) || b == nil && strings.HasPrefix(body, "Running ")):
		r.abandon()
		r.suite, r.launched = suiteOf(body), isLaunch(body)
	case strings.HasPrefix(line, "running ") && plan().MatchString(line):
		r.abandon()
		r.Begin()
		r.binary = &binary{planned: runlog.Int(line[len("running "):]), failed: map[string]bool{}}
	case scan.Starts(line, "error: ", "error["):
		return r.errorLine(line)
	case strings.HasPrefix(body, "process didn't exit successfully") && r.Seen:
		if !strings.HasSuffix(body, "(exit status: 101)") || !r.Red() {
			r.Fault(sdk.Crash, body)
		}
	case b != nil:
		r.progress(line)
	}
	return false
}

var plan = scan.Regexp(`^running \d{1,9} tests?$`)

// isLaunch spots the line by which cargo surely announces a test binary.
func isLaunch(line string) bool {
	return strings.HasPrefix(line, "Doc-tests ") || strings.HasPrefix(line, "Running ") && strings.Contains(line, "deps")
}

func (r *reader) errorLine(line string) bool {
	switch {
	case scan.Starts(line, "error: could not compile", "error: failed to run custom build command"):
		why := ""
		if r.compiler >= 0 {
			why = runlog.Head(r.Text[r.compiler:r.At], 20)
		}
		r.Fault(sdk.BuildError, strings.TrimPrefix(line, "error: "), why)
		r.compiler = -1
		return true
	case scan.Starts(line, "error: test failed", "error: doctest failed"):
		if r.abandon(); !r.Red() {
			r.Fault(sdk.Crash, strings.TrimPrefix(line, "error: "))
		}
		return true
	case r.binary == nil && r.Seen && !r.Red() && runlog.Has(line, " target failed", " targets failed", " manifest ", "no test target", "failed to select a version"):
		r.Fault(sdk.BuildError, strings.TrimPrefix(line, "error: "))
		return true
	case r.compiler < 0:
		r.compiler = r.At
	}
	return false
}

// suiteOf turns "Running unittests src/lib.rs (target/debug/deps/shop-5079)" into "shop src/lib.rs".
func suiteOf(line string) string {
	if crate, ok := strings.CutPrefix(line, "Doc-tests "); ok {
		return crate + " doc"
	}
	source, program, ok := strings.Cut(strings.TrimPrefix(line[len("Running "):], "unittests "), " (")
	if !ok {
		source, program = "", source
	}
	program = program[strings.LastIndexAny(program, `/\`)+1:]
	if i := strings.LastIndexByte(program, '-'); i >= 0 {
		program = program[:i]
	}
	return strings.TrimSpace(program + " " + source)
}

// resultLine reads "test result: ok. 2 passed; 0 failed; ...". One that is in a
// test's output, or does not add up to the plan, is a look-alike.
func (r *reader) resultLine(line string) bool {
	outcome, list, _ := strings.Cut(line[len("test result: "):], ". ")
	list, elapsed, _ := strings.Cut(list, "; finished in ")
	counts := runlog.Counts(list, ";")
	if _, ok := counts["ignored"]; !ok {
		return false
	}
	b := r.binary
	ran := counts["passed"] + counts["failed"] + counts["ignored"] + counts["measured"]
	if b != nil && (b.captured || ran != b.planned && outcome == "ok") {
		return false
	}
	if b != nil {
		r.Expect(ran, b.planned)
	}
	if outcome != "ok" && counts["failed"] == 0 {
		r.Fault(sdk.Crash, line)
	}
	r.Sum(counts["passed"], counts["failed"], counts["ignored"])
	r.Took(elapsed)
	r.endBinary()
	return true
}

// abandon ends a binary that printed no result.
func (r *reader) abandon() {
	if b := r.binary; b != nil {
		r.Cut = true
		r.Sum(b.tests.Passed, len(b.failures), b.tests.Skipped)
	}
	r.endBinary()
}

func (r *reader) endBinary() {
	if b := r.binary; b != nil {
		r.Add(&sdk.Run{Tests: b.tests.Tests})
		for _, name := range b.failures {
			test := sdk.Test{Suite: r.suite, Name: stable(name)}
			r.panics.explain(&test, name)
			r.List(test)
		}
		r.panics = panics{}
	}
	r.binary, r.Open = nil, false
}
