package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/cfn"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/loop/prompt"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// Question is what a script that runs its own loop puts to the owner.
type Question struct {
	TaskID, AgentID          string
	Consensus, Threshold     float64
	Iteration, MaxIterations int
	Timeout                  time.Duration // 0 for the config's
}

// Decide asks the configured owner, holds its answer to the threshold and the
// round limit, and records the decision. An owner that fails is ABORT.
func Decide(ctx context.Context, g *gate.Gate, q Question) (*result.ExecutedDecision, error) {
	r := newRun(g, q.TaskID)
	cfg := *r.cfg
	cfg.Timeouts.Owner = cmp.Or(q.Timeout, cfg.Timeouts.Owner)
	cfg.Loop = config.Loop{QuotaWait: min(cfg.Loop.QuotaWait, cfg.Timeouts.Owner)} // the script is waiting
	r.cfg, r.iteration, r.limit = &cfg, q.Iteration, q.MaxIterations
	owners := r.agents(config.Owner)
	if len(owners) == 0 {
		return nil, fmt.Errorf(`there is no owner to ask: add agent "owner" "NAME" { command = [...] } to %s`, config.FileName)
	}
	if err := r.checkRemote(owners[0]); err != nil {
		return nil, err
	}
	owner := *owners[0]
	owner.Name = q.AgentID
	trail, err := report.Load(ctx, g.Store, r.id)
	if err != nil {
		return nil, err
	}
	shown := trail.Audit(r.cfg)
	data, debt := r.questionBriefing(q, trail, shown)
	answer, err := r.ask(ctx, &owner, data, len(trail.Results))
	if _, ok := errors.AsType[*unavailable](err); err != nil && !ok {
		return nil, err
	}
	d := record.Decision{Answer: result.ExecutedDecision{
		Iteration: q.Iteration, Consensus: q.Consensus, Threshold: q.Threshold, Timestamp: time.Now().Unix(),
		AuditAnalysis: report.Overview(shown), AgentPerformanceObservations: report.Performance(shown),
		AuditRecordsAnalyzed: shown.Records, AuditInformed: shown.Records > 0,
	}}
	if rule(&d, answer, q, data.Problems); d.Answer.Decision == result.Proceed {
		d.Debt = debt
	}
	if err := save(ctx, r, owner.Name, d); err != nil {
		return nil, err
	}
	return &d.Answer, nil
}

// questionBriefing takes the task, and the round's judgement and reviews, from
// what the script has stored since the task was last begun.
func (r *run) questionBriefing(q Question, trail *report.Trail, shown *result.Audit) (prompt.Data, []result.Finding) {
	if shown.Task.Task != nil {
		r.state.Task = *shown.Task.Task
	}
	var begun record.Baseline
	for _, e := range trail.Baselines {
		begun, r.state.Deliverables = e.Value, e.Value.Deliverables
	}
	var findings []result.Finding
	var problems []string
	if n := len(trail.Rounds); n > 0 {
		if e := trail.Rounds[n-1]; e.Round == q.Iteration && e.Value.Baseline == begun.ID {
			j := e.Value.Judgement
			findings, problems, r.state.Deliverables = j.Feedback.Findings, j.Feedback.Reasons, j.Deliverables
		}
	}
	data := r.briefing()
	data.Consensus, data.Threshold, data.Audit = score(q.Consensus), score(q.Threshold), report.Insights(shown)
	seen := map[string]bool{}
	for _, e := range slices.Backward(trail.Results[trail.Stale:]) {
		if reading := e.Value.Reading; e.Round == q.Iteration && e.Value.Role == config.Reviewer && reading != nil && !seen[e.Agent] {
			seen[e.Agent], findings = true, slices.Concat(findings, reading.Findings)
			if reading.Confidence != nil {
				data.Reviews = append(data.Reviews, review(e.Agent, reading))
			}
		}
	}
	debt := report.Debt(findings)
	data.Debt = lines(debt, finding)
	critical := slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return f.Severity != result.Critical })
	data.Problems = append(lines(problems, line), lines(critical, finding)...)
	return data, debt
}

// rule fills in the decision. What the owner said goes through judge's own check.
// It cannot overrule the problems that are stored for the round.
func rule(d *record.Decision, answer rules.Answer, q Question, problems []string) {
	out := &d.Answer
	j, _ := rules.Decide(&rules.Evidence{Answers: []rules.Answer{answer}})
	if failure := j.Agents[0].Failure; failure != nil {
		d.Failed, out.Decision, out.Reasoning = true, result.Abort, "The product owner gave no decision: "+*failure
		return
	}
	said, _ := cfn.Decision("", answer.Reading, false) // only a strict reading fails
	out.Decision, out.Reasoning, out.Confidence = said.Decision, said.Reasoning, said.Confidence
	out.AuditAnalysis = cmp.Or(said.AuditAnalysis, out.AuditAnalysis)
	out.AgentPerformanceObservations = cmp.Or(said.AgentPerformanceObservations, out.AgentPerformanceObservations)
	if j.Decision == result.Abort {
		out.Decision = result.Abort
	} else if said.Objection != nil {
		out.Reasoning = j.Checks[slices.IndexFunc(j.Checks, func(c result.Check) bool { return c.Name == "owner" })].Detail
	}
	asked := rules.Question{Consensus: q.Consensus, Threshold: q.Threshold, Iteration: q.Iteration, MaxIterations: q.MaxIterations, Problems: problems}
	for _, o := range rules.HoldOwner(answer, out.Decision, asked) {
		out.Decision, out.Reasoning = o.To, fmt.Sprintf("Override %s → %s: %s. %s", out.Decision, o.To, o.Why, out.Reasoning)
	}
}
