package pytest

import (
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/plugins/internal/runlog"
)

// summary is a session's last line, such as "2 failed, 4 passed in 0.11s".
type summary struct {
	passed, failed, skipped, errors int
	elapsed                         time.Duration
}

func readSummary(line string) *summary {
	if line == "" || line[0]-'0' > 9 && !strings.HasPrefix(line, "no tests ") {
		return nil
	}
	list, elapsed, _ := strings.Cut(line, " in ")
	elapsed, _, _ = strings.Cut(elapsed, " (")
	d, ok := runlog.Duration(strings.Replace(elapsed, " seconds", "s", 1))
	if !ok {
		return nil
	}
	if strings.HasPrefix(list, "no tests ") || runlog.Has(list, " test collected", " tests collected") {
		return &summary{elapsed: d}
	}
	n := runlog.Counts(list, ",")
	// Plugins add words of their own, such as "1 rerun".
	own := []string{"passed", "xpassed", "failed", "subtests failed", "skipped", "xfailed", "error", "errors", "deselected", "warning", "warnings"}
	if !slices.ContainsFunc(own, func(word string) bool { _, isGiven := n[word]; return isGiven }) {
		return nil
	}
	return &summary{
		passed: n["passed"] + n["xpassed"], failed: n["failed"] + n["subtests failed"],
		skipped: n["skipped"] + n["xfailed"], errors: n["error"] + n["errors"], elapsed: d,
	}
}

// selected reads how many tests a session means to run.
func selected(line string) (int, bool) {
	line = strings.TrimPrefix(line, "collecting ... ")
	if list, ok := strings.CutPrefix(line, "collected "); ok {
		counts := runlog.Counts(list, "/")
		return counts["item"] + counts["items"] - counts["deselected"], counts != nil
	}
	if rest, ok := strings.CutPrefix(line, "Running "); ok && strings.Contains(rest, " in this shard") {
		n, _, ok := runlog.Number(rest)
		return n, ok
	}
	// xdist: "2 workers [6 items]", and before 3.3 "gw0 [6] / gw1 [6]".
	if _, rest, ok := runlog.Number(line); ok && strings.HasPrefix(rest, " worker") || strings.HasPrefix(line, "gw0 [") {
		_, rest, _ = strings.Cut(line, "[")
		n, _, ok := runlog.Number(rest)
		return n, ok
	}
	return 0, false
}

// coverage reads the TOTAL row of pytest-cov's table. With branches on, its
// percentage mixes them in, so lines are worked out from the counts.
func coverage(row string) *float64 {
	cells := strings.Fields(row)
	if len(cells) < 4 || !strings.HasSuffix(cells[len(cells)-1], "%") {
		return nil
	}
	statements, missed := runlog.Int(cells[1]), runlog.Int(cells[2])
	if len(cells) == 4 || statements == 0 || missed > statements {
		return runlog.Percent(cells[len(cells)-1])
	}
	return new(float64((statements-missed)*10000/statements) / 100)
}
