package report

import (
	"math"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// confident is the least confidence that vouches for the work.
const confident = 0.8

// tally gathers one agent's record.
type tally struct {
	result.AgentRecord
	confidences, passRates []float64
}

func (t *Trail) agents() []result.AgentRecord {
	var tallies []*tally
	byName := map[[2]string]*tally{}
	answer := func(role, name string, reading *result.Reading, failed bool) *tally {
		a := byName[[2]string{role, name}]
		if a == nil {
			a = &tally{AgentRecord: result.AgentRecord{Role: role, Name: name}}
			byName[[2]string{role, name}], tallies = a, append(tallies, a)
		}
		a.add(reading, failed)
		return a
	}
	for _, e := range t.standing() {
		j := e.Value.Judgement
		for _, agent := range j.Agents {
			// An implementer that prints nothing has not failed.
			failed := agent.Failure != nil && (agent.Role != config.Implementer || implementerFailed(j))
			answer(agent.Role, agent.Name, agent.Reading, failed).judged(agent, j)
		}
	}
	for _, e := range t.unjudged() {
		answer(e.Value.Role, e.Agent, e.Value.Reading, e.Value.Reading.AgentError != nil)
	}
	for _, e := range t.Decisions {
		answer(config.Owner, e.Agent, nil, e.Value.Failed)
	}
	records := make([]result.AgentRecord, len(tallies))
	for i, a := range tallies {
		a.Confidence, a.PassRate = mean(a.confidences), mean(a.passRates)
		records[i] = a.AgentRecord
	}
	roles := []string{config.Implementer, config.Reviewer, config.Owner}
	slices.SortStableFunc(records, func(a, b result.AgentRecord) int { return slices.Index(roles, a.Role) - slices.Index(roles, b.Role) })
	return records
}

func implementerFailed(j *result.Judgement) bool {
	return slices.ContainsFunc(j.Reasons, func(r result.Reason) bool { return r.Code == "implementer_failed" })
}

func (a *tally) add(reading *result.Reading, failed bool) {
	if a.Answers++; failed {
		a.Failures++
	}
	if reading == nil {
		return
	}
	if a.Findings += len(reading.Findings); reading.Confidence != nil {
		a.confidences = append(a.confidences, reading.Confidence.Value)
	}
}

func (a *tally) judged(agent result.Agent, j *result.Judgement) {
	if a.Judged++; j.Decision == result.Proceed {
		a.Passed++
	} else if vouches(agent) {
		a.Overconfident++
	}
	if rate := j.Feedback.GatePassRate; rate != nil {
		a.passRates = append(a.passRates, *rate)
	}
	for _, c := range j.Claims {
		if c.Contradicted && c.Agent == agent.Name && agent.Role == config.Implementer {
			a.ContradictedClaims++
		}
	}
}

// vouches is false for an agent that is sure of its own veto.
func vouches(agent result.Agent) bool {
	r := agent.Reading
	if r == nil || r.Confidence == nil {
		return false
	}
	objects := r.Objection != nil || r.Count(result.Critical) > 0 || (r.Decision != nil && r.Decision.Value != result.Proceed)
	return r.Confidence.Value >= confident && !objects
}

func mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	total := 0.0
	for _, v := range values {
		total += v
	}
	return new(math.Round(total/float64(len(values))*1e4) / 1e4)
}
