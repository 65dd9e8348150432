package experiment

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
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
			only = append(only, l.selection(e, slices.Concat(e.Fresh, bystander(e)))...)
		}
	}
	return only, len(only) > 0
}

// bystander returns an unchanged test of the file, if it has one. If that passes
// where the new tests fail, tests do work in the copy.
func bystander(e change.TestEdit) []compare.Definition {
	unchanged := where(e.New, func(d compare.Definition) bool { return d.Skips == 0 && !slices.ContainsFunc(e.Fresh, d.SameName) })
	return unchanged[:min(len(unchanged), 1)]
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
