package project

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/sdk"
)

// Limits on the searches for related tests and for callers.
const (
	mostSearched = 2000
	mostSources  = 5000
	mostRelated  = 50
)

// Related returns the unchanged files of tests that have one of the words.
func (l *Layout) Related(ctx context.Context, changed []File, words []string) (related []sdk.ChangedFile, err error) {
	var candidates []string
	for _, e := range l.Ecosystems {
		if len(words) == 0 || !slices.ContainsFunc(changed, func(f File) bool { return f.Language == e && f.InSource }) {
			continue
		}
		for _, glob := range e.Tests {
			candidates = append(candidates, l.listing("").matching("**/"+strings.TrimPrefix(glob, "**/"))...)
		}
	}
	candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	for _, name := range candidates[:min(len(candidates), mostSearched)] {
		f := File{ChangedFile: sdk.ChangedFile{Path: name, Role: sdk.TestRole}, Language: l.Language(name)}
		if f.Language == nil || slices.ContainsFunc(changed, func(c File) bool { return c.Path == name }) {
			continue
		}
		content, _ := l.Text(name)
		if len(related) < mostRelated && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(content, word) }) {
			if f.Old, err = f.Version(ctx, content); err != nil {
				return nil, err
			}
			f.New, f.Ecosystem = f.Old, f.Language.Name
			related = append(related, f.ChangedFile)
		}
	}
	return related, nil
}

// Callers returns, for each of the names, the first file of source outside the work that has it.
// It reports whether the search was complete.
func (l *Layout) Callers(ctx context.Context, changed []File, names []string) (callers []sdk.ChangedFile, complete bool, err error) {
	if len(names) == 0 {
		return nil, true, nil
	}
	names, searched := slices.Clone(names), 0
	isWanted := func(content string) bool {
		searched++
		return searched > mostSources || compare.Mentions(content, names)
	}
	for name, content := range l.Texts(sdk.SourceRole, isWanted) {
		if searched > mostSources || len(callers) == mostRelated {
			return callers, false, nil
		}
		f := File{ChangedFile: sdk.ChangedFile{Path: name, Role: sdk.SourceRole}, Language: l.Language(name)}
		if f.Language == nil || slices.ContainsFunc(changed, func(c File) bool { return c.Path == name && c.IsWork }) {
			continue
		}
		if f.Old, err = f.Version(ctx, content); err != nil {
			return nil, false, err
		}
		f.New, f.Ecosystem = f.Old, f.Language.Name
		callers = append(callers, f.ChangedFile)
		if names = slices.DeleteFunc(names, func(word string) bool { return compare.IndexWord(content, word) >= 0 }); len(names) == 0 {
			break
		}
	}
	return callers, searched <= mostSources, nil
}

// Texts yields the name and text of each file of a role, in a known language, whose text is wanted.
func (l *Layout) Texts(role sdk.Role, isWanted func(content string) bool) iter.Seq2[string, string] {
	return func(yield func(name, content string) bool) {
		for _, e := range l.Ecosystems {
			globs := e.Sources
			if role == sdk.TestRole {
				globs = e.Tests
			}
			for _, glob := range globs {
				for _, name := range l.listing("").matching("**/" + strings.TrimPrefix(glob, "**/")) {
					if !l.has(e, e.Sources, name) {
						continue
					}
					if content, _ := l.Text(name); isWanted(content) && l.Role(name) == role && !yield(name, content) {
						return
					}
				}
			}
		}
	}
}

// Search returns those of the words that some file of a role has, by a test of the caller's.
func (l *Layout) Search(role sdk.Role, words []string, has func(content, word string) bool) (found []string) {
	if len(words) == 0 {
		return nil
	}
	newIn := func(content string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(found, word) || !has(content, word) })
	}
	for _, content := range l.Texts(role, func(content string) bool { return len(newIn(content)) > 0 }) {
		if found = append(found, newIn(content)...); len(found) == len(words) {
			break
		}
	}
	return found
}

// HasKnownProject reports whether any ecosystem has a project here. If none has, any file may be code.
func (l *Layout) HasKnownProject() bool {
	return slices.ContainsFunc(l.Ecosystems, func(e *sdk.Ecosystem) bool { return len(l.projects[e]) > 0 })
}
