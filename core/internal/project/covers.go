package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/sdk"
)

// RunsProject reports whether a detected suite runs the tests of the project in dir.
func RunsProject(s record.Suite, dir string) bool {
	rel, nested := Within(s.Dir, dir)
	return dir == s.Dir || (nested && dir != "" && names(s.Covers, rel))
}

// Covers reports whether a file belongs to what a suite tests. A suite that was
// not detected is taken to test its paths, or else all that is in its folder.
func (l *Layout) Covers(s record.Suite, file string) bool {
	if len(s.Paths) > 0 {
		return Matches(s.Paths, file)
	}
	_, inside := Within(s.Dir, file)
	if s.Ecosystem == "" || l.Language(file) == nil {
		return inside
	}
	if !l.SharesLanguage(s, file) {
		return false
	}
	owner := l.ownerIn(s.Ecosystem, file)
	return inside && RunsProject(s, owner) || refersTo(s.Dir, s.Covers, owner)
}

func (l *Layout) named(ecosystem string) *sdk.Ecosystem {
	if i := slices.IndexFunc(l.Ecosystems, func(e *sdk.Ecosystem) bool { return e.Name == ecosystem }); i >= 0 {
		return l.Ecosystems[i]
	}
	return new(sdk.Ecosystem)
}

// SharesLanguage reports whether a source file is in a suite's language, or may be.
// Two ecosystems can have one language, as Maven and Gradle do.
func (l *Layout) SharesLanguage(s record.Suite, file string) bool {
	e := l.named(s.Ecosystem)
	return len(e.Sources) == 0 || l.has(e, e.Sources, file)
}

// ownerIn returns the folder of an ecosystem's nearest project around a file.
func (l *Layout) ownerIn(ecosystem, file string) string {
	projects := l.projects[l.named(ecosystem)]
	for dir := Parent(file); dir != ""; dir = Parent(dir) {
		if _, isProject := slices.BinarySearch(projects, dir); isProject {
			return dir
		}
	}
	return ""
}

// refersTo reports whether the covers of a suite in dir name a project outside dir.
// The suite tests that project's source, but need not run its tests.
func refersTo(dir string, covers []string, project string) bool {
	rel, _ := filepath.Rel(dir, project) // both start from the root
	isOutside := func(glob string) bool { return strings.HasPrefix(glob, "..") }
	return slices.ContainsFunc(covers, func(glob string) bool { return isOutside(glob) && names([]string{glob}, rel) })
}

// withReferences adds to the covers of a suite in dir the projects that it refers to through others.
func (l *Layout) withReferences(e *sdk.Ecosystem, dir string, covers []string) []string {
	reached := list.Where(l.projects[e], func(project string) bool { return refersTo(dir, covers, project) })
	for i := 0; i < len(reached); i++ {
		for _, project := range l.referencesOf(e, reached[i]) {
			if !slices.Contains(reached, project) {
				rel, _ := filepath.Rel(dir, project)
				reached, covers = append(reached, project), append(covers, rel)
			}
		}
	}
	return covers
}

// referencesOf lists the projects whose markers those in dir name by a quoted path, as in "..\Cart\Cart.csproj".
func (l *Layout) referencesOf(e *sdk.Ecosystem, dir string) (projects []string) {
	for _, marker := range l.glob(dir, e.Markers, false) {
		content, _ := l.Text(path.Join(dir, marker))
		for quoted := range strings.SplitSeq(strings.ReplaceAll(content, `\`, "/"), `"`) {
			if file := path.Join(dir, quoted); names(e.Markers, path.Base(file)) {
				projects = append(projects, Parent(file))
			}
		}
	}
	return projects
}
