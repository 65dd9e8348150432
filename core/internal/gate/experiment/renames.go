package experiment

import (
	"maps"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// renamed brings the old tests of a mix up to date with renamed source, and changes nothing else in them.
func (l *lab) renamed(m mix, renames map[string]string) mix {
	m = maps.Clone(m)
	for _, e := range l.TestEdits {
		v := m.of(e.File)
		if v == nil || v.Outline == nil {
			continue
		}
		var parts []replacement
		for from, to := range renames {
			for at := 0; ; {
				i := compare.IndexWord(v.Text[at:], from)
				if i < 0 {
					break
				}
				span := sdk.Span{Start: at + i, End: at + i + len(from)}
				at = span.End
				// In a string it is a test's title or its data.
				if !slices.ContainsFunc(v.Outline.Strings, func(s sdk.Span) bool { return s.Start <= span.Start && span.End <= s.End }) {
					parts = append(parts, replacement{span, to})
				}
			}
		}
		if len(parts) > 0 {
			m[e.File.Path] = l.rewrite(e.File, v, e.File.New, parts)
		}
	}
	return m
}

// withNewImports gives the old tests of a mix the imports of their new versions, for source that has moved.
func (l *lab) withNewImports(m mix) mix {
	m = maps.Clone(m)
	for _, e := range l.TestEdits {
		old, now := m.of(e.File), e.File.New
		if old == nil || now == nil || !compare.Outlined(old, now) {
			continue
		}
		// Each gives way to the new one that has most words in common with it.
		var parts []replacement
		for _, span := range old.Outline.Imports {
			was := compare.TextAt(old, span)
			best, most := was, 0
			for _, candidate := range now.Outline.Imports {
				if shared := sharedWords(compare.Words(was), compare.Words(compare.TextAt(now, candidate))); shared > most {
					best, most = compare.TextAt(now, candidate), shared
				}
			}
			// A package's external tests are in one that is named after it.
			isOfRenamed := slices.ContainsFunc(l.Names.Unimported, func(name string) bool { return strings.Contains(was, name) })
			if isOfRenamed || compare.Mentions(was, l.Names.Deleted) || l.sourceReplaced(was, best) {
				parts = append(parts, replacement{span, best})
			}
		}
		if len(parts) > 0 {
			m[e.File.Path] = l.rewrite(e.File, old, now, parts)
		}
	}
	return m
}

// sourceReplaced reports whether the source gave up one import or package line for the other, as a test did.
func (l *lab) sourceReplaced(was, now string) bool {
	has := func(v *sdk.Version, line string) bool {
		return slices.ContainsFunc(v.Outline.Imports, func(span sdk.Span) bool { return compare.TextAt(v, span) == line })
	}
	return slices.ContainsFunc(l.Files, func(f project.File) bool {
		isSource := f.InSource && f.Old != nil && f.New != nil && compare.Outlined(f.Old, f.New)
		onlyIn := func(v, other *sdk.Version, line string) bool { return has(v, line) && !has(other, line) }
		return isSource && onlyIn(f.Old, f.New, was) && onlyIn(f.New, f.Old, now)
	})
}

func sharedWords(one, other map[string]int) int {
	return len(where(slices.Collect(maps.Keys(one)), func(word string) bool { return other[word] > 0 }))
}
