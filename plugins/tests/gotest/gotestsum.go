package gotest

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// readSummary reads gotestsum's own formats, which end in
// "DONE 6 tests, 1 skipped, 2 failures in 0.5s". It returns nil without that line.
func readSummary(text string) *sdk.Run {
	if !runlog.Has(text, "\nDONE ") {
		return nil
	}
	var (
		run             runlog.Run
		seen            bool
		failing         *sdk.Test
		output, problem lines
		inErrors        bool
	)
	flush := func() {
		if failing == nil {
			return
		}
		failing.Message = output.String()
		failing.File, failing.Line = place(output)
		if failing.Name != "" {
			run.List(*failing)
		}
		if failing.Name == "" || strings.Contains("\n"+strings.Join(output, "\n"), "\ngoroutine ") {
			run.Fault(sdk.Crash, failing.Suite+" crashed or failed outside its tests:", runlog.Head(strings.Join(output, "\n"), 10))
		}
		failing, output = nil, nil
	}
	for _, line := range runlog.Lines(text) {
		switch {
		case runlog.Starts(line, "=== FAIL: ", "=== SKIP: "):
			flush()
			rest, _, _ := strings.Cut(line[len("=== FAIL: "):], " (")
			suite, name, _ := strings.Cut(rest, " ")
			if test := (sdk.Test{Suite: suite, Name: strings.TrimSpace(name)}); line[4] == 'F' {
				failing = &test
			} else {
				test.Status = sdk.Skipped
				run.List(test)
			}
		case line == "=== Errors":
			flush()
			inErrors = true
		case strings.HasPrefix(line, "DONE "):
			list, elapsed, _ := strings.Cut(line[len("DONE "):], " in ")
			counts := runlog.Counts(list, ",")
			d, timed := runlog.Duration(elapsed)
			if _, ok := counts["tests"]; !ok || !timed {
				continue
			}
			flush()
			failed := counts["failure"] + counts["failures"]
			run.Passed += max(0, counts["tests"]-failed-counts["skipped"])
			run.Failed += failed
			run.Skipped += counts["skipped"]
			run.Duration += d
			if counts["error"]+counts["errors"] > 0 {
				run.Fault(sdk.BuildError, "gotestsum reports errors:", problem.String())
			}
			seen, run.Finished, inErrors, problem = true, true, false, nil
		case inErrors:
			problem.add(line)
		case failing != nil:
			output.add(line)
		case runlog.Starts(line, "✓  ", "✖  "):
			run.Finished = false
		case strings.HasPrefix(line, "PASS "):
			if rest, timed := runlog.Untimed(line[len("PASS "):]); timed {
				if i := max(strings.Index(rest, ".Test"), strings.Index(rest, ".Example"), strings.Index(rest, ".Fuzz")); i >= 0 {
					run.List(sdk.Test{Suite: rest[:i], Name: rest[i+1:], Status: sdk.Passed})
					run.Finished = false
				}
			}
		}
	}
	if flush(); !seen {
		return nil
	}
	return run.Done()
}
