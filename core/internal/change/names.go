package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
)

// Names is how the change altered the names in the source.
type Names struct {
	Gone, Come []string // words that only the old source has, and only the new
	Resigned   []string // functions with another signature
	Removed    []string // functions that a file no longer has
	Unimported []string // words that an import or a package line has lost
	Deleted    []string // the words in the paths of files that are gone
}

func namesIn(files []project.File) (n Names) {
	was, is := map[string]int{}, map[string]int{}
	for _, f := range files {
		if !f.InSource || f.Language == nil {
			continue
		}
		// The versions that differ in their source alone.
		old, now := f.Old, cmp.Or(f.WithOldTests, f.New)
		maps.Copy(was, compare.SourceWords(old))
		maps.Copy(is, compare.SourceWords(now))
		// A module is known by its path.
		if old != nil {
			maps.Copy(was, compare.Words(f.Path))
		}
		if now != nil {
			maps.Copy(is, compare.Words(f.Path))
		} else {
			n.Deleted = slices.AppendSeq(n.Deleted, maps.Keys(compare.Words(f.Path)))
		}
		if old != nil && now != nil {
			kept := compare.ImportWords(now)
			n.Unimported = append(n.Unimported, slices.DeleteFunc(slices.Sorted(maps.Keys(compare.ImportWords(old))), func(word string) bool { return kept[word] > 0 })...)
		}
		for _, c := range compare.Functions(old, now) {
			if c.Signature {
				n.Resigned = append(n.Resigned, compare.ShortName(c.New))
			} else if c.New == nil {
				n.Removed = append(n.Removed, compare.ShortName(c.Old))
			}
		}
	}
	onlyIn := func(these, others map[string]int) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(word string) bool { return others[word] > 0 || unicode.IsDigit(rune(word[0])) })
	}
	n.Gone, n.Come = onlyIn(was, is), onlyIn(is, was)
	return n
}

// GoneAmong returns those of the names that the new source has nowhere.
func (n Names) GoneAmong(names ...[]string) []string {
	return list.Where(slices.Concat(names...), func(name string) bool { return slices.Contains(n.Gone, name) })
}

// RenamesOf finds what the tests now write where they wrote each of these names. It
// goes by a line that starts alike in both versions, and goes on with a new name.
func (s *Set) RenamesOf(old []string) map[string]string {
	renames := map[string]string{}
	for _, e := range s.TestEdits {
		newLines := strings.Split(project.TextOf(e.File.New), "\n")
		for line := range strings.Lines(project.TextOf(e.File.Old)) {
			for _, name := range old {
				if at := compare.IndexWord(line, name); at >= 0 && renames[name] == "" {
					renames[name] = nextWord(newLines, line[:at], s.Names.Come)
				}
			}
		}
	}
	maps.DeleteFunc(renames, func(_, to string) bool { return to == "" })
	return renames
}

// nextWord returns the word that follows a prefix in one of the lines, if only one of the words does.
func nextWord(lines []string, prefix string, words []string) (found string) {
	for _, line := range lines {
		rest, hasPrefix := strings.CutPrefix(line, prefix)
		at := slices.IndexFunc(words, func(word string) bool { return hasPrefix && compare.IndexWord(rest, word) == 0 })
		if at >= 0 && found != "" && found != words[at] {
			return ""
		} else if at >= 0 {
			found = words[at]
		}
	}
	return found
}
