package rules

import (
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// feedbackOf gathers what the next round must be told.
func feedbackOf(e *Evidence, consensus *result.Consensus) result.Feedback {
	f := result.Feedback{
		PreviousFailures: []string{}, Reasons: []string{}, Timestamp: e.Time,
		FailingTests: []result.Test{}, Findings: []result.Finding{},
	}
	for _, s := range e.Suites {
		g := e.count(s)
		if f.GatePassRate == nil || g.rate() < *f.GatePassRate {
			f.GatePassRate = new(g.rate())
		}
		for _, t := range g.failing {
			f.FailingTests, f.PreviousFailures = append(f.FailingTests, t), append(f.PreviousFailures, t.Name)
		}
	}
	if consensus != nil {
		f.ConsensusAverage = consensus.Average
	}
	for _, severity := range []result.Severity{result.Critical, result.Warning, result.Suggestion} {
		for _, a := range e.Answers {
			if a.Role == config.Implementer || a.Reading == nil {
				continue
			}
			for _, finding := range a.Reading.Findings {
				if finding.Severity == severity {
					f.Findings = append(f.Findings, finding)
				}
			}
		}
	}
	return f
}
