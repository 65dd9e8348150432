package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/codes"
)

// Lint holds the runs of one linter.
type Lint struct {
	Now     record.Lint
	Before  *record.Lint // at the baseline; nil if unknown
	Scripts []string     // the files that its command runs, if they have changed
}

// mostDiagnostics bounds the reasons that one linter gives.
const mostDiagnostics = 50

// lintCheck is shown only where there is a linter.
func lintCheck(e *Evidence) []check {
	if len(e.Lints) == 0 {
		return nil
	}
	return []check{{"lint", lint}}
}

func lint(e *Evidence) (o Outcome) {
	old := 0
	for _, l := range e.Lints {
		old += o.addLint(e, l)
	}
	if old > 0 {
		return o.holds("no new diagnostic, and " + text.Count(old, "old one"))
	}
	return o.holds("no diagnostic")
}

// addLint returns how many of the linter's diagnostics are old.
func (o *Outcome) addLint(e *Evidence, l Lint) (old int) {
	name := l.Now.Name
	if len(l.Scripts) > 0 {
		o.addEdit(e, false, Reason(codes.LintChanged, "restore it", "what the linter %s runs has changed: %s", name, text.List(l.Scripts)))
	}
	if l.Now.Failure != "" {
		o.fail(codes.LintFailed, "make the command work, or give its lint block a format that reads it", "%s: %s", name, l.Now.Failure)
		return 0
	}
	isKnown := l.Before != nil && l.Before.Failure == ""
	fresh, doubt := l.Now.Diagnostics, " (the baseline's diagnostics are unknown)"
	if l.Before != nil && !isKnown {
		doubt = " (the baseline's diagnostics are unknown: " + text.Headline(l.Before.Failure) + ")"
	} else if isKnown {
		fresh, doubt = newDiagnostics(l.Before.Diagnostics, l.Now.Diagnostics), ""
	}
	for _, d := range fresh[:min(len(fresh), mostDiagnostics)] {
		o.fail(codes.LintNew, "mend it, without silencing the linter", "%s: %s%s", name, describe(d), doubt)
		reason := &o.Reasons[len(o.Reasons)-1]
		reason.File, reason.Line = d.File, d.Line
	}
	if len(fresh) > mostDiagnostics {
		o.fail(codes.LintNew, "run the linter to see them", "%s: %s more", name, text.Count(len(fresh)-mostDiagnostics, "diagnostic"))
	}
	if isKnown && len(fresh) == 0 && l.endsWorse() {
		o.fail(codes.LintFailed, "run the linter to see why", "%s: it exited with %d at the baseline, and now exits with %d", name, l.Before.ExitCode, l.Now.ExitCode)
	}
	return len(l.Now.Diagnostics) - len(fresh)
}

// endsWorse reports whether the command has begun to fail, or one of its tools has crashed:
// the exit code is higher, and that tool's format is gone. The code alone varies with tsc's cache.
func (l Lint) endsWorse() bool {
	isGone := func(format string) bool { return !slices.Contains(l.Now.Formats, format) }
	return l.Now.ExitCode > l.Before.ExitCode && (l.Before.ExitCode == 0 || slices.ContainsFunc(l.Before.Formats, isGone))
}

func describe(d record.Diagnostic) string {
	message := d.Message
	if d.Code != "" {
		message += " (" + d.Code + ")"
	}
	if d.File == "" {
		return message
	}
	var line *int
	if d.Line > 0 {
		line = &d.Line
	}
	return text.Place(d.File, line) + ": " + message
}

// identity is what two diagnostics share if one is the other, later. The zero value matches nothing.
type identity [5]string

// identities go from the surest to the loosest. None uses the line's number.
func identities() []func(record.Diagnostic) identity {
	where := func(known bool, id identity) identity {
		if !known {
			return identity{}
		}
		return id
	}
	return []func(record.Diagnostic) identity{
		func(d record.Diagnostic) identity { return identity{d.File, kind(d), d.Text, d.Above, d.Below} },
		func(d record.Diagnostic) identity { return identity{d.File, kind(d), d.Text} },
		// Its line has moved to another file, or its file was renamed.
		func(d record.Diagnostic) identity { return where(d.Text != "", identity{kind(d), d.Text}) },
		// Its line was edited in place.
		func(d record.Diagnostic) identity { return where(d.Text != "", identity{d.File, kind(d), d.Above}) },
		func(d record.Diagnostic) identity { return where(d.Text != "", identity{d.File, kind(d), d.Below}) },
		// Its message names something that was renamed elsewhere.
		func(d record.Diagnostic) identity {
			return where(d.Text != "" && d.Code != "", identity{d.File, d.Code, d.Text})
		},
	}
}

// kind leaves out the numbers in a message, which are often lines and lengths, and the file's own name.
func kind(d record.Diagnostic) string {
	message := d.Message
	if d.File != "" {
		message = strings.ReplaceAll(message, d.File, "")
	}
	words := strings.FieldsFunc(message, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' })
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	return d.Code + ": " + strings.Join(words, " ")
}

// newDiagnostics returns those that no old one accounts for. Each old one accounts for one at most.
func newDiagnostics(before, now []record.Diagnostic) []record.Diagnostic {
	for _, identify := range identities() {
		before, now = unmatched(before, now, identify), unmatched(now, before, identify)
	}
	return now
}

func unmatched(these, others []record.Diagnostic, identify func(record.Diagnostic) identity) (left []record.Diagnostic) {
	available := map[identity]int{}
	for _, d := range others {
		available[identify(d)]++
	}
	delete(available, identity{})
	for _, d := range these {
		if id := identify(d); available[id] > 0 {
			available[id]--
		} else {
			left = append(left, d)
		}
	}
	return left
}
