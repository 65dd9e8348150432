// Package layout holds what ecosystems share about where files are.
package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// These globs hold for files in any language.
const (
	TestData    = "**/{testdata,test_data,test-data,test-fixtures,__snapshots__,__fixtures__}/**"
	TestHelpers = "**/{testutil,testutils,test_utils,test-utils,testhelper,testhelpers,test_helpers,test-helpers}/**/" + NotReadme
)

// NotReadme matches the names that do not start as README does. Globs have no
// negation, and a README among the tests is still prose.
const NotReadme = "{[!R]*,R[!E]*,RE[!A]*,REA[!D]*}"

// Literal returns the glob that matches just this path.
func Literal(file string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path.Clean(file))
}

// Within reports whether file is dir, or lies below it.
func Within(file, dir string) bool {
	file, dir = path.Clean(file), path.Clean(dir)
	if dir == "." {
		return !strings.HasPrefix(file, "../")
	}
	return file == dir || strings.HasPrefix(file, dir+"/")
}

// Above returns the folders above a project's that hold a file of this name,
// nearest first, as in "../..". files are those of an sdk.Project.
func Above(files map[string]string, name string) []string {
	var dirs []string
	for file := range files {
		if strings.HasPrefix(file, "../") && path.Base(file) == name {
			dirs = append(dirs, path.Dir(file))
		}
	}
	slices.Sort(dirs)
	return dirs
}

// From returns the path to the absolute folder dir from a folder above it, such as "../..".
func From(above, dir string) string {
	return strings.TrimPrefix(strings.TrimPrefix(dir, path.Join(dir, above)), "/")
}

// Text returns a file of an sdk.Project without its byte order mark.
func Text(files map[string]string, name string) string {
	return strings.TrimPrefix(files[name], "\ufeff")
}

// Has reports whether any of the names is among files.
func Has(files map[string]string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := files[name]
		return found
	})
}

// Set returns the items sorted, and each once.
func Set(items []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// IsTestProgram reports whether a script is plainly tests, as test.js is. A command
// that runs it does not make it a setting.
func IsTestProgram(file string) bool {
	const language = ".{js,cjs,mjs,ts,cts,mts,py,rb,lua,php}"
	return doublestar.MatchUnvalidated("**/{test,tests,test[-_]*,*[-._]test,*[._]spec,{test,tests}/**/*}"+language, path.Clean(file))
}
