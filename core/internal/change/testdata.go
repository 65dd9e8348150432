package change

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// testDataAmong finds the edited files of no known role that only the tests name, by their own name or
// their folder's. Those are the tests' data wherever they lie, unless the task is about them.
// A new file counts beside such an edited one, since a case's files make sense only together.
func testDataAmong(files []project.File, in Input) (paths []string) {
	const mostSought = 100
	namesOf := func(file string) []string { return []string{path.Base(file), path.Base(path.Dir(file))} }
	var candidates, names []string
	isEdited, editedIn := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		if f.Role == sdk.OtherRole && f.Old != nil {
			isEdited[f.Path], editedIn[path.Dir(f.Path)] = true, true
		}
	}
	for _, f := range files {
		isData := f.Role == sdk.OtherRole && editedIn[path.Dir(f.Path)] && !in.Layout.Describes(f.Path)
		if isData && !strings.Contains(in.Task, path.Base(f.Path)) && len(candidates) < mostSought {
			candidates, names = append(candidates, f.Path), append(names, namesOf(f.Path)...)
		}
	}
	names = list.Without(list.Unique(names), []string{"."})
	inTests := in.Layout.Search(sdk.TestRole, names, hasInPath)
	if len(inTests) == 0 {
		return nil
	}
	inSource := in.Layout.Search(sdk.SourceRole, names, hasInPath)
	paths = slices.DeleteFunc(candidates, func(file string) bool {
		isIn := func(found []string) bool {
			return slices.ContainsFunc(namesOf(file), func(name string) bool { return slices.Contains(found, name) })
		}
		return !isIn(inTests) || isIn(inSource)
	})
	if !slices.ContainsFunc(paths, func(file string) bool { return isEdited[file] }) {
		return nil
	}
	return paths
}

// hasInPath reports whether code has a name as a part of a path: between quotes or slashes, or after a directive such as go:embed.
func hasInPath(code, name string) bool {
	const edges = "\"'`/"
	for before, after, found := strings.Cut(code, name); found; before, after, found = strings.Cut(after, name) {
		opens := strings.TrimRight(before, edges) != before || strings.HasSuffix(before, "embed ")
		if opens && strings.TrimLeft(after, edges+"\n") != after {
			return true
		}
	}
	return false
}
