package project

import (
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/verdict/verdict/sdk"
)

func hunks(old, now string) (all []sdk.Hunk) {
	differ := diffmatchpatch.New()
	oldLines, newLines, _ := differ.DiffLinesToRunes(old, now) // a rune stands for a line
	next := sdk.Hunk{OldLine: 1, NewLine: 1}
	for _, d := range append(differ.DiffMainRunes(oldLines, newLines, false), diffmatchpatch.Diff{Type: diffmatchpatch.DiffEqual}) {
		switch lines := utf8.RuneCountInString(d.Text); d.Type {
		case diffmatchpatch.DiffDelete:
			next.OldLines += lines
		case diffmatchpatch.DiffInsert:
			next.NewLines += lines
		case diffmatchpatch.DiffEqual:
			if next.OldLines+next.NewLines > 0 {
				all = append(all, next)
			}
			next = sdk.Hunk{OldLine: next.OldLine + next.OldLines + lines, NewLine: next.NewLine + next.NewLines + lines}
		}
	}
	return all
}

// Patch writes the change to a file as a unified diff.
func (f *File) Patch() string {
	if !isText(f.Old) || !isText(f.New) {
		return f.Path + " is binary or large, and has changed\n"
	}
	return string(diff.Diff("a/"+f.Path, []byte(TextOf(f.Old)), "b/"+f.Path, []byte(TextOf(f.New))))
}

// Difference is a run of lines in which two versions differ.
type Difference struct {
	Old, New sdk.Span
	Was, Now string // the text of each span
	Line     int    // where it starts in the new version
}

// Differences lists the places in which two versions differ. Either may be nil.
func Differences(old, now *sdk.Version) (all []Difference) {
	was, is := TextOf(old), TextOf(now)
	oldStarts, newStarts := lineStarts(was), lineStarts(is)
	for _, h := range hunks(was, is) {
		from := sdk.Span{Start: oldStarts[h.OldLine-1], End: oldStarts[h.OldLine-1+h.OldLines]}
		to := sdk.Span{Start: newStarts[h.NewLine-1], End: newStarts[h.NewLine-1+h.NewLines]}
		all = append(all, Difference{Old: from, New: to, Was: was[from.Start:from.End], Now: is[to.Start:to.End], Line: h.NewLine})
	}
	return all
}

// lineStarts gives the offset of each line, and then that of the end.
func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}
