package rules

import (
	"fmt"

	"github.com/verdict/verdict/core/result"
)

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
