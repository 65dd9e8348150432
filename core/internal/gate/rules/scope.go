package rules

import (
	"github.com/verdict/verdict/internal/codes"
)

// Scope is how the work keeps to the files and functions that it was given.
type Scope struct {
	IsLimited bool
	Breaches  []Breach
	Untouched []Function // the task names them beside one that has changed
}

// Breach is a changed file that was to be left alone.
type Breach struct {
	Path   string
	Limit  string // the flag, or the task's words
	Stated bool   // by a flag
}

// scopeCheck is shown only where the work has a scope.
func scopeCheck(e *Evidence) []check {
	if !e.Scope.IsLimited && len(e.Scope.Untouched) == 0 {
		return nil
	}
	return []check{{"scope", scope}}
}

func scope(e *Evidence) (o Outcome) {
	for _, b := range e.Scope.Breaches {
		reason := Reason(codes.OutOfScope, "put the file back as it was", "%s changed, in spite of %s", b.Path, b.Limit)
		if reason.File = b.Path; b.Stated {
			o.add(reason)
		} else {
			o.Warnings = append(o.Warnings, reason)
		}
	}
	for _, f := range e.Scope.Untouched {
		warning := Reason(codes.FunctionUntouched, "change it too, or say why it needs no change", "the task names `%s`, and the change leaves it alone", f.Name)
		warning.File, warning.Line = f.File, f.Line
		o.Warnings = append(o.Warnings, warning)
	}
	if len(o.Warnings) > 0 {
		return o.unknown(o.Warnings[0].Message)
	}
	return o.holds("every changed file is within the scope")
}
