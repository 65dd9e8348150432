package project

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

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
		files[i] = File{ChangedFile: sdk.ChangedFile{Path: c.Path, Role: l.Role(c.Path)}, Blobs: c, Language: l.Language(c.Path)}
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
	if f.Language != nil {
		f.Ecosystem = f.Language.Name
	}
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
	if f.InSource = !f.InTests || (oldSource != now && oldTests != old); !f.InSource {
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

// TextOf gives "" for a file that does not exist.
func TextOf(v *sdk.Version) string {
	if v == nil {
		return ""
	}
	return v.Text
}
