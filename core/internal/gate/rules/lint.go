package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// Lint holds the runs of one linter.
type Lint struct {
	Now     record.Lint
	Before  *record.Lint // at the baseline; nil if unknown
	Scripts []string     // the files that its command runs, if they have changed

	// These are set if it may have stopped.
	Unstopped *Unstopped // nil if it has one step
	Unread    []string   // the scripts whose steps are not known
}

// Unstopped holds the runs, in the copy, of a command in which no step stops another.
type Unstopped struct {
	Before, Now record.Lint
	Rewritten   []string // the scripts, whose own diagnostics then mean nothing
}

// MayHaveStopped reports whether old diagnostics ended the command at the baseline. A later step may then never have run.
func (l Lint) MayHaveStopped() bool {
	failed := l.Before != nil && l.Before.Failure == "" && l.Before.ExitCode != 0
	return failed && (len(l.Now.Diagnostics) > 0 || l.FailsInSilence())
}

// A shell's exit codes. Higher ones stand for signals.
const notExecutable, notFound = 126, 127

// FailsInSilence reports whether the command ran to its own end, and failed with no diagnostic.
func (l Lint) FailsInSilence() bool {
	return l.Now.Failure != "" && !l.Now.TimedOut && l.Now.ExitCode > 0 && l.Now.ExitCode < notExecutable
}

// uncoveredStep names the step that now ends the command in silence, if it also failed so at the baseline, behind old diagnostics.
func (l Lint) uncoveredStep() string {
	if !l.FailsInSilence() || !l.Unstopped.worked() || len(l.Unstopped.Now.FailedSteps) == 0 {
		return ""
	}
	step := l.Unstopped.Now.FailedSteps[0]
	if !step.Silent || !slices.Contains(l.Unstopped.Before.FailedSteps, step) {
		return ""
	}
	return step.Words
}

// mostDiagnostics bounds the reasons that one linter gives.
const mostDiagnostics = 50

func lint(e *Evidence) (o Outcome) {
	old := 0
	var checked, unchecked []string
	note := func(name string, more int, hasChecked bool) {
		old += more
		if hasChecked {
			checked = append(checked, name)
		} else {
			unchecked = append(unchecked, name)
		}
	}
	for _, l := range e.Lints {
		more, hasChecked := o.addLint(e, l)
		note(l.Now.Name, more, hasChecked)
	}
	for _, c := range e.Types {
		more, hasChecked := o.addTypeCheck(e, c)
		note(c.Now.Name, more, hasChecked)
	}
	// Two checkers may look at one file.
	o.Reasons = withoutRepeats(o.Reasons)
	switch {
	case len(unchecked) > 0:
		return o.unknown(text.List(unchecked) + " could not check all of the change")
	case old > 0:
		return o.holds("no new diagnostic from " + text.List(checked) + ", and " + text.Count(old, "old one"))
	}
	return o.holds("no diagnostic from " + text.List(checked))
}

func withoutRepeats(reasons []result.Reason) (kept []result.Reason) {
	for _, r := range reasons {
		_, words, _ := strings.Cut(r.Message, ": ")
		isRepeat := r.File != "" && slices.ContainsFunc(kept, func(other result.Reason) bool { return strings.HasSuffix(other.Message, ": "+words) })
		if !isRepeat {
			kept = append(kept, r)
		}
	}
	return kept
}

// addLint returns how many of the linter's diagnostics are old, and whether all of its steps are known to have run.
func (o *Outcome) addLint(e *Evidence, l Lint) (old int, hasChecked bool) {
	name := l.Now.Name
	if len(l.Scripts) > 0 {
		o.addEdit(e, false, Reason(codes.LintChanged, "restore it", "what the linter %s runs has changed: %s", name, text.List(l.Scripts)))
	}
	uncovered := l.uncoveredStep()
	if l.Now.Failure != "" && uncovered == "" {
		o.fail(codes.LintFailed, "make the command work, or give its lint block a format that reads it", "%s: %s", name, l.Now.Failure)
		return 0, true
	}
	if l.Before == nil || l.Before.Failure != "" {
		doubt := ""
		if l.Before != nil {
			doubt = ": " + text.Headline(l.Before.Failure)
		}
		o.addDiagnostics(name, l.Now.Diagnostics, " (the baseline's diagnostics are unknown"+doubt+")")
		return 0, true
	}
	before, now := l.allDiagnostics()
	fresh := newDiagnostics(before, now)
	o.addDiagnostics(name, fresh, "")
	switch step, why := l.newFailedStep(), l.whyStopped(); {
	case len(fresh) > 0:
	case uncovered == "" && l.endsWorse():
		o.fail(codes.LintFailed, "run the linter to see why", "%s: it exited with %d at the baseline, and now exits with %d", name, l.Before.ExitCode, l.Now.ExitCode)
	case step != "":
		o.fail(codes.LintFailed, "run that step to see why", "%s: its step %q passed at the baseline, and now fails", name, step)
	case uncovered != "":
		o.warn(codes.Unchecked, "run that step to see why", "%s: its step %q fails with no diagnostic, as it did at the baseline", name, uncovered)
		return len(now), false
	case why != "":
		o.warn(codes.Unchecked, "give each tool a lint block of its own", "could not check whether old diagnostics keep a later step of %s from running: %s", name, why)
		return len(now), false
	}
	return len(now) - len(fresh), true
}

