package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/loop/prompt"
	"github.com/verdict/verdict/core/internal/report"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// briefing is what every agent is told.
func (r *run) briefing() prompt.Data {
	data := prompt.Data{
		Task: strings.TrimSpace(r.state.Task), TaskID: r.id, Iteration: r.iteration, MaxIterations: r.limit,
		Deliverables: r.state.Deliverables, AllowTestEdits: r.state.AllowTestEdits || r.cfg.Gate.AllowTestEdits,
	}
	kind := cmp.Or(sdk.TaskKind(r.state.TaskKind), rules.KindOf(r.state.Task))
	data.NeedsTest = rules.OwesProof(kind) && kind != sdk.RefactorTask && r.cfg.Gate.Proof != rules.ProofOff
	data.Citing, data.Scope = report.AskToCite(r.terms().Criteria, math.MaxInt32), report.Scope(r.terms())
	if r.last != nil {
		data.Feedback = report.Brief(r.last)
	}
	return data
}

// terms returns the task's. A question to the owner alone has no baseline, and so none.
func (r *run) terms() record.Terms { return cmp.Or(r.baseline, new(record.Baseline)).Terms }

// asksToCite reports whether the task has criteria, and an implementer is asked to cite them. A prompt of the user's own may leave that out.
func (r *run) asksToCite() bool {
	const request = "\x00"
	return len(r.gate.JoinTerms(record.Terms{}, r.state.Terms, r.state.Task).Criteria) > 0 && slices.ContainsFunc(r.agents(config.Implementer), func(a *config.Agent) bool {
		text, _ := prompt.Write(a.Role, a.Prompt, prompt.Data{Iteration: 1, Citing: request}) // asking the agent reports a bad template
		return !a.Remote && strings.Contains(text, request)
	})
}

// reviewBriefing adds the evidence so far.
func (r *run) reviewBriefing(round gate.Examined) prompt.Data {
	const mostDiff = 60 << 10
	j, _ := round.Decide()
	data := r.briefing()
	data.Diff, data.DiffLeftOut = round.Patch(mostDiff)
	if j.Proof != nil {
		data.Proof = line(string(j.Proof.Status) + ": " + j.Proof.Detail)
	}
	data.Criteria = lines(j.Criteria, result.Criterion.Summary)
	data.Tests = lines(j.Tests, func(s result.Suite) string { return s.Name + ": " + s.Summary() })
	if j.Changes != nil {
		data.Changes = lines(j.Changes.Files, func(c result.Change) string { return c.Path + " (" + c.Status + ")" })
	}
	data.Warnings = lines(j.Notable(), func(w result.Reason) string { return w.Located() + "; " + w.Fix })
	for _, c := range j.Claims {
		if c.Contradicted {
			data.Warnings = append(data.Warnings, line(fmt.Sprintf("%s says %q, but %s", c.Agent, c.Text, c.Evidence)))
		}
	}
	return data
}

// ownerBriefing adds the reviews, the debt and the audit.
func (r *run) ownerBriefing(round gate.Examined, history *result.Audit) prompt.Data {
	j, _ := round.Decide()
	data := r.reviewBriefing(round)
	data.Threshold, data.Audit = score(r.state.Consensus), report.Insights(history)
	if mean := j.Feedback.ConsensusAverage; mean != nil {
		data.Consensus = score(*mean)
	}
	for _, a := range j.Agents {
		if a.Role == config.Reviewer && a.Reading != nil && a.Reading.Confidence != nil {
			data.Reviews = append(data.Reviews, review(a.Name, a.Reading))
		}
	}
	data.Problems = lines(j.Reasons, func(r result.Reason) string { return r.Message })
	data.Debt = lines(report.Debt(j.Feedback.Findings), finding)
	return data
}

func review(name string, reading *result.Reading) string {
	return line(fmt.Sprintf("%s gave %s; findings: %d", name, score(reading.Confidence.Lowest), len(reading.Findings)))
}

func finding(f result.Finding) string {
	return fmt.Sprintf("%s: %s%s", f.Severity, f.Text, report.Place(f.File, f.FileLine))
}

// score rounds down, so that a miss never looks like the threshold.
func score(value float64) string { return fmt.Sprint(math.Floor(value*1e4+1e-9) / 1e4) }

// lines writes the first items of a list, one line each.
func lines[T any](items []T, write func(T) string) (all []string) {
	const most = 200
	for _, item := range items[:min(len(items), most)] {
		all = append(all, line(write(item)))
	}
	if len(items) > most {
		all = append(all, fmt.Sprintf("and %d more", len(items)-most))
	}
	return all
}

func line(text string) string { return report.Clip(strings.Join(strings.Fields(text), " "), 600, 1) }
