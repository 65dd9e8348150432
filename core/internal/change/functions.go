package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// Function is one that the change added or changed.
type Function struct {
	compare.FunctionChange
	File *project.File
	Was  *sdk.Version // has Old, which may be in another file or under another name
}

// Name is the function's name as a caller now writes it.
func (f Function) Name() string { return compare.ShortName(f.New) }

// IsNew reports whether there is no old version to put back: none at all, or one with another signature.
func (f Function) IsNew() bool { return f.Old == nil || f.Signature }

// OldText returns the old version under the new name.
func (f Function) OldText() string { return f.renamed(compare.TextAt(f.Was, f.Old.Span)) }

// IsSame reports whether the function has only been moved or renamed.
func (f Function) IsSame() bool {
	return f.Old != nil && f.renamed(compare.Code(f.Was, f.Old.Span)) == compare.Code(f.File.New, f.New.Span)
}

func (f Function) renamed(old string) string {
	return compare.ReplaceWord(old, compare.ShortName(f.Old), f.Name())
}

// CanBeEmptied reports whether its language has a way to make it do nothing.
func (f Function) CanBeEmptied() bool { return f.New.Empty != "" }

// functionsIn follows a function that was moved or renamed.
func functionsIn(files []project.File, renames map[string]string) (all []Function) {
	var removed []Function
	for i := range files {
		file := &files[i]
		if !isCode(file) || !compare.Outlined(file.Old, file.New) {
			continue
		}
		for _, c := range compare.Functions(file.Old, file.New) {
			if c.New == nil {
				removed = append(removed, Function{c, file, file.Old})
			} else if !isTestHelper(file, c.New) {
				all = append(all, Function{c, file, file.Old})
			}
		}
	}
	for i, f := range all {
		j := slices.IndexFunc(removed, func(r Function) bool {
			isTwin := r.Old.Name == f.New.Name || renames[compare.ShortName(r.Old)] == f.Name()
			return isTwin && r.File.Language == f.File.Language
		})
		if f.Old == nil && j >= 0 {
			old := removed[j]
			all[i].Old, all[i].Was = old.Old, old.Was
			all[i].Signature = compare.Signature(old.Was, old.Old) != compare.Signature(f.File.New, f.New)
			removed = slices.Delete(removed, j, j+1)
		}
	}
	return all
}

// isTestHelper recognises a function that belongs to a source file's inline tests.
func isTestHelper(file *project.File, f *sdk.Function) bool {
	source := file.WithOldTests
	return source != nil && source.Outline != nil && !slices.ContainsFunc(source.Outline.Functions, func(other sdk.Function) bool {
		return other.Name == f.Name && compare.Code(source, other.Span) == compare.Code(file.New, f.Span)
	})
}

// NewNames lists the functions that the old source lacks: by that name, with that signature, or in that file.
func (s *Set) NewNames() (names []string) {
	for _, f := range s.Functions {
		if f.IsNew() || f.Was != f.File.Old || f.Old.Name != f.New.Name {
			names = append(names, f.Name())
		}
	}
	return append(names, s.computed...)
}

// computedFunctions lists the new names that are given a value outside any function, and that a new test
// calls. No outline can tell that "double = partial(times, 2)" makes a function, nor that Ruby's "attr_reader :total" does.
func (s *Set) computedFunctions() []string {
	outlined := list.Where(s.Code(), func(f project.File) bool { return compare.Outlined(f.New) })
	beside := strings.Join(list.FlatMap(outlined, func(f project.File) []string { return compare.BesideFunctions(f.New) }), "\n")
	fresh := list.FlatMap(s.TestEdits, func(e TestEdit) []compare.Definition { return e.Fresh })
	tests := strings.Join(list.Map(fresh, func(d compare.Definition) string { return d.Text }), "\n")
	called, given := wordsBefore(tests, "("), wordsBefore(beside, "=", ":")
	code := strings.ReplaceAll(beside, "(:", " :")
	return list.Where(s.Names.Come, func(name string) bool {
		isSymbol := compare.HasWord(code, name) && strings.Contains(code, " :"+name) && strings.Contains(tests, "."+name)
		return isSymbol || (called[name] && given[name])
	})
}

// wordsBefore returns the words that one of the signs follows.
func wordsBefore(code string, signs ...string) map[string]bool {
	words := map[string]bool{}
	for _, sign := range signs {
		parts := strings.Split(code, sign)
		for _, part := range parts[:len(parts)-1] {
			words[compare.LastWord(strings.TrimRight(part, " "))] = true
		}
	}
	return words
}

// Dropped lists the functions that were removed from a file, and have not come to another.
func (s *Set) Dropped() []string {
	return slices.DeleteFunc(slices.Clone(s.Names.Removed), func(name string) bool {
		return slices.ContainsFunc(s.Functions, func(f Function) bool { return f.Old != nil && f.Name() == name })
	})
}

// IsOutlined reports whether the functions of all the changed code are known.
func (s *Set) IsOutlined() bool {
	return list.All(s.Code(), func(f project.File) bool { return compare.Outlined(f.Old, f.New) })
}

// BesideFunctions reports whether lines came and went outside any function. Lines
// that only moved, or only list functions for export, do not count.
func (s *Set) BesideFunctions() (came, went bool) {
	if !s.IsOutlined() {
		return true, true
	}
	names, lines := slices.Concat(s.NewNames(), s.Names.Removed), map[string]int{}
	count := func(v *sdk.Version, n int) {
		for _, line := range compare.BesideFunctions(v) {
			for _, name := range names {
				line = compare.ReplaceWord(line, name, "")
			}
			if len(compare.Words(line)) > 0 {
				lines[strings.Join(strings.Fields(strings.ReplaceAll(line, ",", "")), "")] += n
			}
		}
	}
	for _, f := range s.Code() {
		count(f.Old, -1)
		count(cmp.Or(f.WithOldTests, f.New), 1)
	}
	for _, n := range lines {
		came, went = came || n > 0, went || n < 0
	}
	return came, went
}
