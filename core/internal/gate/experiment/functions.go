package experiment

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// function is one that the change added or changed.
type function struct {
	compare.FunctionChange
	file *project.File
	was  *sdk.Version // has Old, which may be in another file or under another name
}

// isNew reports whether there is no old version to put back: none at all, or one with another signature.
func (f function) isNew() bool { return f.Old == nil || f.Signature }

// oldText returns the old version under the new name.
func (f function) oldText() string {
	return compare.ReplaceWord(textAt(f.was, f.Old.Span), compare.ShortName(f.Old), compare.ShortName(f.New))
}

// isSame reports whether the function has only been moved or renamed.
func (f function) isSame() bool {
	return f.Old != nil && compare.ReplaceWord(compare.Code(f.was, f.Old.Span), compare.ShortName(f.Old), compare.ShortName(f.New)) == compare.Code(f.file.New, f.New.Span)
}

// functions lists those in the source that counts as work. It follows one that was moved or renamed.
func (l *Lab) functions() []function {
	if l.changedFunctions != nil {
		return l.changedFunctions
	}
	all, removed := []function{}, []function(nil)
	for i := range l.Files {
		file := &l.Files[i]
		if !l.isCode(file) || !compare.Outlined(file.Old, file.New) {
			continue
		}
		for _, c := range compare.Functions(file.Old, file.New) {
			if f := (function{c, file, file.Old}); c.New == nil {
				removed = append(removed, f)
			} else if !isTestHelper(file, c.New) {
				all = append(all, f)
			}
		}
	}
	renames := l.functionRenames()
	for i, f := range all {
		j := slices.IndexFunc(removed, func(r function) bool {
			isTwin := r.Old.Name == f.New.Name || renames[compare.ShortName(r.Old)] == compare.ShortName(f.New)
			return isTwin && r.file.Language == f.file.Language
		})
		if f.Old == nil && j >= 0 {
			old := removed[j]
			all[i].Old, all[i].was = old.Old, old.was
			all[i].Signature = compare.Signature(old.was, old.Old) != compare.Signature(f.file.New, f.New)
			removed = slices.Delete(removed, j, j+1)
		}
	}
	l.changedFunctions = all
	return all
}

// isCode reports whether a file is work that a test could notice.
func (l *Lab) isCode(f *project.File) bool {
	return f.InSource && l.IsWork[f.Path] && f.Role != sdk.DocsRole
}

// ChangesCode reports whether there is work that a test could notice.
func (l *Lab) ChangesCode() bool {
	return slices.ContainsFunc(l.Files, func(f project.File) bool { return l.isCode(&f) })
}

// isTestHelper recognises a function that belongs to a source file's inline tests.
func isTestHelper(file *project.File, f *sdk.Function) bool {
	source := file.WithOldTests
	return source != nil && source.Outline != nil && !slices.ContainsFunc(source.Outline.Functions, func(other sdk.Function) bool {
		return other.Name == f.Name && compare.Code(source, other.Span) == compare.Code(file.New, f.Span)
	})
}

// newNames lists the functions that the old source lacks: by that name, with that signature, or in that file.
func (l *Lab) newNames() (names []string) {
	for _, f := range l.functions() {
		if f.isNew() || f.was != f.file.Old || f.Old.Name != f.New.Name {
			names = append(names, compare.ShortName(f.New))
		}
	}
	return names
}

// besideFunctions reports whether lines came and went that going by function does not
// take back. Lines that only moved, or only list functions for export, do not count.
func (l *Lab) besideFunctions() (came, went bool) {
	names, lines := slices.Concat(l.newNames(), l.names().removed), map[string]int{}
	count := func(v *sdk.Version, n int) {
		for _, line := range compare.BesideFunctions(v) {
			for _, name := range names {
				line = compare.ReplaceWord(line, name, "")
			}
			if line = strings.Join(strings.FieldsFunc(line, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }), ""); len(compare.Words(line)) > 0 {
				lines[line] += n
			}
		}
	}
	for _, f := range l.Files {
		if l.isCode(&f) && !compare.Outlined(f.Old, f.New) {
			return true, true
		} else if l.isCode(&f) {
			count(f.Old, -1)
			count(cmp.Or(f.WithOldTests, f.New), 1)
		}
	}
	for _, n := range lines {
		came, went = came || n > 0, went || n < 0
	}
	return came, went
}

// onlyFunctions reports whether the functions are the whole change.
func (l *Lab) onlyFunctions() bool {
	came, went := l.besideFunctions()
	return !came && !went
}

// without is the round's tree with some functions emptied, and others put back as they were.
func without(ctx context.Context, emptied, putBack []function) (mix, error) {
	parts, others := map[*project.File][]replacement{}, map[*project.File]*sdk.Version{}
	for _, f := range emptied {
		parts[f.file] = append(parts[f.file], replacement{f.New.Body, f.New.Empty})
	}
	for _, f := range putBack {
		parts[f.file], others[f.file] = append(parts[f.file], replacement{f.New.Span, f.oldText()}), f.was
	}
	m := mix{}
	for file, replacements := range parts {
		if err := m.rewrite(ctx, file, file.New, others[file], replacements); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func canBeEmptied(f function) bool { return f.New.Empty != "" }

// runByFunction runs the new tests with the changed functions put back, and with empty
// the new ones emptied, so that all their names are there. complete says that no function
// was left as it is for want of a way to do that. The trial is nil if all were left.
func (l *Lab) runByFunction(ctx context.Context, s Subject, only []sdk.Selection, empty bool) (t *trial, complete bool, err error) {
	all := where(l.functions(), func(f function) bool { return !f.isSame() && (empty || f.Old != nil) })
	emptied := where(all, func(f function) bool { return empty && f.isNew() && canBeEmptied(f) })
	// An old body may need what the change has removed. It would then fail for that reason alone.
	n := l.names()
	removed := where(n.removed, func(name string) bool { return slices.Contains(n.gone, name) })
	putBack := where(all, func(f function) bool { return !f.isNew() && !compare.Mentions(f.oldText(), removed) })
	for _, back := range [][]function{putBack, nil} {
		if len(emptied)+len(back) == 0 {
			break
		}
		m, err := without(ctx, emptied, back)
		if err != nil {
			return nil, false, err
		}
		if t, err = l.run(ctx, stageProof, s, m, only); err != nil || !hasError(t.Suite, result.RunBuild) {
			return t, len(emptied)+len(back) == len(all), err
		}
	}
	return t, false, nil
}

// hasMoved reports whether a function that is gone from one file is in another.
func (l *Lab) hasMoved(name string) bool {
	return slices.ContainsFunc(l.functions(), func(f function) bool { return f.Old != nil && compare.ShortName(f.New) == name })
}
