// Go-adapter teaches verdict the output of Python's unittest. See README.md.
package main

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/sdk"
)

var plugin = &sdk.Adapter{
	Name:  "unittest",
	Doc:   "Python's unittest; with -v, every test by name",
	Parse: parse,
}

func main() { sdk.Serve(plugin) }

var (
	progress = regexp.MustCompile(`^(\w+) \(([\w.]+)\) \.\.\. ?(.*)$`)
	failure  = regexp.MustCompile(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)(.*)$`)
	frame    = regexp.MustCompile(`^  File "(.+)", line (\d+)`)
	ran      = regexp.MustCompile(`^Ran (\d+) tests? in ([\d.]+s)$`)
	summary  = regexp.MustCompile(`^(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$`)
)

// parse only reports what it read. verdict decides whether that is green.
func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	for line := range strings.SplitSeq(output.Text, "\n") {
		r.read(line)
	}
	if !r.known {
		return nil, nil
	}
	return &r.run, nil
}

type reader struct {
	run      sdk.Run
	known    bool   // the log is unittest's
	previous string // the last line that was not blank
	open     bool   // the last test is a failure whose traceback is being read
}

func (r *reader) read(line string) {
	if line == "" {
		return
	}
	previous := r.previous
	r.previous = line
	if m := summary.FindStringSubmatch(line); m != nil && ran.MatchString(previous) {
		r.finish(ran.FindStringSubmatch(previous), m[1], m[2])
	} else if m := failure.FindStringSubmatch(line); m != nil && strings.HasPrefix(previous, "======") {
		r.fail(m[1], m[2], m[3])
	} else if m := progress.FindStringSubmatch(line); m != nil {
		r.progress(m[1], m[2], m[3])
	} else if r.open {
		r.traceback(line)
	}
}

// progress notes passes and skips. Failures come later, with their tracebacks.
func (r *reader) progress(name, id, outcome string) {
	r.known, r.run.Finished = true, false
	test := sdk.Test{Suite: strings.TrimSuffix(id, "."+name), Name: name, Status: sdk.Passed}
	if strings.HasPrefix(outcome, "skipped") || outcome == "expected failure" {
		test.Status = sdk.Skipped
	} else if outcome != "ok" {
		return
	}
	r.run.Tests = append(r.run.Tests, test)
}

func (r *reader) fail(name, id, subtest string) {
	r.known, r.run.Finished, r.open = true, false, true
	r.run.Tests = append(r.run.Tests, sdk.Test{Suite: strings.TrimSuffix(id, "."+name), Name: name + subtest, Status: sdk.Failed})
	// Either of these hides tests, so that no pass rate can be trusted.
	if strings.HasPrefix(id, "unittest.loader.") {
		r.run.Errors = append(r.run.Errors, sdk.RunError{Kind: sdk.BuildError, Message: name + " could not be imported"})
	} else if strings.HasPrefix(name, "setUp") || strings.HasPrefix(name, "tearDown") {
		r.run.Errors = append(r.run.Errors, sdk.RunError{Kind: sdk.Crash, Message: name + " of " + id + " failed"})
	}
}

// traceback keeps the innermost frame, and the first line after it.
func (r *reader) traceback(line string) {
	test := &r.run.Tests[len(r.run.Tests)-1]
	if m := frame.FindStringSubmatch(line); m != nil {
		test.File, test.Line = m[1], number(m[2])
	} else if test.File != "" && line[0] != ' ' {
		test.Message, r.open = line, false
	}
}

// finish adds one run's closing lines: "Ran 5 tests in 0.1s", "FAILED (errors=1)".
func (r *reader) finish(total []string, outcome, details string) {
	r.known, r.run.Finished, r.open = true, true, false
	counts := map[string]int{}
	for pair := range strings.SplitSeq(details, ", ") {
		name, count, _ := strings.Cut(pair, "=")
		counts[name] = number(count)
	}
	failed := counts["failures"] + counts["errors"] + counts["unexpected successes"]
	if outcome == "FAILED" {
		failed = cmp.Or(failed, 1)
	}
	skipped := counts["skipped"] + counts["expected failures"]
	took, _ := time.ParseDuration(total[2])
	r.run.Passed += max(0, number(total[1])-failed-skipped) // each failed subtest counts as a failure
	r.run.Failed += failed
	r.run.Skipped += skipped
	r.run.Duration += took
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
