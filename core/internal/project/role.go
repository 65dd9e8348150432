package project

import (
	"path"
	"slices"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/sdk"
)

// Loading returns the layout in which the files that these globs name, from a folder, count as settings.
func (l *Layout) Loading(dir string, globs []string) *Layout {
	copied := *l
	copied.loaded = slices.Concat(l.loaded, list.Map(globs, func(glob string) string { return path.Join(dir, glob) }))
	return &copied
}

// Language returns the ecosystem that a file is source of, or nil.
func (l *Layout) Language(file string) *sdk.Ecosystem {
	return l.first(file, func(e *sdk.Ecosystem) []string { return e.Sources })
}

// Mixer returns the ecosystem that can tell a file's tests from the rest of it, or nil.
func (l *Layout) Mixer(file string) *sdk.Ecosystem {
	return l.first(file, func(e *sdk.Ecosystem) []string {
		if e.Mix == nil {
			return nil
		}
		return e.Mixed
	})
}

func (l *Layout) first(file string, globs func(*sdk.Ecosystem) []string) *sdk.Ecosystem {
	for _, e := range l.Ecosystems {
		if l.has(e, globs(e), file) {
			return e
		}
	}
	return nil
}

// has matches a file from the root and from each of the ecosystem's projects around
// it. Were it only the nearest, a new marker could turn a test into source.
func (l *Layout) has(e *sdk.Ecosystem, globs []string, file string) bool {
	if names(globs, file) {
		return true
	}
	for dir := Parent(file); dir != ""; dir = Parent(dir) {
		if _, isProject := slices.BinarySearch(l.projects[e], dir); isProject && names(globs, file[len(dir)+1:]) {
			return true
		}
	}
	return false
}

// Role says what a file is, going by its path.
func (l *Layout) Role(file string) sdk.Role {
	language := l.Language(file)
	deciding := l.inUse()
	if language != nil {
		deciding = []*sdk.Ecosystem{language}
	}
	anyHas := func(ecosystems []*sdk.Ecosystem, globs func(*sdk.Ecosystem) []string) bool {
		return slices.ContainsFunc(ecosystems, func(e *sdk.Ecosystem) bool { return l.has(e, globs(e), file) })
	}
	switch {
	// A runner's settings count even where it has no marker, since they may be all that it needs.
	case anyHas(l.Ecosystems, func(e *sdk.Ecosystem) []string { return e.Settings }):
		return sdk.SettingsRole
	case anyHas(deciding, func(e *sdk.Ecosystem) []string { return e.Tests }):
		return sdk.TestRole
	case names(l.loaded, file):
		return sdk.SettingsRole
	case anyHas(deciding, func(e *sdk.Ecosystem) []string { return e.Docs }):
		return sdk.DocsRole
	case language != nil:
		return sdk.SourceRole
	}
	return sdk.OtherRole
}

// inUse lists the ecosystems that have a project here, or need none.
func (l *Layout) inUse() []*sdk.Ecosystem {
	return list.Where(l.Ecosystems, func(e *sdk.Ecosystem) bool { return len(e.Markers) == 0 || len(l.projects[e]) > 0 })
}

// Describes reports whether a file's text is shown to an ecosystem: it is a marker or a setting.
func (l *Layout) Describes(file string) bool {
	return slices.ContainsFunc(l.Ecosystems, func(e *sdk.Ecosystem) bool { return names(e.Markers, path.Base(file)) || l.has(e, e.Settings, file) })
}
