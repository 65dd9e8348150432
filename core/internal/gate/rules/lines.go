package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// linesCheck is shown only where changed lines were looked at.
func linesCheck(e *Evidence) []check {
	if e.Proof == nil || len(e.Proof.Lines)+len(e.Proof.NotProbed) == 0 {
		return nil
	}
	return []check{{"lines", lines}}
}

// gaps lists the ranges that no test runs or notices, those that matter most first.
func (e *Evidence) gaps() []Lines {
	gaps := slices.DeleteFunc(slices.Clone(e.Proof.Lines), func(l Lines) bool { return l.Status != result.LineNotRun && l.Status != result.LineUnnoticed })
	// A gap in code that tests do check says more than a script or a main function that they leave alone.
	inChecked, elsewhere := []Lines{}, []Lines{}
	for _, gap := range slices.SortedStableFunc(slices.Values(gaps), func(a, b Lines) int { return cmp.Compare(b.Count, a.Count) }) {
		if slices.ContainsFunc(e.Proof.Lines, func(l Lines) bool { return l.File == gap.File && l.Status == result.LineNoticed }) {
			inChecked = append(inChecked, gap)
		} else {
			elsewhere = append(elsewhere, gap)
		}
	}
	return append(inChecked, elsewhere...)
}

// lines names only the first few gaps, unless the gate requires them all closed.
func lines(e *Evidence) (o Outcome) {
	const mostWarnings = 3
	gaps := e.gaps()
	named := 0
	for _, gap := range gaps[:min(len(gaps), mostNotes)] {
		reason := gap.reason()
		switch f := e.Proof.unnoticedAround(gap); {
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
		parts = append(parts, gaps[0].problem())
	}
	if more := counts[result.LineNotRun] + counts[result.LineUnnoticed]; len(gaps) > 1 {
		parts[1] += fmt.Sprintf(" (and %s elsewhere)", text.Count(more-gaps[0].Count, "line"))
	}
	if at := slices.IndexFunc(e.Proof.Lines, func(l Lines) bool { return l.Status == result.LineUnchecked }); at >= 0 {
		parts = append(parts, fmt.Sprintf("%d not found out: %s", counts[result.LineUnchecked], e.Proof.Lines[at].Detail))
		if e.Gate.Lines == LinesRequired {
			o = o.unchecked(text.Count(counts[result.LineUnchecked], "changed line"), e.Proof.Lines[at].Detail, "see for yourself that the tests check them")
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

func (l Lines) problem() string {
	if l.Status == result.LineNotRun {
		return "no test runs " + l.place()
	}
	if l.Detail == "" {
		return "no test fails when " + l.place() + " is altered"
	}
	return "no test checks " + l.place() + ": none fails when " + l.Detail
}

func (l Lines) reason() result.Reason {
	reason := Reason(codes.LineUnnoticed, "have a test check what this does, or take it out if it is needless", "%s", l.problem())
	if l.Status == result.LineNotRun {
		reason = Reason(codes.LineNotRun, "add a test that gets there", "%s", l.problem())
	}
	reason.File, reason.Line = l.File, l.Line
	return reason
}

// unnoticedAround returns the function that some lines are in, if no test notices any of it.
func (p *Proof) unnoticedAround(l Lines) *Function {
	for i, f := range p.Functions {
		if f.File == l.File && f.Name == l.Function && f.Noticed != nil && !*f.Noticed {
			return &p.Functions[i]
		}
	}
	return nil
}
