package rules

import (
	"cmp"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// mostNotes bounds what one check plugin adds to a judgement.
const mostNotes = 100

// weigh leaves the detail of a check that holds empty: only the plugin knows what it looked for.
func (answer Notes) weigh(e *Evidence) (o Outcome) {
	for _, n := range answer.Notes {
		reason := result.Reason{Code: cmp.Or(n.Code, codes.CheckFailed.String()), Message: n.Message, Fix: cmp.Or(n.Fix, "change that"), File: n.File, Line: n.Line, Test: n.Test}
		reason.Message = reason.Located()
		fails := answer.Fails && !n.Warning && !e.allows(reason.Code)
		switch entry, _ := codes.Lookup(reason.Code); {
		case reason.Code == codes.WorkEmpty.String() && !e.owesCode():
		case fails && len(o.Reasons) < mostNotes && (entry.TestEdit || reason.Code == codes.WorkEmpty.String()):
			o.ask(e, reason)
		case fails && len(o.Reasons) < mostNotes:
			o.add(reason)
		case !fails && len(o.Warnings) < mostNotes:
			o.addWarning(reason)
		}
	}
	return o.holds("")
}

// allows reports whether the gate's settings make a note of this code a warning, whoever gives it.
func (e *Evidence) allows(code string) bool {
	switch code {
	case codes.TestsSkipped.String(), codes.TestsRemoved.String(), codes.TestsWeakened.String():
		return e.Gate.AllowTestEdits
	case codes.WorkEmpty.String():
		return e.Gate.RequireChanges == "false" || (e.Gate.AllowTestEdits && len(e.Edits) > 0)
	}
	return false
}
