package unittest

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// session is one run of unittest, up to its summary.
type session struct {
	tests    []*sdk.Test
	byName   map[[2]string]*sdk.Test
	running  *sdk.Test // it has begun, and has no outcome yet
	started  int
	unloaded int // modules that did not import, each of which unittest counts as a test
	reported int // failures with a traceback
}

func isHook(name string) bool {
	return name == "setUpClass" || name == "tearDownClass" || name == "setUpModule" || name == "tearDownModule"
}

func isUnloaded(class string) bool {
	return class == "unittest.loader._FailedTest" || class == "unittest.loader.ModuleImportFailure"
}

// start lists a test as passed: every failure is reported again after the tests.
func (s *session) start(class, name string) {
	if s.running = nil; isHook(name) {
		return
	}
	if s.started++; !isUnloaded(class) {
		s.running = s.add(class, name)
	}
}

func (s *session) add(class, name string) *sdk.Test {
	if s.byName == nil {
		s.byName = map[[2]string]*sdk.Test{}
	}
	test := &sdk.Test{Suite: class, Name: name, Status: sdk.Passed}
	s.tests, s.byName[[2]string{class, name}] = append(s.tests, test), test
	return test
}

// outcome looks for the running test's outcome, which follows whatever the test printed.
func (s *session) outcome(line string) {
	if s.running == nil {
		return
	}
	isSkip := runlog.Has(line, "skipped '", `skipped "`) || strings.HasSuffix(line, "expected failure")
	isSubtest := strings.HasPrefix(line, "  "+s.running.Name+" (")
	switch {
	case isSkip && !isSubtest:
		s.running.Status = sdk.Skipped
	case isSkip, strings.HasSuffix(line, "ok"):
	case strings.HasSuffix(line, "... FAIL"), strings.HasSuffix(line, "... ERROR"), line == "FAIL", line == "ERROR", strings.HasSuffix(line, "unexpected success"):
		s.running.Status = sdk.Failed
	default:
		return
	}
	s.running = nil
}

func (r *reader) fail(failure sdk.Test) {
	r.running = nil
	r.reported++
	switch {
	case isUnloaded(failure.Suite):
		r.unloaded++
		r.Fault(sdk.BuildError, failure.Name+" could not be imported:", failure.Message)
	case isHook(failure.Name):
		r.Fault(sdk.Crash, failure.Name+" of "+failure.Suite+" failed:", failure.Message)
	default:
		test := r.byName[[2]string{failure.Suite, failure.Name}]
		if test == nil {
			test = r.add(failure.Suite, failure.Name)
		}
		if test.Message == "" {
			*test = failure
		}
	}
}

func (s *session) counted() *runlog.Run {
	var run runlog.Run
	for _, test := range s.tests {
		run.Count(*test)
	}
	return &run
}

// summary reads the match of "Ran 5 tests in 0.1s" and "FAILED (errors=1)". Its failures count subtests and hooks too.
func (r *reader) summary(m []string) {
	total, counts := runlog.Int(m[1]), runlog.Fields(strings.ReplaceAll(m[4], "=", ":"))
	failed := counts["failures"] + counts["errors"] + counts["unexpected successes"]
	if m[3] == "FAILED" {
		failed = max(failed, 1)
	}
	for _, test := range r.tests {
		if test.Status == sdk.Failed && test.Message == "" && failed == 0 { // the test only printed such a word
			test.Status = sdk.Passed
		}
	}
	run := r.counted()
	run.Failed = max(run.Failed, failed-r.reported)
	switch {
	case r.started-run.Skipped > total: // Python 3.12.1 does not count skipped tests
		r.Fault(sdk.CutOff, fmt.Sprintf("%d tests began, but the summary has %d", r.started, total))
	case r.started < total:
		run.Skipped = max(run.Skipped, counts["skipped"]+counts["expected failures"])
		run.Passed = max(0, total-r.unloaded-run.Failed-run.Skipped)
	}
	r.Add(run.Done())
	r.Took(m[2])
	if r.started == 0 {
		r.CheckProgress(run.Passed)
	}
	r.session = session{}
}
