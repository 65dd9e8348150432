package jest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// summary is the block from "Test Suites:" to "Ran all test suites".
type summary struct {
	suites, tests map[string]int
	elapsed       string
	final         bool // "Ran all" was seen, which --silent leaves out
}

func (r *reader) summaryLine(line string) bool {
	label, value, _ := strings.Cut(line, ":")
	switch {
	case label == "Test Suites" || label == "Tests":
		counts := readCounts(value)
		lone := label == "Tests" && (r.summary == nil || r.summary.tests != nil)
		if counts == nil || lone && counts["failed"] == 0 && r.isCrowded() {
			return false
		}
		if label == "Test Suites" || lone {
			r.nextSummary()
		}
		if label == "Test Suites" {
			r.summary.suites, r.Open = counts, true
			return true
		}
		r.endFile()
		r.summary.tests, r.Open = counts, false
		return true
	case r.summary == nil:
	case label == "Time":
		r.summary.elapsed, _, _ = strings.Cut(value, ",")
	case strings.HasPrefix(line, "Ran all test suites"):
		r.summary.final = true
		r.detailed = map[[2]string]bool{}
		return true
	}
	return false
}

// nextSummary starts a summary. On a terminal jest redraws an interim one, which the next replaces.
func (r *reader) nextSummary() {
	s := cmp.Or(r.summary, &summary{})
	isOver := s.suites["failed"] > 0 || s.suites["total"] == ran(s.suites)
	if s.final || isOver && !r.live {
		r.addSummary()
	}
	r.summary = new(summary)
}

func (r *reader) addSummary() {
	s := r.summary
	if r.summary = nil; s == nil {
		return
	}
	r.Sum(s.tests["passed"], s.tests["failed"], ran(s.tests)-s.tests["passed"]-s.tests["failed"])
	r.Took(s.elapsed)
	switch {
	case ran(s.suites) < s.suites["total"]:
		r.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d test suites ran", ran(s.suites), s.suites["total"]))
	case ran(s.tests) != s.tests["total"]:
		r.Fault(sdk.CutOff, fmt.Sprintf("%d of %d tests have a result", ran(s.tests), s.tests["total"]))
	case s.suites["failed"] > s.tests["failed"] && len(r.Errors) == 0:
		r.Fault(sdk.BuildError, "a test suite failed outside its tests")
	}
}

func ran(counts map[string]int) int {
	return counts["passed"] + counts["failed"] + counts["skipped"] + counts["pending"] + counts["todo"]
}

// readCounts reads "1 failed, 1 passed, 2 of 3 total", or returns nil.
func readCounts(list string) map[string]int {
	if before, total, ok := strings.Cut(list, " of "); ok {
		list = strings.TrimRight(before, "0123456789") + total
	}
	counts := runlog.Counts(list, ",")
	if _, ok := counts["total"]; !ok {
		return nil
	}
	return counts
}
