package experiment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// function is one that the change added or changed.
type function struct {
	compare.FunctionChange
	file  *project.File
	moved bool // it came from another file, as it was
}

// isNew reports whether old code has no such function to call.
func (f function) isNew() bool { return !f.moved && (f.Old == nil || f.Signature) }

// functions lists those in the source that counts as work.
func (l *Lab) functions() (all []function) {
	removed := map[string]bool{}
	for i := range l.Files {
		file := &l.Files[i]
		if !file.InSource || !l.IsWork[file.Path] || !compare.Outlined(file.Old, file.New) {
			continue
		}
		for _, c := range compare.Functions(file.Old, file.New) {
			if c.New == nil {
				removed[compare.Code(file.Old, c.Old.Span)] = true
			} else if !isTestHelper(file, c.New) {
				all = append(all, function{FunctionChange: c, file: file})
			}
		}
	}
	for i, f := range all {
		all[i].moved = f.Old == nil && removed[compare.Code(f.file.New, f.New.Span)]
	}
	return all
}

// isTestHelper recognises a function that belongs to a source file's inline tests.
func isTestHelper(file *project.File, f *sdk.Function) bool {
	return file.WithOldTests != nil && !strings.Contains(file.WithOldTests.Text, textAt(file.New, f.Span))
}

// newNames lists the names by which tests can call new functions.
func (l *Lab) newNames() (names []string) {
	for _, f := range l.functions() {
		if f.isNew() {
			names = append(names, compare.ShortName(f.New))
		}
	}
	return names
}

// besideFunctions reports whether work was done that going by function does not take back.
func (l *Lab) besideFunctions() bool {
	return slices.ContainsFunc(l.Files, func(f project.File) bool {
		isCode := f.InSource && l.IsWork[f.Path] && f.Role != sdk.DocsRole
		return isCode && (f.Language == nil || compare.BesideFunctions(f.Old, cmp.Or(f.WithOldTests, f.New)))
	})
}

// without is the round's tree with some functions emptied, and others put back as they were.
func without(ctx context.Context, emptied, putBack []function) (mix, error) {
	parts := map[*project.File][]replacement{}
	for _, f := range emptied {
		parts[f.file] = append(parts[f.file], replacement{f.New.Body, f.New.Empty})
	}
	for _, f := range putBack {
		parts[f.file] = append(parts[f.file], replacement{f.New.Span, textAt(f.file.Old, f.Old.Span)})
	}
	m := mix{}
	for file, replacements := range parts {
		if err := m.rewrite(ctx, file, file.New, file.Old, replacements); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func canBeEmptied(f function) bool { return f.New.Empty != "" }

// runByFunction runs the new tests with the new functions emptied and the changed ones
// put back, so that all their names are there. faithful says that this took the whole
// change back. The trial is nil if there is no such function.
func (l *Lab) runByFunction(ctx context.Context, s Subject, only []sdk.Selection) (t *trial, faithful bool, err error) {
	all := where(l.functions(), func(f function) bool { return !f.moved })
	emptied := where(all, func(f function) bool { return f.isNew() && canBeEmptied(f) })
	putBack := where(all, func(f function) bool { return !f.isNew() })
	// An old body may need what the change has removed. It would then fail for that reason alone.
	n := l.names()
	removed := where(n.removed, func(name string) bool { return slices.Contains(n.gone, name) })
	putBack = where(putBack, func(f function) bool { return !compare.Mentions(compare.Code(f.file.Old, f.Old.Body), removed) })
	for _, back := range [][]function{putBack, nil} {
		if len(emptied)+len(back) == 0 {
			break
		}
		m, err := without(ctx, emptied, back)
		if err != nil {
			return nil, false, err
		}
		if t, err = l.run(ctx, stageProof, s, m, only); err != nil || !hasError(t.Suite, result.RunBuild) {
			return t, len(emptied)+len(back) == len(all) && !l.besideFunctions(), err
		}
	}
	return t, false, nil
}
