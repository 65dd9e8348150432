// Package layout holds what ecosystems share about where files are.
package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/sdk"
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

// Matches reports whether a name matches a shell's pattern. A bad pattern matches nothing.
func Matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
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

// IsBelow reports whether a folder above a project's holds a file with one of these names.
func IsBelow(files map[string]string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Above(files, name) != nil })
}

// Holds reports whether a file in a project's own folder, or below it, matches the glob.
func Holds(files map[string]string, glob string) bool {
	for file := range files {
		if Within(file, ".") && doublestar.MatchUnvalidated(glob, file) {
			return true
		}
	}
	return false
}

// ProgramFolders lists where projects keep their own programs, in dir and in each folder above it, as paths from dir.
func ProgramFolders(dir string) (folders []string) {
	for up := ""; ; dir, up = path.Dir(dir), up+"../" {
		folders = append(folders, up+".venv/bin", up+"venv/bin", up+"node_modules/.bin")
		if dir == "." {
			return folders
		}
	}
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

// Selected returns the set of words by which a runner is told of the tests. It is nil if one has no such word.
func Selected(tests []sdk.Selection, wordFor func(sdk.Selection) (word string, ok bool)) []string {
	var words []string
	for _, test := range tests {
		word, ok := wordFor(test)
		if !ok {
			return nil
		}
		words = append(words, word)
	}
	return Set(words)
}

// ByName selects a test by its name, which a whole file does not have.
func ByName(test sdk.Selection) (string, bool) { return test.Name, test.Name != "" }

// Reach returns the starts, and all that steps lead to from them.
func Reach(starts []string, step func(string) []string) []string {
	all := slices.Clone(starts)
	for i := 0; i < len(all); i++ {
		for _, next := range step(all[i]) {
			if !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}
