package rules

import (
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// ownerConfidence is the least that an owner's PROCEED may state.
const ownerConfidence = 0.6

func owner(e *Evidence) (o Outcome) {
	owners := e.answersOf(config.Owner)
	if len(owners) == 0 {
		return o.skipped("no owner was asked")
	}
	const ask = `have the owner end with {"decision": "PROCEED"}, ITERATE or ABORT`
	a := owners[0]
	if a.failure() != "" {
		o.fail(codes.OwnerFailed, "mend the owner's command, and ask it again", "the owner gave no decision: %s", a.failure())
		return o
	}
	o.checkFindings(e, a)
	d, c := a.Reading.Decision, a.Reading.Confidence
	saysProceed := approves(a.Reading) || d != nil && !d.Weak
	switch {
	case d != nil && d.Value == result.Abort:
		o.fail(codes.OwnerAbort, "read its reasons, and change the task", "the owner says ABORT%s", because(d))
	case refusal(a.Reading) != "":
		o.fail(codes.OwnerIterate, "do what the owner asks", "the owner %s", refusal(a.Reading))
	case !saysProceed && d == nil:
		o.fail(codes.OwnerUnclear, ask, "the owner states no decision")
	case !saysProceed:
		o.fail(codes.OwnerUnclear, ask, "the owner only hints at PROCEED: %s", d.Text)
	case c != nil && min(c.Value, c.Lowest) < ownerConfidence:
		o.fail(codes.OwnerUnsure, "settle the owner's doubts", "the owner says PROCEED with a confidence of %g, and needs %g", min(c.Value, c.Lowest), ownerConfidence)
	}
	return o.holds("PROCEED")
}
