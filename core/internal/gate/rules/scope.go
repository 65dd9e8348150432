package rules

import (
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// Scope is how the work keeps to the files and functions that it was given.
type Scope struct {
	IsLimited bool
	Breaches  []Breach
	Unmatched []string          // the globs of --except that name no file
	Untouched []result.Function // the task names them beside one that has changed
}

// Breach is a changed file that was to be left alone.
type Breach struct {
	Path   string
	Limit  string // the flag, or the task's words
	Stated bool   // by a flag
}

func scope(e *Evidence) (o Outcome) {
	for _, b := range e.Scope.Breaches {
		o.addOrWarn(b.Stated, in(b.Path, 0, Reason(codes.OutOfScope, "put the file back as it was", "%s changed, in spite of %s", b.Path, b.Limit)))
	}
	for _, f := range e.Scope.Untouched {
		o.addWarning(in(f.File, f.Line, Reason(codes.FunctionUntouched, "change it too, or say why it needs no change", "the task names `%s`, and the change leaves it alone", f.Name)))
	}
	o.Warnings = append(o.Warnings, list.Map(e.Scope.Unmatched, UnmatchedExcept)...)
	if len(o.Warnings) > 0 {
		return o.unknown(o.Warnings[0].Message)
	}
	return o.holds("every changed file is within the scope")
}

// UnmatchedExcept is no error, since the glob may be meant to keep a file from being made.
func UnmatchedExcept(glob string) result.Reason {
	return Reason(codes.Unchecked, "check its spelling", "--except %s matches no file, so it guards none that exists", glob)
}
