package cfn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// Adapter returns the adapter for one of CFN Loop's framework names, or "" for all.
func Adapter(framework string) string {
	switch framework {
	case "auto":
		return ""
	case "go":
		return "gotest"
	}
	return framework
}

// Tests sums up a run that was read as the given framework, or as "auto".
func Tests(framework, log string, run *result.TestRun) *result.ParsedTests {
	if framework == "auto" {
		framework = "unknown"
		if len(run.Adapters) > 0 {
			framework = run.Adapters[0]
		}
	}
	if framework == "gotest" {
		framework = "go"
	}
	r := &result.ParsedTests{
		Framework: framework, Total: run.Passed + run.Failed + run.Skipped,
		Passed: run.Passed, Failed: run.Failed, Skipped: run.Skipped, PassRate: passRate(run),
		FailedTestNames: make([]string, len(run.Failures)), Raw: log,
		Green: run.Green, Errors: list(run.Errors), Coverage: run.Coverage,
	}
	if run.DurationMs != nil {
		r.DurationMs = *run.DurationMs
	}
	pytest := slices.Contains(run.Adapters, "pytest")
	for i, test := range run.Failures {
		r.FailedTestNames[i] = test.Name
		if pytest && strings.Contains(test.Suite, ".py") {
			r.FailedTestNames[i] = test.Suite + "::" + test.Name
		}
	}
	return r
}

// passRate has four decimals. It is never rounded up to a multiple of half a
// percent, where thresholds are: 0.94996 must not meet 0.95, nor 0.99996 be 1.
func passRate(run *result.TestRun) float64 {
	total := run.Passed + run.Failed + run.Skipped
	switch {
	case run.Green && !run.Counted:
		return 1
	case len(run.Errors) > 0, !run.Counted, total == 0, !run.Green && run.Failed == 0:
		return 0
	}
	exact := float64(run.Passed) / float64(total)
	rounded := round(exact, 4)
	if steps := int(round(rounded*10000, 0)); rounded > exact && steps%50 == 0 {
		return float64(steps-1) / 10000
	}
	return rounded
}

// Gate compares a pass rate with a threshold. Both are from 0 to 1.
func Gate(rate, threshold float64, mode string) *result.GateCheck {
	passed, status, sign := rate >= threshold, "FAILED", "<"
	if passed {
		status, sign = "PASSED", ">="
	}
	return &result.GateCheck{
		Passed: passed, PassRate: rate, Threshold: threshold, Mode: mode, Gap: round(threshold-rate, 4),
		Reason: fmt.Sprintf("Gate %s: Pass rate %s %s threshold %s (%s mode)", status, fixed(rate, 4), sign, fixed(threshold, 4), mode),
	}
}
