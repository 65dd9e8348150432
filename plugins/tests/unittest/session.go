package unittest

import (
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// summary is "Ran 5 tests in 0.1s" and "FAILED (errors=1)". Its failures count subtests and hooks too.
type summary struct {
	ran, failed, skipped int
	elapsed              time.Duration
}

func readSummary(match []string) summary {
	counts := runlog.Fields(strings.ReplaceAll(match[4], "=", ":"))
	s := summary{
		failed:  counts["failures"] + counts["errors"] + counts["unexpected successes"],
		skipped: counts["skipped"] + counts["expected failures"],
	}
	s.ran, _, _ = runlog.Number(match[1])
	s.elapsed, _ = runlog.Duration(match[2])
	if match[3] == "FAILED" {
		s.failed = max(s.failed, 1)
	}
	return s
}

// session is one run of unittest.
type session struct {
	runlog.Run
	tests    []*sdk.Test
	byName   map[[2]string]*sdk.Test
	running  *sdk.Test // it has begun, and has no outcome yet
	started  int
	unloaded int // modules that did not import, each of which unittest counts as a test
	reported int // failures with a traceback
}

func newSession() *session { return &session{byName: map[[2]string]*sdk.Test{}} }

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

func (s *session) fail(failure sdk.Test) {
	s.running = nil
	s.reported++
	switch {
	case isUnloaded(failure.Suite):
		s.unloaded++
		s.Fault(sdk.BuildError, failure.Name+" could not be imported:", failure.Message)
	case isHook(failure.Name):
		s.Fault(sdk.Crash, failure.Name+" of "+failure.Suite+" failed:", failure.Message)
	default:
		test := s.byName[[2]string{failure.Suite, failure.Name}]
		if test == nil {
			test = s.add(failure.Suite, failure.Name)
		}
		if test.Message == "" {
			*test = failure
		}
	}
}

func (s *session) finish(sum summary) *sdk.Run {
	for _, test := range s.tests {
		if test.Status == sdk.Failed && test.Message == "" && sum.failed == 0 { // the test only printed such a word
			test.Status = sdk.Passed
		}
		s.Count(*test)
	}
	s.Duration = sum.elapsed
	s.Failed = max(s.Failed, sum.failed-s.reported)
	switch {
	case s.started-s.Skipped > sum.ran: // Python 3.12.1 does not count skipped tests
		s.Fault(sdk.CutOff, fmt.Sprintf("%d tests began, but the summary has %d", s.started, sum.ran))
	case s.started < sum.ran:
		s.Skipped = max(s.Skipped, sum.skipped)
		s.Passed = max(0, sum.ran-s.unloaded-s.Failed-s.Skipped)
	}
	return s.Done()
}

// unfinished returns what there is of a session that has no summary.
func (s *session) unfinished() *sdk.Run {
	if s.running != nil {
		s.running.Status, s.running.Message = sdk.Failed, "the test never finished"
	}
	for _, test := range s.tests {
		s.Count(*test)
	}
	return s.Done()
}
