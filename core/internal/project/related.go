package project

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// Limits on the search for related tests.
const (
	mostSearched = 2000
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
