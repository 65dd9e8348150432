package loop

import (
	"testing"
	"time"

	"github.com/verdict/verdict/core/result"
)

func TestDecide(t *testing.T) {
	for _, c := range []struct {
		name, owner string
		consensus   float64
		iteration   int
		want        result.Outcome
		reasoning   string
	}{
		{"at the threshold and the limit", accepts, 0.9, 3, result.Proceed, "No reasoning provided"},
		{"below the threshold", accepts, 0.8999, 1, result.Iterate, "0.8999 is below the threshold 0.9"},
		{"below it at the limit", accepts, 0.5, 3, result.Abort, "round 3 of 3 was the last"},
		{"another round", `echo '{"decision": "ITERATE", "reasoning": "More tests."}'`, 1, 2, result.Iterate, "More tests."},
		{"past the limit", `echo 'Decision: ITERATE'`, 1, 4, result.Abort, "Override ITERATE → ABORT"},
		{"given up", `echo '{"decision": "ABORT", "reasoning": "Out of scope."}'`, 1, 1, result.Abort, "Out of scope."},
		{"unsure", `echo '{"decision": "PROCEED", "confidence": 0.3}'`, 1, 1, result.Iterate, "confidence of 0.3"},
		{"an objection", `echo 'Verdict: REJECT'`, 1, 1, result.Iterate, "objects"},
		{"unreadable", `echo 'Nice weather.'`, 1, 1, result.Abort, "could not be read"},
		{"crashed", accepts + `; echo boom >&2; exit 2`, 1, 1, result.Abort, "status 2: boom"},
		{"hung", hangs, 1, 1, result.Abort, "timed out after 3s"},
		{"signed out", `echo 'Not logged in · Please run /login'`, 1, 1, result.Abort, "sign_in"},
		{"out of quota", `echo 'Claude AI usage limit reached'`, 1, 1, result.Abort, "quota"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newSample(t).owner(c.owner)
			got, err := Decide(t.Context(), p.gate(), Question{
				TaskID: p.id(), AgentID: "boss", Consensus: c.consensus, Threshold: 0.9, Iteration: c.iteration, MaxIterations: 3, Timeout: 3 * time.Second,
			})
			p.must(err)
			if p.wantIn(got.Reasoning, c.reasoning); got.Decision != c.want || got.AuditInformed {
				t.Errorf("got %+v, want %s with no audit", got, c.want)
			}
		})
	}
}
