package experiment

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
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

func written(f *project.File, v *sdk.Version) version {
	return version{Version: v, blob: cmp.Or(f.Blobs.New, f.Blobs.Old), written: true}
}

// takeBack asks of each changed file what is to be put back: one half of it, all of it, or nothing.
func takeBack(s *change.Set, choose func(project.File) (half *sdk.Version, isWhole bool)) mix {
	m := mix{}
	for _, f := range s.Files {
		if half, isWhole := choose(f); half != nil {
			m[f.Path] = written(&f, half)
		} else if isWhole {
			m[f.Path] = version{Version: f.Old, blob: f.Blobs.Old}
		}
	}
	return m
}

// baseline takes both halves back.
func baseline(s *change.Set) mix {
	return takeBack(s, func(f project.File) (*sdk.Version, bool) { return nil, f.InSource || f.InTests })
}

// oldTests is the new source with the tests as they were.
func oldTests(s *change.Set) mix {
	return takeBack(s, func(f project.File) (*sdk.Version, bool) { return f.WithOldTests, f.InTests && !f.InSource })
}

// oldSource is the new tests with the source as it was.
func oldSource(s *change.Set) mix {
	return takeBack(s, func(f project.File) (*sdk.Version, bool) { return f.WithOldSource, f.InSource })
}

// BaseOnDisk is the baseline with each project in the folder that it had.
func BaseOnDisk(s *change.Set) []tree.File {
	if s.OnDisk == nil {
		return baseline(s).files()
	}
	return tree.Undo(s.OnDisk)
}

// without is the round's tree with some functions emptied, and others put back as they were.
func (l *lab) without(emptied, putBack []change.Function) mix {
	parts, others := map[*project.File][]replacement{}, map[*project.File]*sdk.Version{}
	for _, f := range emptied {
		parts[f.File] = append(parts[f.File], replacement{f.New.Body, f.New.Empty})
	}
	for _, f := range putBack {
		parts[f.File], others[f.File] = append(parts[f.File], replacement{f.New.Span, f.OldText()}), f.Was
	}
	m := mix{}
	for file, replacements := range parts {
		m[file.Path] = l.rewrite(file, file.New, others[file], replacements)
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

// definitions lists the tests that the changed files have in a mix.
func (l *lab) definitions(m mix) []compare.Definition {
	all := list.Where(l.Tests, func(d compare.Definition) bool {
		_, differs := m[d.File]
		return !differs
	})
	for _, path := range slices.Sorted(maps.Keys(m)) {
		all = append(all, compare.Definitions(path, m[path].Version)...)
	}
	return all
}

// replacement is new text for a part of a file.
type replacement struct {
	span sdk.Span
	text string
}

// replaced keeps the order of parts that start at one place, and leaves out a part that lies in an earlier one.
func replaced(text string, parts []replacement) string {
	var out strings.Builder
	at := 0
	for _, part := range slices.SortedStableFunc(slices.Values(parts), func(a, b replacement) int { return a.span.Start - b.span.Start }) {
		if part.span.Start >= at {
			out.WriteString(text[at:part.span.Start] + part.text)
			at = part.span.End
		}
	}
	return out.String() + text[at:]
}

// rewrite returns base with parts replaced. other is the version that the new parts come from, if any.
func (l *lab) rewrite(f *project.File, base, other *sdk.Version, parts []replacement) version {
	content := replaced(base.Text, parts)
	var tidyErr error
	if f.Language != nil && f.Language.Tidy != nil {
		content, tidyErr = f.Language.Tidy(l.ctx, &sdk.TidyRequest{Path: f.Path, Text: content, Other: project.TextOf(other)})
	}
	v, err := f.Version(l.ctx, content)
	if err = cmp.Or(tidyErr, err); err != nil {
		l.abort(err)
		v = base
	}
	return written(f, v)
}
