// Package change reads what differs between two trees: which of it is work, and what
// that does to the source and to the tests.
package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Set is a round's change. Nothing alters it once it has been read.
type Set struct {
	Layout *project.Layout
	// Files holds all that changed, as if each project had always been where it is now.
	Files []project.File
	// OnDisk is the change with the projects' moves, or nil if there are none.
	OnDisk []tree.Change

	TestEdits []TestEdit
	Tests     []compare.Definition // all that the changed files now have
	Functions []Function           // those that the work added or changed
	Names     Names
	Renames   map[string]string // of the functions and modules that are gone
	Unused    []string          // the names that the work removed, and no source has now

	computed []string // the new functions that no outline has
}

// TestEdit is the tests' half of the change to one file.
type TestEdit struct {
	compare.TestEdit
	File *project.File
}

// Input is what a Set is read from.
type Input struct {
	Layout  *project.Layout
	Blobs   project.Blobs
	Changes Sorted
	Moves   Moves
	Task    string
	Ran     map[string][]result.Test // the tests that are known to run, by their suite's folder
}

// Read reads the changed files, and works out all that the experiments ask of them.
func Read(ctx context.Context, in Input) (*Set, error) {
	files, err := in.Layout.ReadChange(ctx, in.Blobs, in.Moves.takeOut(in.Changes.Files, in.Layout))
	if err != nil {
		return nil, err
	}
	s := &Set{Layout: in.Layout, Files: files}
	if len(in.Moves) > 0 {
		s.OnDisk = in.Changes.All
	}
	isWork := map[string]bool{}
	for _, c := range in.Changes.Work {
		isWork[c.Path], isWork[in.Moves.newPath(c.Path)] = true, true
	}
	testData := testDataAmong(files, in)
	for i := range files {
		f := &files[i]
		if slices.Contains(testData, f.Path) {
			f.InTests, f.InSource, f.TestRole = true, false, sdk.TestRole
		}
		f.IsWork = isWork[f.Path]
		// As it was, a file that says where projects are would point to folders that the moves have emptied.
		if len(in.Moves) > 0 && f.Language == nil && !f.InTests {
			f.InSource = f.InSource && !in.Layout.Describes(f.Path)
		}
		if f.Role == sdk.SourceRole && hasExamples(f, in.Ran) {
			if err := f.SplitComments(ctx); err != nil {
				return nil, err
			}
		}
		if f.InTests {
			s.TestEdits = append(s.TestEdits, editOf(f))
		}
		s.Tests = append(s.Tests, compare.Definitions(f.Path, f.New)...)
	}
	s.Names = namesIn(files)
	s.Renames = s.RenamesOf(s.Names.GoneAmong(s.Names.Removed, s.Names.Deleted))
	s.Functions = functionsIn(files, s.Renames)
	s.computed = s.computedFunctions()
	s.Unused = s.unusedNames()
	return s, s.markRetired(ctx)
}

// hasExamples reports whether a source file's comments are run as tests: a runner
// names a test after the file, or gives it as the suite though it defines no test.
func hasExamples(f *project.File, ran map[string][]result.Test) bool {
	definesNone := len(compare.Definitions(f.Path, f.New)) == 0
	for dir, tests := range ran {
		name, inside := project.Within(dir, f.Path)
		isExample := func(t result.Test) bool {
			return strings.HasPrefix(t.Name, name+" ") || (definesNone && t.Suite == name)
		}
		if inside && slices.ContainsFunc(tests, isExample) {
			return true
		}
	}
	return false
}

func editOf(f *project.File) TestEdit {
	old := f.Old
	if f.InSource {
		old = cmp.Or(f.WithOldTests, f.New)
	}
	edit := compare.EditOf(f.Path, old, f.New)
	edit.Role, edit.Added, edit.Beside = f.TestRole, f.Old == nil, edit.Beside || f.CommentsAreTests
	return TestEdit{edit, f}
}

// isCode reports whether a file is work that a test could notice.
func isCode(f *project.File) bool { return f.InSource && f.IsWork && f.Role != sdk.DocsRole }

// Work lists the files that are work.
func (s *Set) Work() []project.File {
	return list.Where(s.Files, func(f project.File) bool { return f.IsWork })
}

// Code lists the work that a test could notice.
func (s *Set) Code() []project.File {
	return list.Where(s.Files, func(f project.File) bool { return isCode(&f) })
}

// OwesProof reports whether the work changes code, as opposed to comments, or to files such as a Dockerfile
// that a test need not notice. To take out what nothing uses owes none.
func (s *Set) OwesProof() bool {
	return slices.ContainsFunc(s.Code(), func(f project.File) bool {
		if f.Role != sdk.SourceRole {
			return !s.Layout.HasKnownProject()
		}
		if f.New == nil && slices.Contains(s.Unused, Stem(f.Path)) {
			return false
		}
		isUnused := func(line string) bool { return compare.Mentions(line, s.Unused) }
		now := cmp.Or(f.WithOldTests, f.New)
		isSame := slices.Equal(slices.DeleteFunc(compare.CodeLines(f.Old, s.Unused), isUnused), compare.CodeLines(now, nil))
		return !compare.Outlined(f.Old, f.New) || !isSame || !compare.Keeps(compare.ImportWords(f.Old), compare.ImportWords(now))
	})
}

// Patch returns the work as a unified diff of at most limit bytes, and counts the files that did not fit.
func (s *Set) Patch(limit int) (patch string, leftOut int) {
	for _, f := range s.Work() {
		if part := f.Patch(); len(patch)+len(part) <= limit {
			patch += part
		} else {
			leftOut++
		}
	}
	return patch, leftOut
}
