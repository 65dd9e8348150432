package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// The values of gate { lines } beside the default.
const (
	LinesOff      = "off"
	LinesRequired = "required"
)

// Lines is a range of changed lines with one answer.
type Lines struct {
	result.Lines
	Count    int    // of those in the range that hold a changed statement
	Function string // that they are in, if it has a name
}

// IsLike reports whether two ranges would be one if they were neighbours.
func (l Lines) IsLike(other Lines) bool {
	return l.File == other.File && l.Function == other.Function && l.Status == other.Status && l.Test == other.Test
}

func (l Lines) place() string {
	if l.EndLine > l.Line {
		return fmt.Sprintf("%s:%d-%d", l.File, l.Line, l.EndLine)
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// gaps lists the ranges that no test runs or notices, those that matter most first.
func (e *Evidence) gaps() []Lines {
	gaps := list.Where(e.Proof.Lines, func(l Lines) bool { return l.Status == result.LineNotRun || l.Status == result.LineUnnoticed })
	slices.SortStableFunc(gaps, func(a, b Lines) int { return cmp.Compare(b.Count, a.Count) })
	// A gap in code that tests do check says more than a script or a main function that they leave alone.
	return slices.Concat(list.Split(gaps, func(gap Lines) bool {
		return slices.ContainsFunc(e.Proof.Lines, func(l Lines) bool { return l.File == gap.File && l.Status == result.LineNoticed })
	}))
}

// lines names only the first few gaps, unless the gate requires them all closed.
func lines(e *Evidence) (o Outcome) {
	const mostWarnings = 3
	gaps := e.gaps()
	named := 0
	for _, gap := range gaps[:min(len(gaps), mostNotes)] {
		reason := gap.reason()
		isUnnoticedAround := func(f Function) bool { return f.File == gap.File && f.Name == gap.Function && f.isUnnoticed() }
		switch f := list.Find(e.Proof.Functions, isUnnoticedAround); {
		case e.Gate.Lines == LinesRequired:
			o.add(reason)
		case f != nil: // in the words of the function's own warning, so that people are shown one for the two
			reason.Message, reason.Line = f.unnoticed(), f.Line
			o.Warnings = slices.Compact(append(o.Warnings, reason))
		case named < mostWarnings:
			o.Warnings, named = append(o.Warnings, reason), named+1
		}
	}
	counts, total := map[result.LineStatus]int{}, 0
	for _, l := range e.Proof.Lines {
		counts[l.Status], total = counts[l.Status]+l.Count, total+l.Count
	}
	notProbed := "lines are not checked in " + text.List(e.Proof.NotProbed)
	if total == 0 {
		return o.skipped(notProbed + ", only functions")
	}
	parts := []string{fmt.Sprintf("%d of %s checked", counts[result.LineNoticed], text.Count(total, "changed line"))}
	if len(gaps) > 0 {
		parts = append(parts, gaps[0].reason().Message)
	}
	if len(gaps) > 1 {
		more := counts[result.LineNotRun] + counts[result.LineUnnoticed]
		parts[1] += fmt.Sprintf(" (and %s elsewhere)", text.Count(more-gaps[0].Count, "line"))
	}
	if first := list.Find(e.Proof.Lines, func(l Lines) bool { return l.Status == result.LineUnchecked }); first != nil {
		parts = append(parts, fmt.Sprintf("%d not found out: %s", counts[result.LineUnchecked], first.Detail))
		if e.Gate.Lines == LinesRequired {
			o = o.unchecked(text.Count(counts[result.LineUnchecked], "changed line"), first.Detail, "see for yourself that the tests check them")
		}
	}
	if len(e.Proof.NotProbed) > 0 {
		parts = append(parts, notProbed)
	}
	if len(parts) > 1 {
		return o.unknown(strings.Join(parts, "; "))
	}
	return o.holds(parts[0])
}

func (l Lines) reason() result.Reason {
	if l.Status == result.LineNotRun {
		return in(l.File, l.Line, Reason(codes.LineNotRun, "add a test that gets there", "no test runs %s", l.place()))
	}
	problem := "no test checks " + l.place() + ": none fails when " + l.Detail
	if l.Detail == "" {
		problem = "no test fails when " + l.place() + " is altered"
	}
	return in(l.File, l.Line, Reason(codes.LineUnnoticed, "have a test check what this does, or take it out if it is needless", "%s", problem))
}
