// Package testlog makes one result of what the adapters read in a log. It does no I/O.
package testlog

import (
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Merge adds up the runs, in the order of adapters, and decides whether they are green.
func Merge(adapters []string, runs map[string]*sdk.Run) *result.TestRun {
	merged := &result.TestRun{Adapters: []string{}, Failures: []result.Test{}, Errors: []result.RunError{}, Counted: true}
	for _, name := range adapters {
		if run := runs[name]; run != nil {
			merged.Adapters = append(merged.Adapters, name)
			merged.Passed += run.Passed
			merged.Failed += run.Failed
			merged.Skipped += run.Skipped
		}
	}
	Settle(merged)
	return merged
}

// Settle sets Green and PassRate from the counts and errors. Call it again after changing those.
func Settle(run *result.TestRun) {
	run.Green = len(run.Errors) == 0 && run.Failed == 0 && (run.Passed > 0 || !run.Counted)
	switch {
	case run.Green:
		run.PassRate = 1
	case len(run.Errors) > 0 || !run.Counted || run.Passed == 0:
		run.PassRate = 0
	default:
		run.PassRate = float64(run.Passed) / float64(run.Passed+run.Failed)
	}
}
