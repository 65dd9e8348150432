package experiment

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// names is how the change altered the names in the source.
type names struct {
	gone, come []string // words that only the old source has, and only the new
	resigned   []string // functions with another signature
	removed    []string // functions that are gone
	deleted    []string // the words in the paths of files that are gone
}

func (l *Lab) names() (n names) {
	if l.changedNames != nil {
		return *l.changedNames
	}
	was, is := map[string]int{}, map[string]int{}
	for _, f := range l.Files {
		if !f.InSource || f.Language == nil {
			continue
		}
		// The versions that differ in their source alone.
		old, now := f.Old, cmp.Or(f.WithOldTests, f.New)
		maps.Copy(was, sourceWords(old))
		maps.Copy(is, sourceWords(now))
		// A module is known by its path.
		if old != nil {
			maps.Copy(was, compare.Words(f.Path))
		}
		if now != nil {
			maps.Copy(is, compare.Words(f.Path))
		} else {
			n.deleted = append(n.deleted, slices.Collect(maps.Keys(compare.Words(f.Path)))...)
		}
		for _, c := range compare.Functions(old, now) {
			if c.Signature {
				n.resigned = append(n.resigned, compare.ShortName(c.New))
			} else if c.New == nil {
				n.removed = append(n.removed, compare.ShortName(c.Old))
			}
		}
	}
	onlyIn := func(these, others map[string]int) []string {
		return where(slices.Sorted(maps.Keys(these)), func(word string) bool { return others[word] == 0 && !unicode.IsDigit(rune(word[0])) })
	}
	n.gone, n.come = onlyIn(was, is), onlyIn(is, was)
	l.changedNames = &n
	return n
}

// sourceWords leaves out a file's inline tests.
func sourceWords(v *sdk.Version) map[string]int {
	if v == nil || v.Outline == nil {
		return compare.CodeWords(v)
	}
	outline := *v.Outline
	for _, t := range outline.Tests {
		outline.Comments = append(slices.Clip(outline.Comments), t.Span)
	}
	return compare.CodeWords(&sdk.Version{Text: v.Text, Outline: &outline})
}

// renames finds what the tests now write where they wrote each of these names. It
// goes by a line that starts alike in both versions, and goes on with a new name.
func (l *Lab) renames(old []string, come []string) map[string]string {
	renames := map[string]string{}
	for _, e := range l.testEdits() {
		newLines := strings.Split(project.TextOf(e.file.New), "\n")
		for line := range strings.Lines(project.TextOf(e.file.Old)) {
			for _, name := range old {
				if at := compare.IndexWord(line, name); at >= 0 && renames[name] == "" {
					renames[name] = nextWord(newLines, line[:at], come)
				}
			}
		}
	}
	maps.DeleteFunc(renames, func(_, to string) bool { return to == "" })
	return renames
}

// functionRenames is renames for the functions and modules that are gone.
func (l *Lab) functionRenames() map[string]string {
	n := l.names()
	return l.renames(where(slices.Concat(n.removed, n.deleted), func(name string) bool { return slices.Contains(n.gone, name) }), n.come)
}

// takeNewImports gives the old tests of a mix the imports of their new versions, for source that has moved.
func (l *Lab) takeNewImports(ctx context.Context, m mix) error {
	for _, e := range l.testEdits() {
		old, now := m.of(e.file), e.file.New
		if old == nil || now == nil || !compare.Outlined(old, now) {
			continue
		}
		// Each gives way to the new one that has most words in common with it.
		var parts []replacement
		for _, span := range old.Outline.Imports {
			was, best, most := compare.Words(textAt(old, span)), textAt(old, span), 0
			for _, candidate := range now.Outline.Imports {
				if shared := sharedWords(was, compare.Words(textAt(now, candidate))); shared > most {
					best, most = textAt(now, candidate), shared
				}
			}
			if compare.Mentions(textAt(old, span), l.names().deleted) || l.sourceReplaced(textAt(old, span), best) {
				parts = append(parts, replacement{span, best})
			}
		}
		if len(parts) == 0 {
			continue
		}
		if err := m.rewrite(ctx, e.file, old, now, parts); err != nil {
			return err
		}
	}
	return nil
}

// sourceReplaced reports whether the source gave up one import or package line for the other, as a test did.
func (l *Lab) sourceReplaced(was, now string) bool {
	has := func(v *sdk.Version, line string) bool {
		return slices.ContainsFunc(v.Outline.Imports, func(span sdk.Span) bool { return textAt(v, span) == line })
	}
	return slices.ContainsFunc(l.Files, func(f project.File) bool {
		isSource := f.InSource && f.Old != nil && f.New != nil && compare.Outlined(f.Old, f.New)
		return isSource && has(f.Old, was) && !has(f.New, was) && has(f.New, now) && !has(f.Old, now)
	})
}

func sharedWords(one, other map[string]int) int {
	return len(where(slices.Collect(maps.Keys(one)), func(word string) bool { return other[word] > 0 }))
}

// nextWord returns the word that follows a prefix in one of the lines, if only one of the words does.
func nextWord(lines []string, prefix string, words []string) string {
	var found []string
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			found = append(found, where(words, func(word string) bool { return compare.IndexWord(rest, word) == 0 })...)
		}
	}
	if found = slices.Compact(slices.Sorted(slices.Values(found))); len(found) != 1 {
		return ""
	}
	return found[0]
}

// rename brings the old tests of a mix up to date with renamed source, and changes nothing else in them.
func (l *Lab) rename(ctx context.Context, m mix, renames map[string]string) error {
	for _, e := range l.testEdits() {
		v := m.of(e.file)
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
				// In a string it is a test's title or its data.
				if at = span.End; !slices.ContainsFunc(v.Outline.Strings, func(s sdk.Span) bool { return s.Start <= span.Start && span.End <= s.End }) {
					parts = append(parts, replacement{span, to})
				}
			}
		}
		if len(parts) > 0 {
			if err := m.rewrite(ctx, e.file, v, e.file.New, parts); err != nil {
				return err
			}
		}
	}
	return nil
}
