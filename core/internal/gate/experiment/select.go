package experiment

import (
	"cmp"
	"path/filepath"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// selectOld says which of the old tests the edits can have changed. With needed and no selection, any of them.
func (l *lab) selectOld() (only []sdk.Selection, needed bool) {
	for _, e := range l.edits {
		switch {
		case e.Beside || l.thorough:
			return nil, true
		case e.Imports:
			only = append(only, l.selection(e, nil)...)
		case len(e.Stale) > 0:
			only = append(only, l.selection(e, e.Stale)...)
		}
	}
	return only, len(only) > 0
}

// selectNew says which of the new tests can tell the old source from the new. With
// needed and no selection, any of them. narrow keeps to the edited files of tests even then.
func (l *lab) selectNew(narrow bool) (only []sdk.Selection, needed bool) {
	// Tests can be new with no edit to explain them, as the examples in a new function's comment are.
	if l.mayBeMended() || (len(l.edits) == 0 && l.Now.Passed > l.Before.Passed) {
		return nil, true
	}
	for _, e := range l.edits {
		hasOwnTests := len(e.New) > 0 && l.Layout.Covers(l.Suite, e.File.Path)
		switch {
		case e.Beside && (!narrow || !hasOwnTests):
			return nil, true
		case len(e.New) == 0:
		case e.Beside || e.Imports:
			only = append(only, l.selection(e, nil)...)
		case len(e.Fresh) > 0:
			only = append(only, l.selection(e, e.Fresh)...)
		}
	}
	return only, len(only) > 0
}

// standalone returns a selection if its tests pass by themselves on the round's files, and else nil for
// the whole suite. A test that needs another to run before it would fail on any source.
func (l *lab) standalone(only []sdk.Selection) []sdk.Selection {
	if only == nil {
		return nil
	}
	control := l.run(stageControl, mix{}, only)
	if len(l.noticers(control)) == 0 {
		return only
	}
	l.thorough = true                 // what fails from now on must pass a control
	if control.trial.Obstacle != "" { // more tests would not help
		return only
	}
	return nil
}

// selection selects tests by name, or else their whole file: a title may be made while
// the tests run, and a test in a group may run only through another.
func (l *lab) selection(e change.TestEdit, tests []compare.Definition) (only []sdk.Selection) {
	file, _ := filepath.Rel(cmp.Or(l.Suite.Dir, "."), e.File.Path)
	for _, d := range tests {
		if isPlainName := compare.Words(d.Name)[d.Name] == 1; isPlainName && d.Group == "" {
			only = append(only, sdk.Selection{File: file, Name: d.Name})
		}
	}
	if len(only) == 0 || len(only) < len(tests) {
		return []sdk.Selection{{File: file}}
	}
	return only
}

// selectAlone selects one test if the change has its source, and otherwise all.
func (l *lab) selectAlone(test result.Test) []sdk.Selection {
	for _, e := range l.edits {
		if d := compare.Locate(test, e.New); d != nil {
			return l.selection(e, []compare.Definition{*d})
		}
	}
	return nil
}

// selectAmong selects some tests that were edited, or else falls back on a wider selection.
func (l *lab) selectAmong(tests []result.Test, wider []sdk.Selection) (only []sdk.Selection) {
	for _, test := range tests {
		alone := l.selectAlone(test)
		if alone == nil {
			return wider
		}
		only = append(only, alone...)
	}
	return only
}

// editedTests is nil if there are none, or they cannot be picked out.
func (l *lab) editedTests() (only []sdk.Selection) {
	for _, e := range l.edits {
		if len(e.New) > 0 && l.Layout.Covers(l.Suite, e.File.Path) && (e.Beside || len(e.Fresh) > 0) {
			only = append(only, l.selection(e, nil)...)
		}
	}
	return only
}
