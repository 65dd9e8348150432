package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// Outcome is what one rule found. With a reason the check has failed, whatever its Status.
type Outcome struct {
	Status  result.CheckStatus
	Detail  string
	Summary string // if set, it is the check's detail in place of its first reason

	Reasons, Warnings []result.Reason
	Abort             bool // another round would not help

	Questions []record.Question // those of the reasons that a hook's user can settle
	Consensus *result.Consensus // from the rule on reviews
}

// Reason words a reason or a warning.
func Reason(code codes.Code, fix, format string, args ...any) result.Reason {
	return result.Reason{Code: code.String(), Message: fmt.Sprintf(format, args...), Fix: fix}
}

// Warning is Reason for one that is found outside the rules, and shown under a check's name.
func Warning(check string, code codes.Code, fix, format string, args ...any) result.Reason {
	warning := Reason(code, fix, format, args...)
	warning.Check = check
	return warning
}

func (o *Outcome) fail(code codes.Code, fix, format string, args ...any) {
	o.Reasons = append(o.Reasons, Reason(code, fix, format, args...))
	o.Abort = o.Abort || code.Entry().Aborts
}

func (o *Outcome) warn(code codes.Code, fix, format string, args ...any) {
	o.addWarning(Reason(code, fix, format, args...))
}

func (o *Outcome) add(reason result.Reason) { o.Reasons = append(o.Reasons, reason) }

func (o *Outcome) addWarning(warning result.Reason) { o.Warnings = append(o.Warnings, warning) }

// addOrWarn adds a reason if it is to fail the round, and else a warning.
func (o *Outcome) addOrWarn(fails bool, reason result.Reason) {
	if fails {
		o.add(reason)
	} else {
		o.addWarning(reason)
	}
}

// in places a reason in a file. Line 0 stands for all of it.
func in(file string, line int, reason result.Reason) result.Reason {
	reason.File, reason.Line = file, line
	return reason
}

// at places a reason where a test is.
func at(t result.Test, reason result.Reason) result.Reason {
	reason.Test = t.Name
	return in(text.OrEmpty(t.File), *cmp.Or(t.Line, new(0)), reason)
}

// ask adds a reason that holds only if the user did not want this. tests are those that it is about.
func (o *Outcome) ask(e *Evidence, reason result.Reason, tests ...result.Test) {
	o.askIf(true, e, reason, tests...)
}

// askIf is ask where the user may have wanted this, and else add.
func (o *Outcome) askIf(mayBeWanted bool, e *Evidence, reason result.Reason, tests ...result.Test) {
	if mayBeWanted && e.Hook {
		reason.Fix = "if the user asked for this, say so and stop, and verdict will ask them; if not, " + reason.Fix
		o.Questions = append(o.Questions, record.Question{Reason: reason, Tests: tests})
	}
	o.add(reason)
}

// addEdit adds a reason that is about an edit to some tests. It is only a warning if that was allowed.
func (o *Outcome) addEdit(e *Evidence, allowed bool, reason result.Reason, tests ...result.Test) {
	reason.Fix = cmp.Or(reason.Fix, "restore the tests and fix the code")
	switch {
	case allowed || e.Gate.AllowTestEdits:
	case e.Returned != "" && !slices.ContainsFunc(tests, e.failedAtBaseline):
		reason.Message += "; the files are back at " + e.Returned
	case e.Hook:
		o.ask(e, reason, tests...)
		return
	default:
		reason.Fix += "; if the task is to change tests, pass --allow-test-edits"
		o.add(reason)
		return
	}
	reason.Fix = "check that the task called for this"
	o.addWarning(reason)
}

func (e *Evidence) failedAtBaseline(t result.Test) bool {
	return slices.ContainsFunc(e.Suites, func(s Suite) bool {
		return s.Before != nil && slices.Contains(compare.Names(s.Before.Failures), t.Name)
	})
}

// holds ends a rule that was applied. detail says what was checked.
func (o Outcome) holds(detail string) Outcome {
	o.Status, o.Detail = result.CheckPassed, detail
	return o
}

// skipped ends a rule that does not apply.
func (o Outcome) skipped(why string) Outcome {
	o.Status, o.Detail = result.CheckSkipped, why
	return o
}

// unknown ends a rule that lacks its evidence, for a cause that another rule reports.
func (o Outcome) unknown(why string) Outcome {
	o.Status, o.Detail = result.CheckUnchecked, why
	return o
}

// unchecked is unknown with a warning, since some programs read only those.
func (o Outcome) unchecked(what, why, fix string) Outcome {
	o.warn(codes.Unchecked, fix, "could not check %s: %s", what, why)
	return o.unknown(why)
}

func (o Outcome) asCheck(name string) result.Check {
	if len(o.Reasons) == 0 {
		return result.Check{Name: name, Status: o.Status, Detail: o.Detail}
	}
	detail := text.Headline(o.Reasons[0].Message)
	if len(o.Reasons) > 1 {
		detail += fmt.Sprintf(" (and %d more)", len(o.Reasons)-1)
	}
	return result.Check{Name: name, Status: result.CheckFailed, Detail: cmp.Or(o.Summary, detail)}
}

// addTo is the one place where a judgement's decision changes.
func (o Outcome) addTo(j *result.Judgement, check string) {
	named := func(reason result.Reason) result.Reason {
		reason.Check = check
		return reason
	}
	j.Reasons, j.Warnings = append(j.Reasons, list.Map(o.Reasons, named)...), append(j.Warnings, list.Map(o.Warnings, named)...)
	j.Consensus = cmp.Or(o.Consensus, j.Consensus)
	if o.Abort {
		j.Decision = result.Abort
	} else if len(o.Reasons) > 0 && j.Decision == result.Proceed {
		j.Decision = result.Iterate
	}
}

// NoBase says why most checks cannot be made, and runBegin what to do about it.
const (
	NoBase   = "there is no baseline and no git commit"
	runBegin = "run verdict begin before the agent starts"
)
