package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// listing holds the files under one folder. Every ecosystem asks it for many globs,
// several times in a round, so it tries each on as few files as it can, and only once.
type listing struct {
	files       []string
	byExtension map[string][]string
	matches     map[string][]string // by glob
}

func (l *Layout) listing(dir string) *listing {
	if l.listings[dir] == nil {
		list := &listing{files: l.Under(dir), byExtension: map[string][]string{}, matches: map[string][]string{}}
		for _, file := range list.files {
			list.byExtension[path.Ext(file)] = append(list.byExtension[path.Ext(file)], file)
		}
		l.listings[dir] = list
	}
	return l.listings[dir]
}

// matching returns the files that a glob names. The caller must not change them.
func (l *listing) matching(glob string) []string {
	matches, known := l.matches[glob]
	if known {
		return matches
	}
	texts := telltales(glob)
	for _, file := range l.candidates(glob) {
		if holdsAny(file, texts) && doublestar.MatchUnvalidated(glob, file) {
			matches = append(matches, file)
		}
	}
	l.matches[glob] = matches
	return matches
}

// candidates goes by a glob's extension, if that is as plain as ".go" or ".{js,ts}".
func (l *listing) candidates(glob string) (files []string) {
	extension := strings.TrimPrefix(path.Ext(glob), ".")
	choices := []string{extension}
	if strings.HasPrefix(extension, "{") && strings.HasSuffix(extension, "}") {
		choices = strings.Split(extension[1:len(extension)-1], ",")
	}
	if slices.ContainsFunc(choices, func(choice string) bool { return choice == "" || strings.ContainsAny(choice, `*?{}[]\`) }) {
		return l.files
	}
	for _, choice := range choices {
		files = append(files, l.byExtension["."+choice]...)
	}
	return files
}

// telltales returns texts of which every match of a glob holds one: a plain part of the glob,
// or the choices in a pair of braces. To look for those first is many times faster than the glob.
func telltales(glob string) []string {
	best := []string{""}
	if strings.Contains(glob, `\`) {
		return best
	}
	consider := func(texts []string) {
		if shortest(texts) > shortest(best) {
			best = texts
		}
	}
	depth, start, opened := 0, 0, 0
	for i, c := range glob + "*" {
		if !strings.ContainsRune("*?/{}[]", c) {
			continue
		}
		if depth == 0 {
			consider([]string{glob[start:i]})
			opened = i
		} else if depth == 1 && c == '}' && start == opened+1 { // the braces hold only plain text
			consider(strings.Split(glob[start:i], ","))
		}
		start = i + 1
		switch c {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return best
}

func holdsAny(name string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(name, text) })
}

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// anywhere lists the workspace's files that these globs name from any folder.
func (l *Layout) anywhere(globs []string) []string {
	return list.FlatMap(list.Map(globs, atAnyDepth), l.listing("").matching)
}

func atAnyDepth(glob string) string { return "**/" + strings.TrimPrefix(glob, "**/") }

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
