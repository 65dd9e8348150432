package slips

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

func debugPrints(files []*source) (notes []sdk.Note) {
	const code, fix = "debug_print", "remove it, or say in a comment there why it stays"
	for _, m := range newMatches(files, func(l language) string { return l.debugger }) {
		if !m.isExplained() && !m.isAskedFor() {
			notes = append(notes, m.note(code, "`"+m.text()+"` is for debugging", fix))
		}
	}
	for _, m := range newMatches(files, func(l language) string { return l.print }) {
		if !m.isExplained() && m.wasSilent() && !m.isAskedFor() {
			notes = append(notes, m.note(code, "this prints, in a file that did not print before", fix))
		}
	}
	return notes
}

// wasSilent reports whether the file was there and did not print, and shows no sign of talking to the user.
func (f *source) wasSilent() bool {
	isProgram := expression(`(?i)(?:^|/)(?:cmd|cli|bin|commands?|scripts?|tools?|examples?|demos?|bench\w*|main|__main__|build|setup)(?:[/.]|$)`).MatchString(f.Path)
	prints := expression(f.prints).MatchString(expression(f.print).ReplaceAllString(f.now, ""))
	if f.Old == nil || isProgram || prints || expression(f.print).MatchString(f.old) {
		return false
	}
	return !slices.ContainsFunc(matchesOn(f.now, f.added, f.print), f.printsProse)
}

// printsProse reports whether a print has words for the user, as opposed to a value with at most a label.
func (f *source) printsProse(call sdk.Span) bool {
	line := f.New.Text[call.End:wholeLines(f.now, call).End]
	if expression(`(?i)\bdebug\b`).MatchString(line) {
		return false
	}
	goesOn := strings.TrimSpace(line) == ""
	return goesOn || slices.ContainsFunc(f.New.Outline.Strings, func(s sdk.Span) bool {
		return s.End > call.End && s.Start < call.End+len(line) && expression(`\pL{2,},? \pL{2,}|^\W*\p{Lu}\p{Ll}+\b[^:=]`).MatchString(f.New.Text[s.Start:s.End])
	})
}

// isAskedFor reports whether the function's name, or a condition just above, says that it is there to print.
func (m match) isAskedFor() bool {
	condition := m.lineAbove(m.Start) + m.before()
	return expression(`(?i)print|log(?:ger|[^io]|$)|show|display|dump|debug|report|usage|help$`).MatchString(m.function().Name) ||
		expression(`(?i)\bif\b.*(?:verbose|debug|quiet|trace|dry_?run)`).MatchString(condition)
}
