package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

func tests(e *Evidence) (o Outcome) {
	if len(e.Untested) > 0 {
		o.addWarning(in(e.Untested[0], 0, Reason(codes.NotTested, "give them tests, in a project that verdict runs", "no test suite covers %s", text.List(e.Untested))))
	}
	if len(e.Moved) > 0 {
		o.fail(codes.TreeChanged, "let nothing else write to the workspace, and try again", "the tests' results are not for this tree, which changed while they ran: %s", text.List(e.Moved))
	}
	if len(e.Suites) == 0 && e.SuitesAside > 0 {
		return o.unknown("no test suite covers the change")
	}
	if len(e.Suites) == 0 {
		o.fail(codes.NoTests, e.commandAdvice(), "no test command was found: no ecosystem knows of tests in this workspace")
	}
	var details []string
	for _, s := range e.Suites {
		g, name := e.count(s), e.prefix(s)
		for _, fault := range s.Now.Errors {
			code, fix := runErrorAdvice(fault.Kind)
			reason := Reason(code, fix, "%s%s", name, fault.Message)
			o.askIf(code == codes.BuildFailed && e.isRedStep(s, reason), e, reason)
		}
		if len(s.Now.Errors) == 0 {
			o.checkRate(e, g, s, name)
			o.checkCoverage(e, s.Now.Coverage, name)
		}
		if len(g.excused) > 0 {
			o.warn(codes.KnownFailures, "fix them when you can", "%s%s still failing, and not held against this work: %s", name, text.Count(len(g.excused), "known failure"), text.List(g.excused))
		}
		if len(s.Now.Flaky) > 0 {
			o.warn(codes.FlakyTests, "make them pass every time", "%spassed only on a retry: %s", name, text.List(s.Now.Flaky))
		}
		details = append(details, name+s.Now.Summary())
	}
	return o.holds(strings.Join(details, "; "))
}

func (e *Evidence) commandAdvice() string {
	if e.Hook {
		return "add tests; if there are some, tell the user that verdict.hcl needs a tests block"
	}
	return `give the test command after "--", or add a tests block to verdict.hcl`
}

// prefix names a suite in a message, if there are several.
func (e *Evidence) prefix(s Suite) string {
	isNestedProject := s.Suite.Ecosystem != "" && s.Suite.Dir != ""
	if len(e.Suites)+e.SuitesAside == 1 && !isNestedProject {
		return ""
	}
	return s.Now.Name + ": "
}

func (o *Outcome) checkRate(e *Evidence, g passCount, s Suite, name string) {
	failing := text.Count(int(g.failed), "test") + " failed"
	if s.Now.Counted {
		failing = fmt.Sprintf("%d of %s failed", g.failed, text.Count(int(g.passed+g.failed), "test"))
	}
	if len(g.failing) > 0 {
		failing += ": " + nameList(g.failing)
	}
	switch {
	case g.passed == 0 && g.failed == 0:
		o.fail(codes.NoTests, "add a test that passes", "%sno test passed", name)
	case g.failed == 0:
	case g.passed > 0 && g.exactRate().Cmp(decimal(e.Thresholds.PassRate)) >= 0:
		o.warn(codes.FailuresAllowed, "fix them when you can", "%s%s; the mode allows that", name, failing)
	default:
		if e.Thresholds.PassRate < 1 {
			failing += fmt.Sprintf(" (pass rate %s, needs %s)", percent(g.rate()), percent(e.Thresholds.PassRate))
		}
		broke := regression(e)
		mayBeWanted := len(broke.Reasons) == len(broke.Questions)
		o.askIf(mayBeWanted, e, Reason(codes.TestsFailed, "make the failing tests pass by changing the code", "%s%s", name, failing), g.failing...)
	}
}

// isRedStep reports whether a failure to build comes of tests that were written before their code, in this turn or one that is still open.
func (e *Evidence) isRedStep(s Suite, reason result.Reason) bool {
	return (e.changesOnly(sdk.TestRole) && compare.Index(s.Before).Whole) || slices.ContainsFunc(e.Open, record.Question{Reason: reason}.Is)
}

func (o *Outcome) checkCoverage(e *Evidence, got *result.Coverage, name string) {
	got = cmp.Or(got, new(result.Coverage))
	for _, c := range []struct {
		what  string
		got   *float64
		least float64
	}{{"line", got.Lines, e.Gate.Coverage.Lines}, {"branch", got.Branches, e.Gate.Coverage.Branches}} {
		switch {
		case c.least == 0:
		case c.got == nil:
			o.fail(codes.CoverageMissing, "make the test command report coverage", "%sthe gate needs %g%% %s coverage, and the run reports none", name, c.least, c.what)
		case *c.got < c.least:
			o.fail(codes.CoverageLow, "add tests for the code that is not covered", "%s%s coverage is %g%%, needs %g%%", name, c.what, *c.got, c.least)
		}
	}
}

func runErrorAdvice(kind string) (code codes.Code, fix string) {
	switch kind {
	case result.RunBuild:
		return codes.BuildFailed, "make the code and the tests build and load"
	case result.RunNoTests:
		return codes.NoTests, "add tests, or make the test command run them"
	case result.RunTimeout:
		return codes.TestsTimedOut, "find and fix what hangs"
	case result.RunCoverage:
		return codes.CoverageLow, "add tests for the code that is not covered"
	case result.RunUnknownFormat:
		return codes.TestsUnreadable, `if that is an error, mend it so that the tests start; if not, make the command print its runner's report, or set adapter = "exit-code" in a tests block of verdict.hcl`
	case result.RunStaleResults:
		return codes.StaleResults, "make the test command write its results file"
	}
	return codes.TestsBroken, "make the test run go through to its end"
}

// percent writes a rate with at most one decimal. It rounds down, so that a
// rate below its threshold never looks equal to it.
func percent(rate float64) string {
	return strconv.FormatFloat(math.Floor(rate*1000+1e-9)/10, 'f', -1, 64) + "%"
}
