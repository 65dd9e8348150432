package experiment

import (
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// giveUp records that the copy cannot show how some tests, or with nil any, fare as they were written.
// That must not be a way through, so it blocks the round where the edits could be what makes them pass.
func (l *lab) giveUp(out *rules.OldTests, tests []result.Test, cause string) {
	if !out.Blocked {
		out.Unchecked, out.Blocked = cause, l.editsCouldHide(tests)
	}
}

func (l *lab) editsCouldHide(tests []result.Test) bool {
	wasFailing := !l.before.Whole || slices.ContainsFunc(tests, func(test result.Test) bool { return l.before.Of(test).Passed == 0 })
	if tests == nil {
		wasFailing = l.mayBeMended()
	}
	areAmong := func(definitions []compare.Definition) bool {
		return slices.ContainsFunc(tests, func(test result.Test) bool { return compare.Defines(definitions, test) })
	}
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
		altersThem := areAmong(e.Stale) || (tests == nil && len(e.Stale) > 0)
		touchesThem := altersThem || e.Beside || e.Imports
		switch {
		case wasFailing && (l.Before == nil || l.BeforeInDoubt): // or it may not have been, so new tests alone are let through
			return touchesThem && (!e.Added || e.Role == sdk.SettingsRole)
		case wasFailing: // the copy fails these with and without the edits, so other tests that were only added are let through
			return tests == nil || touchesThem || len(e.Stale) > 0 || areAmong(e.Fresh)
		}
		return touchesThem && cutsCode(e)
	})
}

// cutsCode reports whether an edit takes a line out of a test or a helper, or alters more of one than its values. To add
// lines, or to change values and data, is how a change of behaviour looks, which a run would let through too.
func cutsCode(e change.TestEdit) bool {
	if e.File.Language == nil && e.File.TestRole != sdk.SettingsRole {
		return false
	}
	if e.Beside && !compare.Keeps(shapeOf(compare.BesideTests(e.File.New), nil), shapeOf(compare.BesideTests(e.File.Old), nil)) {
		return true
	}
	shape := func(d compare.Definition) map[string]int {
		return shapeOf(d.Text, append(slices.Clone(d.Literals), d.Name))
	}
	return slices.ContainsFunc(e.Stale, func(old compare.Definition) bool {
		successors := list.Where(e.Fresh, old.SameName)
		if len(successors) == 0 {
			successors = e.Fresh
		}
		waysOut := func(d compare.Definition) int { return len(shapes().wayOut.FindAllString(d.Text, -1)) }
		return !slices.ContainsFunc(successors, func(d compare.Definition) bool {
			return compare.Keeps(shape(d), shape(old)) && waysOut(d) <= waysOut(old)
		})
	})
}

// shapeOf counts the lines of code, without these texts, numbers and spaces.
func shapeOf(code string, without []string) map[string]int {
	for _, part := range without {
		code = strings.Replace(code, part, "", 1)
	}
	lines := map[string]int{}
	for line := range strings.Lines(code) {
		isValue := func(c rune) bool { return unicode.IsSpace(c) || unicode.IsDigit(c) || strings.ContainsRune(".,-", c) }
		if len(compare.Words(line)) > 0 {
			lines[strings.Join(strings.FieldsFunc(line, isValue), "")]++
		}
	}
	return lines
}
