package rules

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// TypeCheck holds the runs of a type checker that the project has set up, and that no lint block names.
// Nobody asked for it, so it fails a round only for what the change is known to have done.
type TypeCheck struct {
	Lint                                  // Before is nil if the checker is new, or if it has nothing to say now
	Blocking, Lacking []string            // as in sdk.Checker
	IsNew, IsGone     bool                // the change sets it up, or takes it away
	OnNewLines        []record.Diagnostic // those of Now that are on a line which the change wrote

	Loosened        []string            // how its settings have come to find less
	WithOldSettings []record.Diagnostic // on the new source, if they have
}

// MendTypeChecker is the fix for one that cannot check.
const MendTypeChecker = "make it work, or turn it off with gate { types = false }"

// addTypeCheck returns how many of the checker's diagnostics are old, and whether it could check.
func (o *Outcome) addTypeCheck(e *Evidence, c TypeCheck) (old int, hasChecked bool) {
	name := c.Now.Name
	if why := c.whyUnchecked(); why != "" {
		o.warn(codes.Unchecked, MendTypeChecker, "could not check the types with %s: %s", name, why)
		return 0, false
	}
	if c.Now.Failure != "" {
		o.fail(codes.LintFailed, "make the type checker work again", "%s worked at the baseline, and now %s", name, c.Now.Failure)
		return 0, true
	}
	before := cmp.Or(c.Before, new(record.Lint)).Diagnostics
	o.addLoosening(e, c, before)
	fresh := newDiagnostics(before, c.Now.Diagnostics)
	mended := newDiagnostics(c.Now.Diagnostics, before)
	doubtful, sure := list.Split(fresh, func(d record.Diagnostic) bool {
		return (c.isTolerated(d, before) && !c.hasLostItsType(d, before)) || c.mayHaveBeenHidden(d, mended)
	})
	o.addDiagnostics(name, sure, "")
	if len(doubtful) > 0 {
		o.addWarning(in(doubtful[0].File, doubtful[0].Line, Reason(codes.LintNew, "mend them if the change is their cause",
			"%s: %s that the baseline did not show, and that may not come of the change, such as %s", name, text.Count(len(doubtful), "error"), describe(doubtful[0]))))
	}
	if why := WhyBlocked(c.Now, c.Blocking); why != "" && len(fresh) == 0 {
		o.warn(codes.Unchecked, MendTypeChecker, "could not check the types with %s: %s", name, why)
		return 0, false
	}
	return len(c.Now.Diagnostics) - len(fresh), !c.IsGone
}

func (c TypeCheck) whyUnchecked() string {
	switch {
	case c.Now.TimedOut, c.Now.ExitCode == sdk.CannotCheck, c.IsNew && c.Now.Failure != "":
		return c.Now.Failure
	case c.Before != nil && c.Before.Failure != "":
		return "at the baseline " + c.Before.Failure
	}
	return ""
}

// WhyBlocked names an error of a run whose errors are all of the kinds that end a check early. For any other it is "".
func WhyBlocked(run record.Lint, blocking []string) string {
	if len(run.Diagnostics) == 0 || !list.All(run.Diagnostics, hasCode(blocking)) {
		return ""
	}
	return "an old error may keep it from looking further: " + describe(run.Diagnostics[0])
}

// mayHaveBeenHidden reports whether a diagnostic is on an old line that the baseline could not check: the checker is
// new, or the change mends an error that ended the check, or one that left a type in that file unknown.
func (c TypeCheck) mayHaveBeenHidden(d record.Diagnostic, mended []record.Diagnostic) bool {
	hidIt := func(old record.Diagnostic) bool {
		return hasCode(c.Blocking)(old) || (old.File == d.File && hasCode(c.Lacking)(old))
	}
	return !slices.Contains(c.OnNewLines, d) && (c.IsNew || slices.ContainsFunc(mended, hidIt))
}

// isTolerated reports whether a diagnostic says only that a type is unknown, in a project that lives with such.
func (c TypeCheck) isTolerated(d record.Diagnostic, before []record.Diagnostic) bool {
	hasSuch := slices.ContainsFunc(before, func(old record.Diagnostic) bool { return old.Code == d.Code })
	return hasCode(c.Lacking)(d) && (c.IsNew || hasSuch)
}

// hasLostItsType reports whether a line that the change did not write has a complaint of its own, as when it imports a module that is gone.
func (c TypeCheck) hasLostItsType(d record.Diagnostic, before []record.Diagnostic) bool {
	isKnown := slices.ContainsFunc(before, func(old record.Diagnostic) bool { return kind(old) == kind(d) })
	return !c.IsNew && !isKnown && !slices.Contains(c.OnNewLines, d)
}

// addLoosening objects to looser settings only if they hide an error that the baseline did not have.
func (o *Outcome) addLoosening(e *Evidence, c TypeCheck, before []record.Diagnostic) {
	hidden := newDiagnostics(c.Now.Diagnostics, newDiagnostics(before, c.WithOldSettings))
	hidden = slices.DeleteFunc(hidden, func(d record.Diagnostic) bool { return c.isTolerated(d, before) })
	if len(hidden) > 0 {
		reason := Reason(codes.LintChanged, "restore the settings, and mend the code", "%s: %s, which hides %s, such as %s",
			c.Now.Name, c.Loosened[0], text.Count(len(hidden), "new error"), describe(hidden[0]))
		o.addEdit(e, false, in(hidden[0].File, hidden[0].Line, reason))
	} else if c.IsGone {
		o.warn(codes.LintChanged, "check that the task called for this", "%s is no longer set up", c.Now.Name)
	}
}

func hasCode(globs []string) func(record.Diagnostic) bool {
	return func(d record.Diagnostic) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, d.Code) })
	}
}
