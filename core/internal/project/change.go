package project

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// File is a changed file, split into two halves: the tests with their data and
// settings, and the source with everything else.
type File struct {
	sdk.ChangedFile
	Blobs    tree.Change
	Language *sdk.Ecosystem // nil if it is in none
	IsWork   bool

	// InTests and InSource say which halves the change is in. TestRole is the
	// role of its part in the tests: sdk.TestRole or sdk.SettingsRole.
	InTests, InSource bool
	TestRole          sdk.Role

	// A file that is in both has a version with the old tests, and one with the old source.
	WithOldTests, WithOldSource *sdk.Version

	CommentsAreTests bool // see SplitComments
}

// mostOutlined bounds the files whose text is read in one round.
const mostOutlined = 2000

// Blobs gives the content of each blob of up to limit bytes, by its id.
type Blobs interface {
	Read(ctx context.Context, blobs []tree.Blob, limit int) (map[string]string, error)
}

// ReadChange reads what changed in each file.
func (l *Layout) ReadChange(ctx context.Context, work Blobs, changes []tree.Change) ([]File, error) {
	files := make([]File, len(changes))
	var blobs []tree.Blob
	for i, c := range changes {
		files[i] = l.file(c.Path)
		files[i].Blobs = c
	}
	// Where there are too many, what bears on the tests comes first.
	byNeed := slices.SortedStableFunc(slices.Values(files), func(a, b File) int { return l.need(b) - l.need(a) })
	for _, f := range byNeed[:min(len(files), mostOutlined)] {
		blobs = append(blobs, f.Blobs.Old, f.Blobs.New)
	}
	content, err := work.Read(ctx, blobs, MostText)
	if err != nil {
		return nil, err
	}
	for i := range files {
		if err := l.readFile(ctx, &files[i], content); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (l *Layout) file(name string) File {
	language := l.Language(name)
	return File{ChangedFile: sdk.ChangedFile{Path: name, Role: l.Role(name), Ecosystem: cmp.Or(language, new(sdk.Ecosystem)).Name}, Language: language}
}

func (l *Layout) need(f File) int {
	switch {
	case f.Role == sdk.SettingsRole || l.Mixer(f.Path) != nil:
		return 2
	case f.Language != nil:
		return 1
	}
	return 0
}

func (l *Layout) readFile(ctx context.Context, f *File, content map[string]string) (err error) {
	version := func(b tree.Blob) (*sdk.Version, error) {
		data, read := content[b.ID]
		if !b.Exists() {
			return nil, nil
		} else if !read || !utf8.ValidString(data) || strings.ContainsRune(data, 0) {
			return &sdk.Version{Opaque: true}, nil
		}
		return f.Version(ctx, data)
	}
	if f.Old, err = version(f.Blobs.Old); err != nil {
		return err
	}
	if f.New, err = version(f.Blobs.New); err != nil {
		return err
	}
	f.Hunks = hunks(TextOf(f.Old), TextOf(f.New))
	f.InTests = f.Role == sdk.TestRole || f.Role == sdk.SettingsRole
	f.InSource, f.TestRole = !f.InTests, f.Role
	if mixer := l.Mixer(f.Path); mixer != nil && f.Role != sdk.TestRole && isText(f.Old) && isText(f.New) {
		return f.split(ctx, mixer)
	}
	return nil
}

func isText(v *sdk.Version) bool { return v == nil || !v.Opaque }

// split has an ecosystem tell the two halves of a file's change apart.
func (f *File) split(ctx context.Context, mixer *sdk.Ecosystem) error {
	old, now := TextOf(f.Old), TextOf(f.New)
	if old == now { // only its mode has changed
		return nil
	}
	oldTests, err := mixer.Mix(ctx, &sdk.MixRequest{Path: f.Path, Source: now, Tests: old})
	if err != nil {
		return err
	}
	oldSource, err := mixer.Mix(ctx, &sdk.MixRequest{Path: f.Path, Source: old, Tests: now})
	if err != nil {
		return err
	}
	if f.Role != sdk.SettingsRole {
		f.TestRole = sdk.TestRole
	}
	f.InTests = oldTests != now
	f.InSource = !f.InTests || (oldSource != now && oldTests != old)
	if !f.InSource {
		f.Role = f.TestRole
	} else if f.Language == nil {
		f.Role = sdk.OtherRole
	}
	if !f.InTests || !f.InSource {
		return nil
	}
	// A file that came or went does so with its source.
	if f.New != nil {
		f.WithOldTests, err = f.Version(ctx, oldTests)
	}
	if f.Old != nil && err == nil {
		f.WithOldSource, err = f.Version(ctx, oldSource)
	}
	return err
}

// Version outlines a text as a version of the file.
func (f *File) Version(ctx context.Context, content string) (*sdk.Version, error) {
	v := &sdk.Version{Text: content}
	if f.Language == nil || f.Language.Outline == nil {
		return v, nil
	}
	var err error
	v.Outline, err = f.Language.Outline(ctx, &sdk.File{Path: f.Path, Text: content})
	return v, err
}

// Lines returns a version's lines, each with its end.
func Lines(v *sdk.Version) []string { return slices.Collect(strings.Lines(TextOf(v))) }

// TextOf gives "" for a file that does not exist.
func TextOf(v *sdk.Version) string { return cmp.Or(v, new(sdk.Version)).Text }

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
	lines, otherLines := Lines(base), Lines(other)
	bare, otherBare := compare.Blanked(base.Text, base.Outline.Comments), compare.Blanked(other.Text, other.Outline.Comments)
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
