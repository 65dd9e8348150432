package experiment

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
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
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
		bearsOn := func(test result.Test) bool { return compare.Locate(test, e.Stale) != nil }
		touchesThem := e.Beside || e.Imports || (tests == nil && len(e.Stale) > 0) || slices.ContainsFunc(tests, bearsOn)
		switch {
		case wasFailing && (l.Before == nil || l.BeforeInDoubt): // or it may not have been, so new tests alone are let through
			return touchesThem && (e.File.Old != nil || e.File.TestRole == sdk.SettingsRole)
		case wasFailing:
			return true
		}
		return touchesThem && cutsCode(e)
	})
}

// cutsCode reports whether an edit takes code out of a test or a helper. One that only adds, or only
// changes values and data, is how a change of behaviour looks, which a run would let through too.
func cutsCode(e change.TestEdit) bool {
	if e.File.Language == nil && e.File.TestRole != sdk.SettingsRole {
		return false
	}
	if e.Beside && !keeps(tokens(compare.WithoutLiterals(e.File.New)), tokens(compare.WithoutLiterals(e.File.Old))) {
		return true
	}
	shape := func(d compare.Definition) map[string]int {
		for _, literal := range append(slices.Clone(d.Literals), d.Name) {
			d.Text = strings.Replace(d.Text, literal, "", 1)
		}
		return tokens(d.Text)
	}
	return slices.ContainsFunc(e.Stale, func(old compare.Definition) bool {
		successors := where(e.Fresh, old.SameName)
		if len(successors) == 0 {
			successors = e.Fresh
		}
		return !slices.ContainsFunc(successors, func(d compare.Definition) bool { return keeps(shape(d), shape(old)) })
	})
}

// tokens counts the names and the operators in code.
func tokens(code string) map[string]int {
	found := compare.Words(code)
	maps.DeleteFunc(found, func(word string, _ int) bool { return unicode.IsDigit(rune(word[0])) })
	for _, operator := range "=!<>&|" {
		found[string(operator)] = strings.Count(code, string(operator))
	}
	return found
}

func keeps(now, old map[string]int) bool {
	for token, n := range old {
		if now[token] < n {
			return false
		}
	}
	return true
}
