package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches reports whether a glob names the file or a folder above it.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = path.Clean(glob)
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// names is Matches for the file alone.
func names(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// Within returns a path from dir, if it lies in it. Both start from the root, which is "".
func Within(dir, file string) (string, bool) {
	if dir == "" || dir == "." {
		return file, true
	}
	return strings.CutPrefix(file, path.Clean(dir)+"/")
}

// Parent is path.Dir with "" for the root.
func Parent(file string) string {
	if dir := path.Dir(file); dir != "." {
		return dir
	}
	return ""
}
