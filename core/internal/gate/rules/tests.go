package rules

import (
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// gate is a run with its known failures left out.
type gate struct {
	passed, failed int64
	failing        []result.Test
	excused        []string
}

func (r *ruling) gate(s Suite) gate {
	g := gate{passed: int64(s.Now.Passed)}
	var old outcomes
	if r.TolerateOld && s.Before != nil && !slices.Contains(s.Now.Adapters, config.ExitCodeAdapter) {
		old = outcomesOf(follow(s.Before, &s.Now))
	}
	now := outcomesOf(&s.Now)
	excuses := func(t result.Test) bool {
		return isKnown(t, r.Gate.KnownFailures) || now.of(t).failed <= old.of(t).failed
	}
	// A Go test that has no message of its own fails only through its subtests.
	onlyExcused := map[testID]bool{}
	for _, t := range s.Now.Failures {
		for parent := range parentsOf(t) {
			if so, seen := onlyExcused[parent]; t.Message != nil && (so || !seen) {
				onlyExcused[parent] = excuses(t)
			}
		}
	}
	for _, t := range s.Now.Failures {
		if excuses(t) || (t.Message == nil && onlyExcused[idOf(t)]) {
			g.excused = append(g.excused, t.Name)
		} else {
			g.failing = append(g.failing, t)
		}
	}
	g.failed = int64(max(s.Now.Failed-len(g.excused), len(g.failing)))
	switch {
	case len(s.Now.Errors) > 0 || (!s.Now.Counted && g.failed > 0):
		g.passed = 0
	case !s.Now.Counted:
		g.passed = 1
	}
	return g
}

// parentsOf yields the tests that t would be a Go subtest of.
func parentsOf(t result.Test) iter.Seq[testID] {
	return func(yield func(testID) bool) {
		for i, c := range t.Name {
			if c == '/' && !yield(testID{t.Suite, t.Name[:i]}) {
				return
			}
		}
	}
}

func (g gate) exactRate() *big.Rat { return big.NewRat(g.passed, max(g.passed+g.failed, 1)) }

func (g gate) rate() float64 {
	rate, _ := g.exactRate().Float64()
	return rate
}

// isKnown matches a test's name, alone or as SUITE::NAME. "*" stands for any
// text, and a Go test's name covers its subtests.
func isKnown(t result.Test, known []string) bool {
	return slices.ContainsFunc(known, func(pattern string) bool {
		return slices.ContainsFunc([]string{t.Name, t.Suite + "::" + t.Name}, func(name string) bool {
			return wildcard(pattern, name) || wildcard(pattern+"/*", name)
		})
	})
}

func wildcard(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

func (r *ruling) tests() (result.CheckStatus, string) {
	if len(r.Suites) == 0 {
		r.fail("no_tests", `give the test command after "--", or add a tests block to verdict.hcl`,
			"no test command was found: there is no go.mod, test script in package.json, pytest test or Cargo.toml")
	}
	var details []string
	for _, s := range r.Suites {
		r.out.Tests = append(r.out.Tests, s.Now)
		g, name := r.gate(s), r.prefix(s)
		for _, e := range s.Now.Errors {
			code, fix := runErrorAdvice(e.Kind)
			r.fail(code, fix, "%s%s", name, e.Message)
		}
		if len(s.Now.Errors) == 0 {
			r.checkRate(g, s, name)
			r.checkCoverage(s.Now.Coverage, name)
		}
		if len(g.excused) > 0 {
			r.warn("known_failures", "fix them when you can", "%s%s left out of the rate: %s", name, count(len(g.excused), "known failure"), some(g.excused))
		}
		if len(s.Now.Flaky) > 0 {
			r.warn("flaky_tests", "make them pass every time", "%spassed only on a retry: %s", name, some(s.Now.Flaky))
		}
		details = append(details, name+s.Now.Summary())
	}
	return result.CheckPassed, strings.Join(details, "; ")
}

// prefix names a suite in a message, if there are several.
func (r *ruling) prefix(s Suite) string {
	if len(r.Suites) == 1 {
		return ""
	}
	return s.Now.Name + ": "
}

func (r *ruling) checkRate(g gate, s Suite, name string) {
	failing := count(int(g.failed), "test") + " failed"
	if s.Now.Counted {
		failing = fmt.Sprintf("%d of %s failed", g.failed, count(int(g.passed+g.failed), "test"))
	}
	if len(g.failing) > 0 {
		failing += ": " + some(namesOf(g.failing))
	}
	switch {
	case g.passed == 0 && g.failed == 0:
		r.fail("no_tests", "add a test that passes", "%sno test passed", name)
	case g.failed == 0:
	case g.passed > 0 && g.exactRate().Cmp(decimal(r.Thresholds.PassRate)) >= 0:
		r.warn("failures_allowed", "fix them when you can", "%s%s; the mode allows that", name, failing)
	case r.Thresholds.PassRate == 1:
		r.fail("tests_failed", "make the failing tests pass by changing the code", "%s%s", name, failing)
	default:
		r.fail("tests_failed", "make the failing tests pass by changing the code", "%s%s (pass rate %s, needs %s)",
			name, failing, Percent(g.rate()), Percent(r.Thresholds.PassRate))
	}
}

func (r *ruling) checkCoverage(got *result.Coverage, name string) {
	if got == nil {
		got = &result.Coverage{}
	}
	for _, c := range []struct {
		what  string
		got   *float64
		least float64
	}{{"line", got.Lines, r.Gate.Coverage.Lines}, {"branch", got.Branches, r.Gate.Coverage.Branches}} {
		switch {
		case c.least == 0:
		case c.got == nil:
			r.fail("coverage_missing", "make the test command report coverage", "%sthe gate needs %g%% %s coverage, and the run reports none", name, c.least, c.what)
		case *c.got < c.least:
			r.fail("coverage_low", "add tests for the code that is not covered", "%s%s coverage is %g%%, needs %g%%", name, c.what, *c.got, c.least)
		}
	}
}

func runErrorAdvice(kind string) (code, fix string) {
	switch kind {
	case result.RunBuild:
		return "build_failed", "make the code and the tests build and load"
	case result.RunNoTests:
		return "no_tests", "add tests, or make the test command run them"
	case result.RunTimeout:
		return "tests_timed_out", "find and fix what hangs"
	case result.RunCoverage:
		return "coverage_low", "add tests for the code that is not covered"
	case result.RunUnknownFormat:
		return "tests_unreadable", `make the command print its runner's report, or set adapter = "exit-code" in its tests block`
	case result.RunStaleResults:
		return "stale_results", "make the test command write its results file"
	}
	return "tests_broken", "make the test run go through to its end"
}

// Percent writes a rate with at most one decimal. It rounds down, so that a
// rate below its threshold never looks equal to it.
func Percent(rate float64) string {
	return strconv.FormatFloat(math.Floor(rate*1000+1e-9)/10, 'f', -1, 64) + "%"
}
