package rules

import (
	"fmt"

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

// Question is what a script that runs its own loop puts to the owner.
type Question struct {
	Consensus, Threshold     float64
	Iteration, MaxIterations int
	Problems                 []string // what the round's records hold against it
}

// Override is a change to what the owner decided.
type Override struct {
	To  result.Outcome
	Why string
}

// HoldOwner returns what overrides an owner's decision, in order. The owner can
// veto, but cannot overrule the consensus, the round's records or the round limit.
func HoldOwner(answer Answer, said result.Outcome, q Question) (overrides []Override) {
	o := owner(&Evidence{Answers: []Answer{answer}})
	why := ""
	switch _, meets := MeanMeets([]float64{q.Consensus}, q.Threshold); {
	case said != result.Proceed:
	case len(o.Reasons) > 0:
		why = o.asCheck("owner").Detail
	case !meets:
		why = fmt.Sprintf("the consensus %g is below the threshold %g", q.Consensus, q.Threshold)
	case len(q.Problems) > 0:
		why = "this round's records stand against it: " + q.Problems[0]
	}
	if why != "" {
		said, overrides = result.Iterate, []Override{{result.Iterate, why}}
	}
	if said == result.Iterate && q.Iteration >= q.MaxIterations {
		overrides = append(overrides, Override{result.Abort, fmt.Sprintf("round %d of %d was the last", q.Iteration, q.MaxIterations)})
	}
	return overrides
}
