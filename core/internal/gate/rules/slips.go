package rules

import (
	"slices"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// sendBackSlips fails a hook's round that would pass, for the slips that the agent has not been sent back for.
// It returns their keys. Two rounds must be left, so that a mend that goes wrong can itself be mended.
func sendBackSlips(e *Evidence, j *result.Judgement) (keys []string) {
	if !e.Hook || j.Decision != result.Proceed || e.Iteration+2 > e.Thresholds.MaxIterations {
		return nil
	}
	isNewSlip := func(w result.Reason) bool {
		entry, _ := codes.Lookup(w.Code)
		return entry.Slip && !slices.Contains(e.ToldSlips, slipKey(w))
	}
	for i, c := range j.Checks {
		var o Outcome
		for _, w := range j.Warnings {
			if w.Check == c.Name && isNewSlip(w) {
				w.Fix += "; if it is meant to be so, say why and stop"
				o.add(w)
				keys = append(keys, slipKey(w))
			}
		}
		if len(o.Reasons) > 0 {
			o.addTo(j, c.Name)
			j.Checks[i] = o.asCheck(c.Name)
		}
	}
	j.Warnings = slices.DeleteFunc(j.Warnings, isNewSlip)
	return keys
}

// slipKey stays the same when a slip's line moves.
func slipKey(w result.Reason) string { return w.Code + " " + w.File + " " + compare.Shape(w.Message) }
