package experiment

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/sdk"
)

// testEdit is the tests' half of the change to one file.
type testEdit struct {
	compare.TestEdit
	file *project.File
}

func (l *Lab) testEdits() []testEdit {
	if l.edits == nil {
		l.edits = []testEdit{}
		old := l.oldTests()
		for i := range l.Files {
			if f := &l.Files[i]; f.InTests {
				edit := compare.EditOf(f.Path, old.of(f), f.New)
				edit.Beside = edit.Beside || f.CommentsAreTests
				l.edits = append(l.edits, testEdit{edit, f})
			}
		}
	}
	return l.edits
}

// TestEdits says what the change did to each file of tests.
func (l *Lab) TestEdits() (edits []rules.TestEdit) {
	for _, e := range l.testEdits() {
		edits = append(edits, rules.TestEdit{TestEdit: e.TestEdit, Path: e.file.Path, Role: e.file.TestRole, Added: e.file.Old == nil})
	}
	return edits
}

// editsFor leaves out the edits that cannot bear on a suite: those to another
// suite's own tests, and those in another language.
func (l *Lab) editsFor(s Subject) []testEdit {
	layout := l.Runner.Layout
	return where(l.testEdits(), func(e testEdit) bool {
		if !e.Beside {
			return layout.Covers(s.Suite, e.file.Path)
		}
		return e.file.Language == nil || layout.SharesLanguage(s.Suite, e.file.Path)
	})
}

// selectOld says which of the old tests the edits can have changed. With needed and no selection, any of them.
func (l *Lab) selectOld(s Subject) (only []sdk.Selection, needed bool) {
	for _, e := range l.editsFor(s) {
		switch {
		case e.Beside || l.Thorough:
			return nil, true
		case e.Imports:
			only = append(only, selectTests(s, e.file.Path, nil)...)
		case len(e.Stale) > 0:
			only = append(only, selectTests(s, e.file.Path, e.Stale)...)
		}
	}
	return only, len(only) > 0
}

// selectNew says which of the new tests can tell the old source from the new. With
// needed and no selection, any of them. narrow keeps to the edited files of tests even then.
func (l *Lab) selectNew(s Subject, narrow bool) (only []sdk.Selection, needed bool) {
	if mayBeMended(s) || (len(l.editsFor(s)) == 0 && hasNewTests(s)) {
		return nil, true
	}
	for _, e := range l.editsFor(s) {
		switch {
		case e.Beside && (!narrow || len(e.New) == 0 || !l.Runner.Layout.Covers(s.Suite, e.file.Path)):
			return nil, true
		case len(e.New) == 0:
		case e.Beside || e.Imports:
			only = append(only, selectTests(s, e.file.Path, nil)...)
		case len(e.Fresh) > 0:
			only = append(only, selectTests(s, e.file.Path, append(slices.Clone(e.Fresh), e.bystander()...))...)
		}
	}
	return only, len(only) > 0
}

// bystander returns an unchanged test of the file, if it has one. If that passes
// where the new tests fail, the copy is not what makes them fail.
func (e testEdit) bystander() []compare.Definition {
	for _, d := range e.New {
		if d.Skips == 0 && !slices.ContainsFunc(e.Fresh, d.SameName) {
			return []compare.Definition{d}
		}
	}
	return nil
}

// selectTests selects tests by name, or else their whole file: a title may be made while
// the tests run, and a test in a group may run only through another.
func selectTests(s Subject, file string, tests []compare.Definition) (only []sdk.Selection) {
	file, _ = filepath.Rel(cmp.Or(s.Suite.Dir, "."), file)
	for _, d := range tests {
		if isPlainName := compare.Words(d.Name)[d.Name] == 1; !isPlainName || d.Group != "" {
			return []sdk.Selection{{File: file}}
		}
		only = append(only, sdk.Selection{File: file, Name: d.Name})
	}
	if only == nil {
		return []sdk.Selection{{File: file}}
	}
	return only
}

// hasNewTests finds tests that no edit to tests explains, such as the examples in a new function's comment.
func hasNewTests(s Subject) bool { return s.Before != nil && s.Now.Passed > s.Before.Passed }

// mayBeMended reports whether a test that did not pass at the baseline may pass now.
func mayBeMended(s Subject) bool {
	return !s.before.Whole || s.Now.Failed < s.Before.Failed || len(s.mended) > 0
}