func (o *Outcome) addDiagnostics(name string, fresh []record.Diagnostic, doubt string) {
	for _, d := range fresh[:min(len(fresh), mostDiagnostics)] {
		o.add(in(d.File, d.Line, Reason(codes.LintNew, "mend it, without silencing the linter", "%s: %s%s", name, describe(d), doubt)))
	}
	if len(fresh) > mostDiagnostics {
		o.fail(codes.LintNew, "run the linter to see them", "%s: %s more", name, text.Count(len(fresh)-mostDiagnostics, "diagnostic"))
	}
}

func (u *Unstopped) worked() bool { return u != nil && u.Before.Failure+u.Now.Failure == "" }

// allDiagnostics adds to each run's own those of the steps that it did not reach. Before must be known.
func (l Lint) allDiagnostics() (before, now []record.Diagnostic) {
	if !l.Unstopped.worked() {
		return l.Before.Diagnostics, l.Now.Diagnostics
	}
	join := func(own, unstopped []record.Diagnostic) []record.Diagnostic {
		isRewritten := func(d record.Diagnostic) bool { return slices.Contains(l.Unstopped.Rewritten, d.File) }
		return slices.Concat(own, slices.DeleteFunc(newDiagnostics(own, unstopped), isRewritten))
	}
	return join(l.Before.Diagnostics, l.Unstopped.Before.Diagnostics), join(l.Now.Diagnostics, l.Unstopped.Now.Diagnostics)
}

// newFailedStep finds a step that has begun to fail, as a formatter's check does with no diagnostic.
func (l Lint) newFailedStep() string {
	if !l.Unstopped.worked() {
		return ""
	}
	old := slices.Clone(l.Unstopped.Before.FailedSteps)
	for _, step := range l.Unstopped.Now.FailedSteps {
		at := slices.IndexFunc(old, func(other record.FailedStep) bool { return other.Words == step.Words })
		if at < 0 {
			return step.Words
		}
		old = slices.Delete(old, at, at+1)
	}
	return ""
}

// whyStopped says why some step may not have run, even in the copy.
func (l Lint) whyStopped() string {
	u := l.Unstopped
	switch {
	case l.Now.ExitCode == 0:
		return ""
	case len(l.Unread) > 0:
		return "verdict cannot read the steps of " + text.List(l.Unread)
	case u == nil:
		return ""
	case !u.worked():
		return "in the copy " + cmp.Or(u.Now.Failure, u.Before.Failure)
	}
	for _, step := range u.Now.FailedSteps {
		if step.ExitCode == notExecutable || step.ExitCode == notFound {
			return fmt.Sprintf("in the copy its step %q could not be started", step.Words)
		}
	}
	if len(u.Now.Diagnostics) < len(l.Now.Diagnostics) {
		return "in the copy it finds less than in the workspace"
	}
	return ""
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
	switch {
	case d.File == "":
		return message
	case d.Line > 0:
		return text.Place(d.File, &d.Line) + ": " + message
	}
	return d.File + ": " + message
}

// identity is what two diagnostics share if one is the other, later. The zero value matches nothing.
type identity [5]string

// identities go from the surest to the loosest. Only the last uses the line's number.
func identities(d record.Diagnostic) []identity {
	said, hasText, hasCode := kind(d), d.Text != "", d.Code != ""
	where := func(isKnown bool, id identity) identity {
		if !isKnown {
			return identity{}
		}
		return id
	}
	return []identity{
		{d.File, said, d.Text, d.Above, d.Below},
		{d.File, said, d.Text},
		// Its line has moved to another file, or its file was renamed.
		where(hasText, identity{said, d.Text}),
		// Its line was edited in place.
		where(hasText, identity{d.File, said, d.Above}),
		where(hasText, identity{d.File, said, d.Below}),
		// Its message names something that was renamed elsewhere.
		where(hasText && hasCode, identity{d.File, d.Code, d.Text}),
		// That, and its file was renamed or its line was edited.
		where(hasText && hasCode, identity{d.Code, d.Text, d.Above, d.Below}),
		where(d.Above+d.Below != "" && hasCode, identity{d.File, d.Code, d.Above, d.Below}),
		// A renaming has swept its line, its neighbours and its message.
		where(hasText && hasCode, identity{d.File, d.Code, strconv.Itoa(d.Line)}),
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
	for i := range identities(record.Diagnostic{}) {
		identify := func(d record.Diagnostic) identity { return identities(d)[i] }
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
