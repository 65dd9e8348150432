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

// matching returns the files that a glob names. It first looks for the glob's
// longest plain part, which is many times faster in a large repository.
func matching(glob string, files []string) (matches []string) {
	plain := longestPlainPart(glob)
	for _, file := range files {
		if strings.Contains(file, plain) && doublestar.MatchUnvalidated(glob, file) {
			matches = append(matches, file)
		}
	}
	return matches
}

func longestPlainPart(glob string) (longest string) {
	if strings.Contains(glob, `\`) {
		return ""
	}
	depth, start := 0, 0
	for i, c := range glob + "*" {
		if !strings.ContainsRune("*?/{}[]", c) {
			continue
		}
		if depth == 0 && i-start > len(longest) {
			longest = glob[start:i]
		}
		if start = i + 1; c == '{' || c == '[' {
			depth++
		} else if c == '}' || c == ']' {
			depth--
		}
	}
	return longest
}

// Within returns a path from dir, if it lies in it. Both start from the root, which is "".
func Within(dir, file string) (string, bool) {
	if dir == "" || dir == "." {
		return file, true
	}
	return strings.CutPrefix(file, path.Clean(dir)+"/")
}

// parent is path.Dir with "" for the root.
func parent(file string) string {
	if dir := path.Dir(file); dir != "." {
		return dir
	}
	return ""
}
