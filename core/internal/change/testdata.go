package change

import (
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// testDataAmong finds the edited files of no known role that only the tests name, by their own name or
// their folder's. Those are the tests' data wherever they lie, unless the task is about them.
func testDataAmong(files []project.File, in Input) (paths []string) {
	const mostSought = 100
	namesOf := func(file string) []string { return []string{path.Base(file), path.Base(path.Dir(file))} }
	var candidates, names []string
	for _, f := range files {
		isEdited := f.Role == sdk.OtherRole && f.Old != nil && !in.Layout.Describes(f.Path)
		if isEdited && !strings.Contains(in.Task, path.Base(f.Path)) && len(candidates) < mostSought {
			candidates, names = append(candidates, f.Path), append(names, namesOf(f.Path)...)
		}
	}
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "." })
	inTests := in.Layout.Search(sdk.TestRole, names, hasInPath)
	if len(inTests) == 0 {
		return nil
	}
	inSource := in.Layout.Search(sdk.SourceRole, names, hasInPath)
	return slices.DeleteFunc(candidates, func(file string) bool {
		isIn := func(found []string) bool {
			return slices.ContainsFunc(namesOf(file), func(name string) bool { return slices.Contains(found, name) })
		}
		return !isIn(inTests) || isIn(inSource)
	})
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
