// Package rules decides a round from its evidence. Each rule is a pure function:
// it does no I/O, reads no clock and shares no state.
package rules

import (
	"slices"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// check is one of the conditions for PROCEED.
type check struct {
	name    string
	rule    func(*Evidence) Outcome
	isShown bool
}

// checks lists the conditions in the order in which they are shown.
func checks(e *Evidence) []check {
	const always = true
	byPlugins := list.Map(e.Notes, func(answer Notes) check { return check{answer.Check, answer.weigh, always} })
	all := slices.Concat([]check{
		{"tests", tests, always},
		{"regression", regression, always},
		{"lost_tests", lostTests, always},
		{"tampering", tampering, always},
		{"work", work, always},
		{"lint", lint, len(e.Lints)+len(e.Types) > 0},
	}, byPlugins, []check{
		{"proof", proof, always},
		{"lines", lines, e.Proof != nil && len(e.Proof.Lines)+len(e.Proof.NotProbed) > 0},
		{"criteria", criteria, len(e.Criteria) > 0},
		{"scope", scope, e.Scope.IsLimited || len(e.Scope.Untouched) > 0},
		{"claims", falseClaims, always},
		{"agents", agents, always},
		{"reviews", reviews, always},
		{"owner", owner, always},
	})
	return list.Where(all, func(c check) bool { return c.isShown })
}

// Decide applies every rule. The caller fills in what names the round.
func Decide(e *Evidence) (*result.Judgement, record.Mark) {
	j := &result.Judgement{
		Decision: result.Proceed, Reasons: []result.Reason{}, Warnings: append([]result.Reason{}, e.Warnings...),
		Tests:  list.Map(e.Suites, func(s Suite) result.Suite { return s.Now }),
		Claims: compareClaims(e, append(decidingClaims(), claims.FileChanged)...), Agents: list.Map(e.Answers, Answer.asAgent),
		Changes: e.Changes, Proof: e.proofResult(), Criteria: e.criteriaResult(), Confinement: e.Confinement, MaxIterations: e.Thresholds.MaxIterations,
	}
	if e.Iteration > 0 {
		j.Iteration = new(e.Iteration)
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
	j.Feedback.Reasons = list.Map(j.Reasons, func(reason result.Reason) string { return text.Headline(reason.Message) })
	return j, mark
}
