// Package rules decides a round from its evidence. Each rule is a pure function:
// it does no I/O, reads no clock and shares no state.
package rules

import (
	"slices"

	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// check is one of the conditions for PROCEED.
type check struct {
	name string
	rule func(*Evidence) Outcome
}

// checks lists the conditions in the order in which they are shown.
func checks(e *Evidence) []check {
	return slices.Concat([]check{
		{"tests", tests},
		{"regression", regression},
		{"lost_tests", lostTests},
		{"tampering", tampering},
		{"work", work},
	}, lintCheck(e), pluginChecks(e), []check{
		{"proof", proof},
	}, linesCheck(e), criteriaCheck(e), scopeCheck(e), []check{
		{"claims", falseClaims},
		{"agents", agents},
		{"reviews", reviews},
		{"owner", owner},
	})
}

// Decide applies every rule. The caller fills in what names the round.
func Decide(e *Evidence) (*result.Judgement, record.Mark) {
	j := &result.Judgement{
		Decision: result.Proceed, Reasons: []result.Reason{}, Warnings: append([]result.Reason{}, e.Warnings...),
		Tests: []result.Suite{}, Claims: compareClaims(e, append(decidingClaims(), claims.FileChanged)...), Agents: listAgents(e),
		Changes: e.Changes, Proof: e.proofResult(), Criteria: e.criteriaResult(), Confinement: e.Confinement, MaxIterations: e.Thresholds.MaxIterations,
	}
	if e.Iteration > 0 {
		j.Iteration = new(e.Iteration)
	}
	for _, s := range e.Suites {
		j.Tests = append(j.Tests, s.Now)
	}
	var questions []record.Question
	for _, c := range checks(e) {
		outcome := Outcome{}.unknown("nothing was run under an altered set-up")
		if len(e.Altered) == 0 || c.name == "tampering" {
			outcome = c.rule(e)
		}
		outcome.addTo(j, c.name)
		questions = append(questions, outcome.Questions...)
		j.Checks = append(j.Checks, outcome.asCheck(c.name))
	}
	slips := sendBackSlips(e, j)
	j.Feedback = feedbackOf(e, j.Consensus)
	mark := markOf(e, j)
	mark.Slips = slips
	mark.Questions, j.AsksUser = questions, len(questions) > 0 && len(questions) == len(j.Reasons) && e.hasHeard(questions)
	if j.Decision == result.Iterate && len(slips) == 0 {
		limitRounds(e, mark).addTo(j, "rounds")
	}
	if j.Decision != result.Proceed {
		limitCost(e).addTo(j, "rounds")
	}
	for _, reason := range j.Reasons {
		j.Feedback.Reasons = append(j.Feedback.Reasons, text.Headline(reason.Message))
	}
	return j, mark
}
