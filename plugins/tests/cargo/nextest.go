package cargo

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// nextest is a run from "Starting 3 tests across 2 binaries" to "Summary". It
// quotes the output of each failed test, whose own summary must not be counted.
type nextest struct {
	order  []sdk.Test
	failed map[sdk.Test]bool // a retry that passes takes a failure back
}

// nextestLine reads lines such as "PASS [   0.004s] (1/3) shop tests::adds".
func (r *reader) nextestLine(line string) bool {
	indent, body := runlog.Indent(line)
	if indent > 0 && strings.HasPrefix(body, "Starting ") && runlog.Has(body, " test across ", " tests across ") {
		r.Cut = r.Cut || r.nextest != nil
		r.nextest = &nextest{failed: map[sdk.Test]bool{}}
		return true
	}
	if r.nextest == nil {
		return false
	}
	status, rest, _ := strings.Cut(body, " [")
	elapsed, rest, ok := strings.Cut(rest, "] ")
	if !ok || indent == 0 {
		return false
	}
	if status == "Summary" {
		r.nextestSummary(rest, elapsed)
		return true
	}
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	var test sdk.Test
	test.Suite, test.Name, _ = strings.Cut(strings.TrimSpace(rest), " ")
	switch status = scan.AfterLast(status, " "); {
	case status == "PASS" || status == "LEAK":
		delete(r.nextest.failed, test)
		test.Status = sdk.Passed
		r.List(test)
	case status == "SKIP":
		test.Status = sdk.Skipped
		r.List(test)
	case scan.Starts(status, "FAIL", "SIG", "TIMEOUT", "TMT", "ABORT", "LEAK-FAIL"):
		r.nextest.failed[test] = true
		r.nextest.order = append(r.nextest.order, test)
	}
	return true
}

// nextestSummary reads "2/3 tests run: 1 passed (1 slow), 1 failed, 0 skipped".
func (r *reader) nextestSummary(line, elapsed string) {
	total, list, _ := strings.Cut(line, " run: ")
	ran, rest, _ := runlog.Number(total)
	passed, skipped := 0, 0
	for item := range strings.SplitSeq(list, ", ") {
		if n, word, _ := runlog.Number(item); strings.HasPrefix(word, " passed") {
			passed = n
		} else if word == " skipped" {
			skipped = n
		}
	}
	r.Sum(passed, max(0, ran-passed), skipped)
	r.Took(elapsed)
	if strings.HasPrefix(rest, "/") {
		r.Fault(sdk.CutOff, "nextest stopped early: only "+total+" ran")
	}
	r.endNextest()
}

func (r *reader) endNextest() {
	for _, test := range r.nextest.order {
		if r.nextest.failed[test] {
			delete(r.nextest.failed, test)
			r.panics.explain(&test, test.Name)
			r.List(test)
		}
	}
	r.nextest = nil
}
