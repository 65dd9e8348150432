package project

import (
	"context"
	"iter"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Limits on the searches for related tests and for callers.
const (
	mostSearched = 2000
	mostSources  = 5000
	mostRelated  = 50
)

// Unchanged reads a file as it is on disk, and gives that as both of its versions.
func (l *Layout) Unchanged(ctx context.Context, name string) (_ sdk.ChangedFile, err error) {
	f := l.file(name)
	content, _ := l.Text(name)
	f.New, err = f.Version(ctx, content)
	f.Old = f.New
	return f.ChangedFile, err
}

// Function is one of the workspace's source.
type Function struct {
	result.Function
	ShortName, Body string // the body has no comments
}

// FunctionsNear lists the functions in the files of source that have one of the words.
func (l *Layout) FunctionsNear(ctx context.Context, words []string) (functions []Function, err error) {
	for name := range l.Texts(sdk.SourceRole, func(content string) bool { return compare.Mentions(content, words) }) {
		file, err := l.Unchanged(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, f := range compare.OutlineOf(file.New).Functions {
			placed := result.Function{Name: f.Name, File: name, Line: compare.Line(file.New, f.Span.Start)}
			functions = append(functions, Function{placed, compare.ShortName(&f), compare.Code(file.New, f.Body)})
		}
	}
	return functions, nil
}

// Related returns the unchanged files of tests that have one of the words.
func (l *Layout) Related(ctx context.Context, changed []File, words []string) (related []sdk.ChangedFile, err error) {
	var candidates []string
	for _, e := range l.Ecosystems {
		if len(words) > 0 && slices.ContainsFunc(changed, func(f File) bool { return f.Language == e && f.InSource }) {
			candidates = append(candidates, l.anywhere(e.Tests)...)
		}
	}
	candidates = list.Unique(candidates)
	for _, name := range candidates[:min(len(candidates), mostSearched)] {
		if l.Language(name) == nil || slices.ContainsFunc(changed, func(c File) bool { return c.Path == name }) {
			continue
		}
		if content, _ := l.Text(name); len(related) < mostRelated && holdsAny(content, words) {
			f, err := l.Unchanged(ctx, name)
			if err != nil {
				return nil, err
			}
			f.Role = sdk.TestRole
			related = append(related, f)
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
		if slices.ContainsFunc(changed, func(c File) bool { return c.Path == name && c.IsWork }) {
			continue
		}
		f, err := l.Unchanged(ctx, name)
		if err != nil {
			return nil, false, err
		}
		callers = append(callers, f)
		if names = slices.DeleteFunc(names, func(word string) bool { return compare.HasWord(content, word) }); len(names) == 0 {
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
			for _, name := range l.anywhere(globs) {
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

// Search returns those of the words that some file of a role has, by a test of the caller's.
func (l *Layout) Search(role sdk.Role, words []string, has func(content, word string) bool) (found []string) {
	if len(words) == 0 {
		return nil
	}
	newIn := func(content string) []string {
		return list.Where(words, func(word string) bool { return !slices.Contains(found, word) && has(content, word) })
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
