package suite

import (
	"slices"

	"github.com/verdict/verdict/core/internal/read/testlog"
	"github.com/verdict/verdict/core/result"
)

// creditRetry counts as passed the failures of run that passed in again, and
// returns their names.
func creditRetry(run, again *result.TestRun) (flaky []string) {
	ran := func(r *result.TestRun) int { return r.Passed + r.Failed }
	if len(again.Errors) > 0 || (run.Counted && ran(again) < ran(run)) {
		return nil
	}
	type id struct{ suite, name string }
	status := map[id]result.Status{}
	for _, t := range slices.Concat(again.Tests, again.Failures) {
		status[id{t.Suite, t.Name}] = t.Status
	}
	if again.Green && len(run.Failures) < run.Failed { // the runner does not name its failures
		*run = *again
		return []string{"the whole suite"}
	}
	passed := map[id]bool{}
	run.Failures = slices.DeleteFunc(slices.Clone(run.Failures), func(t result.Test) bool {
		// Many runners name only the tests that fail.
		s, named := status[id{t.Suite, t.Name}]
		if s != result.Passed && (named || len(again.Failures) < again.Failed) {
			return false
		}
		passed[id{t.Suite, t.Name}], flaky = true, append(flaky, t.Name)
		return true
	})
	for i, t := range run.Tests {
		if passed[id{t.Suite, t.Name}] {
			run.Tests[i].Status, run.Tests[i].Message = result.Passed, nil
		}
	}
	run.Passed, run.Failed = run.Passed+len(flaky), max(run.Failed-len(flaky), 0)
	if run.Failed == 0 && again.Green {
		run.ExitCode, run.Coverage = again.ExitCode, again.Coverage
	}
	testlog.Settle(run)
	return flaky
}
