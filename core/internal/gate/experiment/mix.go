package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// mix is a tree: the files in which it differs from the round's, by path. The
// round's changes are all known, so taking one half back leaves the baseline plus the other.
type mix map[string]version

// version is a file in a mix. With no blob it does not exist.
type version struct {
	*sdk.Version
	blob    tree.Blob
	written bool // it is in no snapshot: its text is what counts
}

func oldVersion(f *project.File) version { return version{Version: f.Old, blob: f.Blobs.Old} }

func written(f *project.File, v *sdk.Version) version {
	return version{Version: v, blob: cmp.Or(f.Blobs.New, f.Blobs.Old), written: true}
}

// baseline takes both halves back.
func (l *Lab) baseline() mix {
	m := mix{}
	for _, f := range l.Files {
		if f.InSource || f.InTests {
			m[f.Path] = oldVersion(&f)
		}
	}
	return m
}

// beforeMoves is the baseline with each project in the folder that it had.
func (l *Lab) beforeMoves() mix {
	if l.RealChanges == nil {
		return l.baseline()
	}
	m := mix{}
	for _, c := range l.RealChanges {
		m[c.Path] = version{blob: c.Old}
	}
	return m
}

// oldTests is the new source with the tests as they were.
func (l *Lab) oldTests() mix {
	m := mix{}
	for _, f := range l.Files {
		if f.WithOldTests != nil {
			m[f.Path] = written(&f, f.WithOldTests)
		} else if f.InTests && !f.InSource {
			m[f.Path] = oldVersion(&f)
		}
	}
	return m
}

// oldSource is the new tests with the source as it was.
func (l *Lab) oldSource() mix {
	m := mix{}
	for _, f := range l.Files {
		if f.WithOldSource != nil {
			m[f.Path] = written(&f, f.WithOldSource)
		} else if f.InSource {
			m[f.Path] = oldVersion(&f)
		}
	}
	return m
}

// of returns a changed file as the mix has it.
func (m mix) of(f *project.File) *sdk.Version {
	if v, differs := m[f.Path]; differs {
		return v.Version
	}
	return f.New
}

func (m mix) files() (files []tree.File) {
	for _, path := range slices.Sorted(maps.Keys(m)) {
		file := tree.File{Path: path, Blob: m[path].blob}
		if m[path].written {
			file.Text = &m[path].Text
		}
		files = append(files, file)
	}
	return files
}

func (m mix) digest() string {
	sum := sha256.New()
	for _, f := range m.files() {
		if fmt.Fprintf(sum, "%q %v", f.Path, f.Blob); f.Text != nil {
			fmt.Fprintf(sum, "%q", *f.Text)
		}
	}
	return string(sum.Sum(nil))
}

// definitions lists the tests that the changed files have in a mix.
func (l *Lab) definitions(m mix) (all []compare.Definition) {
	if l.defined == nil {
		l.defined = map[*sdk.Version][]compare.Definition{}
	}
	for _, f := range l.Files {
		v := m.of(&f)
		if _, known := l.defined[v]; !known {
			l.defined[v] = compare.Definitions(f.Path, v)
		}
		all = append(all, l.defined[v]...)
	}
	return all
}

// replacement is new text for a part of a file.
type replacement struct {
	span sdk.Span
	text string
}

// rewrite puts a file into a mix with parts of base replaced. other is the version
// that the new parts come from, if any.
func (m mix) rewrite(ctx context.Context, f *project.File, base, other *sdk.Version, parts []replacement) error {
	var out strings.Builder
	at := 0
	for _, part := range slices.SortedFunc(slices.Values(parts), func(a, b replacement) int { return a.span.Start - b.span.Start }) {
		if part.span.Start >= at {
			out.WriteString(base.Text[at:part.span.Start] + part.text)
			at = part.span.End
		}
	}
	content := out.String() + base.Text[at:]
	if f.Language != nil && f.Language.Tidy != nil {
		var err error
		if content, err = f.Language.Tidy(ctx, &sdk.TidyRequest{Path: f.Path, Text: content, Other: project.TextOf(other)}); err != nil {
			return err
		}
	}
	v, err := f.Version(ctx, content)
	m[f.Path] = written(f, v)
	return err
}

func textAt(v *sdk.Version, span sdk.Span) string { return v.Text[span.Start:span.End] }
