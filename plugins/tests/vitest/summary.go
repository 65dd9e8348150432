package vitest

import (
	"fmt"
	"maps"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// summaryLine reads "Test Files  1 failed | 1 passed (2)" and the lines under it.
// On a terminal an interim block, with one space after each label, is redrawn as tests run.
func (r *reader) summaryLine(line string) bool {
	if c := line[0]; c != 'T' && c != 'E' && c != 'D' {
		return false
	}
	label, value, _ := strings.Cut(line, "  ")
	value = strings.TrimSpace(value)
	switch {
	case label == "Test Files":
		files := readCounts(value)
		if files == nil {
			return false
		}
		r.endBlock()
		if !r.Open {
			r.addSummary()
		}
		r.files, r.tests, r.section, r.Open = files, nil, "", true
	case r.files == nil:
		return false
	case label == "Tests" && r.tests == nil:
		r.tests = readCounts(value)
		r.Open = r.headed || r.tests == nil // an excerpt may leave out the times
	case label == "Errors" || label == "Type Errors" && value != "no errors":
		if !r.Red() {
			r.Fault(sdk.Crash, "vitest reports "+value+" outside its tests")
		}
	case label == "Duration" && r.tests != nil:
		value, _, _ = strings.Cut(value, " ")
		elapsed, timed := runlog.Duration(value)
		r.Duration += elapsed
		r.Open = !timed
	default:
		return false
	}
	return true
}

func (r *reader) addSummary() {
	files, tests := r.files, r.tests
	r.files, r.tests = nil, nil
	r.Sum(tests["passed"], tests["failed"], ran(tests)-tests["passed"]-tests["failed"])
	switch {
	case len(r.Errors) > 0:
	case ran(tests) < tests["total"]:
		r.Expect(ran(tests), tests["total"])
	case ran(files) < files["total"]:
		r.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d test files ran", ran(files), files["total"]))
	case files["failed"] > tests["failed"]:
		r.Fault(sdk.BuildError, "a test file failed outside its tests")
	}
}

func ran(counts map[string]int) int {
	return counts["passed"] + counts["failed"] + counts["skipped"] + counts["todo"] + counts["expected fail"]
}

// readCounts reads "1 failed | 1 passed (2)", or returns nil.
func readCounts(value string) map[string]int {
	if value == "no tests" {
		return map[string]int{}
	}
	list, total, _ := strings.Cut(value, "(")
	n, rest, ok := runlog.Number(total)
	if !ok || rest != ")" {
		return nil
	}
	counts := map[string]int{"total": n}
	maps.Copy(counts, runlog.Counts(list, "|"))
	return counts
}
