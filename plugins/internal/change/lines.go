// Package change reads a round's change for the checks, in any language that has an outline.
package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Line is a line of a version.
type Line struct {
	Number int
	Span   sdk.Span
	Text   string
}

// Lines returns all of a version's, which may be nil.
func Lines(v *sdk.Version) []Line {
	if v == nil {
		return nil
	}
	var lines []Line
	at := 0
	for text := range strings.Lines(v.Text) {
		lines = append(lines, Line{len(lines) + 1, sdk.Span{Start: at, End: at + len(text)}, text})
		at += len(text)
	}
	return lines
}

// Added returns the lines that only the new version has.
func Added(f sdk.ChangedFile) []Line {
	return inHunks(Lines(f.New), f.Old == nil, f.Hunks, func(h sdk.Hunk) (int, int) { return h.NewLine, h.NewLines })
}

// Removed returns the lines that only the old version has.
func Removed(f sdk.ChangedFile) []Line {
	return inHunks(Lines(f.Old), f.New == nil, f.Hunks, func(h sdk.Hunk) (int, int) { return h.OldLine, h.OldLines })
}

func inHunks(lines []Line, all bool, hunks []sdk.Hunk, side func(sdk.Hunk) (first, count int)) []Line {
	if all {
		return lines
	}
	var found []Line
	for _, hunk := range hunks {
		if first, count := side(hunk); first >= 1 && count > 0 && first <= len(lines) {
			found = append(found, lines[first-1:min(first-1+count, len(lines))]...)
		}
	}
	return found
}

// LineAt returns the number of the line that holds an offset.
func LineAt(v *sdk.Version, offset int) int { return strings.Count(v.Text[:offset], "\n") + 1 }

// Touches reports whether one of the lines overlaps the span.
func Touches(lines []Line, span sdk.Span) bool {
	return slices.ContainsFunc(lines, func(l Line) bool { return l.Span.Start < span.End && span.Start < l.Span.End })
}

// Covers reports whether inner lies within outer.
func Covers(outer, inner sdk.Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// Inside reports whether an offset is in one of the spans, which are in order.
func Inside(spans []sdk.Span, offset int) bool {
	i, _ := slices.BinarySearchFunc(spans, offset+1, func(s sdk.Span, after int) int { return cmp.Compare(s.End, after) })
	return i < len(spans) && spans[i].Start <= offset
}

// OutlineOf returns a version's outline, or an empty one.
func OutlineOf(v *sdk.Version) *sdk.Outline {
	if v == nil || v.Outline == nil {
		return &sdk.Outline{}
	}
	return v.Outline
}

// TestSpans returns where a version's tests are.
func TestSpans(v *sdk.Version) []sdk.Span {
	var spans []sdk.Span
	for _, test := range OutlineOf(v).Tests {
		spans = append(spans, test.Span)
	}
	return spans
}
