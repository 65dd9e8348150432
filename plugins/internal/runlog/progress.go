package runlog

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// progress bounds a run's passes by what it showed before its summary, which a test can print too.
type progress struct {
	dots, named bound
	indented    int  // lines that may name a test, in a run whose dots a test printed
	pairs       int  // of dots side by side, which a file's name does not have
	begun       bool // a line has started with a dot
	headed      bool // the log has the run from its first line on
}

// bound is the most passes that some lines can hold. Tests print marks too, so it may be too high.
type bound struct {
	most   int
	isSure bool // the run shows each pass in this way
}

// Dots takes a line of a run that may print a dot for each pass.
func (r *Run) Dots(line string) {
	p := &r.progress
	if p.named.isSure || line == "" {
		return
	}
	marks := strings.TrimLeft(line, "sSxiI*") // of tests that did not run
	startsWithDot := strings.HasPrefix(marks, ".")
	switch {
	case p.headed:
	case scan.Starts(line, "Ran ", "Finished in ", "Time: ", "test result: "): // the dots so far may be another runner's
		p.dots.isSure = false
	case startsWithDot && !p.begun: // of the dots before, one or a row may follow output with no line end
		p.begun, p.dots.most = true, min(p.dots.most, 1+3*p.pairs)
	}
	if strings.HasPrefix(line, "  ") {
		p.indented++
	}
	p.dots.most += strings.Count(line, ".")
	p.pairs += strings.Count(line, "..")
	p.dots.isSure = p.dots.isSure || startsWithDot && strings.Trim(marks, ".sSxiI*") == ""
}

// Named notes the most passes that some lines can name. isSure says that they show a run which names every pass.
func (r *Run) Named(most int, isSure bool) {
	r.progress.named.most += most
	r.progress.named.isSure = r.progress.named.isSure || isSure
}

// Sum adds the counts of a summary, and holds them against the progress.
func (r *Run) Sum(passed, failed, skipped int) {
	r.Passed, r.Failed, r.Skipped = r.Passed+max(0, passed), r.Failed+failed, r.Skipped+skipped
	r.CheckProgress(passed)
}

// CheckProgress records a fault if a summary has more passes than the progress since the last one can hold.
// Dots that are left over carry on: the summary may be that of a run within a test.
func (r *Run) CheckProgress(passed int) {
	shown := r.progress.dots
	shown.most += r.progress.indented
	if r.progress.named.isSure {
		shown = r.progress.named
	}
	if shown.isSure && shown.most < passed && !r.Red() {
		r.Fault(sdk.CutOff, fmt.Sprintf("the summary has %d passes, but the progress shows at most %d", passed, shown.most))
	}
	left := max(0, r.progress.dots.most-passed)
	r.progress = progress{dots: bound{most: left}, begun: left > 0}
}

// Expect records a fault if fewer tests have a result than the runner meant to run.
func (r *Run) Expect(ran, planned int) {
	if ran < planned {
		r.Fault(sdk.CutOff, fmt.Sprintf("only %d of %d tests have a result", ran, planned))
	}
}

// CheckTotals holds what a report declares against the tests that it lists, which must have been counted.
func (r *Run) CheckTotals(report string, declaresFailure bool, declared, listed int) {
	switch {
	case len(r.Errors) > 0:
	case declaresFailure && r.Failed == 0:
		r.Fault(sdk.Crash, report+" declares a failure, but none of its tests has one")
	case declared > listed:
		r.Fault(sdk.CutOff, fmt.Sprintf("%s declares %d tests, but lists %d", report, declared, listed))
	}
}
