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

// HunkTexts returns the lines that each hunk had, and those that it has.
func (f *File) HunkTexts() (was, now []string) {
	oldLines, newLines := Lines(f.Old), Lines(f.New)
	for _, h := range f.Hunks {
		was, now = append(was, strings.Join(oldLines[h.OldLine-1:][:h.OldLines], "")), append(now, strings.Join(newLines[h.NewLine-1:][:h.NewLines], ""))
	}
	return was, now
}
