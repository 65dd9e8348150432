package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// SplitComments moves a source file's edits to comments into the tests' half. It is for
// a file whose comments a runner takes examples from, as doctests do.
func (f *File) SplitComments(ctx context.Context) (err error) {
	if f.Role != sdk.SourceRole || f.Old == nil || f.New == nil {
		return nil
	}
	withOldTests, withOldSource := cmp.Or(f.WithOldTests, f.New), cmp.Or(f.WithOldSource, f.Old)
	oldComments := takeComments(withOldTests, f.Old)
	if oldComments == withOldTests.Text {
		return nil
	}
	f.InTests, f.TestRole, f.CommentsAreTests = true, sdk.TestRole, true
	if oldComments == f.Old.Text {
		f.InSource, f.WithOldTests, f.WithOldSource = false, nil, nil
		return nil
	}
	if f.WithOldTests, err = f.Version(ctx, oldComments); err != nil {
		return err
	}
	f.WithOldSource, err = f.Version(ctx, takeComments(withOldSource, f.New))
	return err
}

// takeComments returns base with those of its differences from other undone that lie wholly in comments.
func takeComments(base, other *sdk.Version) string {
	if base.Outline == nil || other.Outline == nil {
		return base.Text
	}
	lines, otherLines := slices.Collect(strings.Lines(base.Text)), slices.Collect(strings.Lines(other.Text))
	bare, otherBare := withoutComments(base), withoutComments(other)
	isBlank := func(lines []string) bool { return strings.TrimSpace(strings.Join(lines, "")) == "" }
	for _, h := range slices.Backward(hunks(base.Text, other.Text)) {
		from, otherFrom := h.OldLine-1, h.NewLine-1
		to, otherTo := from+h.OldLines, otherFrom+h.NewLines
		onlySpace := isBlank(lines[from:to]) && isBlank(otherLines[otherFrom:otherTo])
		if !onlySpace && isBlank(bare[from:to]) && isBlank(otherBare[otherFrom:otherTo]) {
			lines = slices.Replace(lines, from, to, otherLines[otherFrom:otherTo]...)
		}
	}
	return strings.Join(lines, "")
}

// withoutComments returns a version's lines with spaces for its comments.
func withoutComments(v *sdk.Version) []string {
	blanked := []byte(v.Text)
	for _, span := range v.Outline.Comments {
		for i := span.Start; i < span.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return slices.Collect(strings.Lines(string(blanked)))
}
