package runlog

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// Istanbul adds to a run, which may be nil, the coverage reports and missed thresholds of jest, vitest, nyc, c8 and node.
func Istanbul(run *sdk.Run, text string) *sdk.Run {
	if run == nil {
		return nil
	}
	r := Run{Run: *run}
	for line := range LinesWith(text, "ll files", "% (", "overage", "ncovered") {
		cells := strings.SplitN(line, "|", 6)
		label, value, _ := strings.Cut(line, ":")
		value, _, _ = strings.Cut(value, "%")
		switch row, label := strings.Trim(cells[0], "#ℹ "), strings.Trim(label, "#ℹ "); {
		case row == "All files" && len(cells) > 4:
			r.Cover(Percent(cells[4]), Percent(cells[2]))
		case row == "all files" && len(cells) > 3:
			r.Cover(Percent(cells[1]), Percent(cells[2]))
		case label == "Lines":
			r.Cover(Percent(value), nil)
		case label == "Branches":
			r.Cover(nil, Percent(value))
		case scan.Starts(line, "Jest: ", "ERROR: ", "# Error: ", "ℹ Error: ") && Has(line, "threshold", "Coverage data for", "Uncovered "):
			r.Fault(sdk.CoverageError, strings.TrimLeft(line, "#ℹ "))
		}
	}
	return r.Done()
}

// SimpleCov reads a line of the coverage report that follows a Ruby run.
func (r *Run) SimpleCov(line string) {
	switch {
	case strings.HasPrefix(line, "Line Coverage: "):
		r.Cover(Percent(Between(line, ": ", "%")), nil)
	case strings.HasPrefix(line, "Branch Coverage: "):
		r.Cover(nil, Percent(Between(line, ": ", "%")))
	case strings.HasPrefix(line, "Coverage report generated "):
		r.Cover(Percent(Between(line, " LOC (", "%")), nil)
	case scan.Starts(line, "Line coverage ", "Branch coverage ", "Coverage (") && Has(line, "below the expected minimum", "has dropped by"):
		r.Fault(sdk.CoverageError, line)
	}
}
