package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// Audit says what the trail shows. cfg gives the thresholds of rounds that
// were judged under it outside a run.
func (t *Trail) Audit(cfg *config.Config) *result.Audit {
	a := &result.Audit{Task: t.Task, Open: t.Open, Rounds: []result.AuditRound{}, Decisions: t.decisions(), Agents: t.agents(), Concerns: t.concerns(), Debt: []result.Finding{}}
	for _, e := range t.Calls {
		e.Value.AddTo(&a.Usage)
	}
	for _, e := range t.standing() {
		j := e.Value.Judgement
		round := auditRound(j, e.Time)
		round.Turn = t.turnAt(e.Time)
		round.PassRateThreshold, round.ConsensusThreshold = t.thresholds(e.Value, cfg)
		if j.Consensus != nil {
			round.ConsensusThreshold = &j.Consensus.Threshold
		}
		a.Rounds = append(a.Rounds, round)
		if j.Decision == result.Proceed {
			a.Debt = append(a.Debt, Debt(j.Feedback.Findings)...)
		}
	}
	for _, e := range t.Decisions {
		a.Debt = append(a.Debt, e.Value.Debt...)
	}
	a.Debt = Debt(a.Debt)
	return a
}

func auditRound(j *result.Judgement, at time.Time) result.AuditRound {
	round := result.AuditRound{
		Iteration: j.Iteration, Time: at, Task: j.Task, Decision: j.Decision, AsksUser: j.AsksUser,
		Reasons: j.Reasons, Warnings: append([]result.Reason{}, j.Warnings...), Proof: j.Proof, Criteria: j.Criteria,
		PassRate: j.Feedback.GatePassRate, Consensus: j.Feedback.ConsensusAverage,
		FailingTests: j.Feedback.PreviousFailures, Findings: j.Feedback.Findings,
		ChangedFiles: []result.Change{}, ContradictedClaims: []result.Claim{},
	}
	if j.Changes != nil {
		round.ChangedFiles = append(round.ChangedFiles, j.Changes.Files...)
	}
	for _, claim := range j.Claims {
		if claim.Contradicted {
			round.ContradictedClaims = append(round.ContradictedClaims, claim)
		}
	}
	return round
}

// Debt returns the findings that PROCEED would accept, each once.
func Debt(findings []result.Finding) []result.Finding {
	debt, seen := []result.Finding{}, map[string]bool{}
	for _, f := range findings {
		if key := findingKey(f); f.Severity != result.Critical && !seen[key] {
			debt, seen[key] = append(debt, f), true
		}
	}
	return debt
}

func (t *Trail) thresholds(round record.Round, cfg *config.Config) (passRate, consensus *float64) {
	j := round.Judgement
	for _, e := range t.Runs {
		if at := e.Value.Judged; !at.IsZero() && at.Equal(j.Feedback.Timestamp) {
			return &e.Value.PassRate, &e.Value.Consensus
		}
	}
	var err error
	if j.ConfigSHA256 == nil && cfg.Path != "" {
		cfg, err = config.Parse(cfg.Dir, "", nil)
	}
	if err == nil && (j.ConfigSHA256 == nil || *j.ConfigSHA256 == cfg.SHA256) {
		if mode, err := cfg.Thresholds(j.Mode); err == nil {
			return &mode.PassRate, &mode.Consensus
		}
	}
	return nil, nil
}

func (t *Trail) decisions() []result.AuditDecision {
	decisions := []result.AuditDecision{}
	for _, e := range t.standing() {
		j := e.Value.Judgement
		d := result.AuditDecision{Iteration: j.Iteration, Time: e.Time, Decision: j.Decision, Reasoning: optional(strings.Join(j.Feedback.Reasons, "; "))}
		for _, a := range j.Agents {
			if a.Role == config.Owner && a.Reading != nil && a.Reading.Decision != nil {
				d.Reasoning = cmp.Or(d.Reasoning, a.Reading.Decision.Reasoning)
			}
		}
		decisions = append(decisions, d)
	}
	for _, e := range t.unjudged() {
		if d := e.Value.Reading.Decision; d != nil && e.Value.Role == config.Owner {
			decisions = append(decisions, result.AuditDecision{Iteration: optional(e.Round), Time: e.Time, Decision: d.Value, Owner: &e.Agent, Reasoning: d.Reasoning})
		}
	}
	for _, e := range t.Decisions {
		d := e.Value.Answer
		decisions = append(decisions, result.AuditDecision{Iteration: optional(e.Round), Time: e.Time, Decision: d.Decision, Owner: &e.Agent, Reasoning: optional(d.Reasoning)})
	}
	slices.SortStableFunc(decisions, func(a, b result.AuditDecision) int { return a.Time.Compare(b.Time) })
	return decisions
}
