package rules

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

func TestStanceAtTheGate(t *testing.T) {
	approve, changes := &result.Stance{Value: result.Approve}, &result.Stance{Value: result.ChangesRequested}
	score := func(value float64, weak bool) *result.Confidence {
		return &result.Confidence{Value: value, Lowest: value, Weak: weak}
	}
	critical, warning := []result.Finding{{Severity: result.Critical}}, []result.Finding{{Severity: result.Warning}}
	for name, c := range map[string]struct {
		role    string
		gate    config.Gate
		reading result.Reading
		want    []string
	}{
		"an approval needs no score":           {role: config.Reviewer, reading: result.Reading{Stance: approve}},
		"an approval fills the quorum":         {config.Reviewer, config.Gate{Quorum: new(1)}, result.Reading{Stance: approve}, nil},
		"a score can be required":              {config.Reviewer, config.Gate{RequireScore: true}, result.Reading{Stance: approve}, []string{"review_unscored"}},
		"a score that cannot be read":          {config.Reviewer, config.Gate{}, result.Reading{Stance: approve, Warnings: []string{`line 1: confidence "3" is ambiguous`}}, []string{"review_unscored"}},
		"neither stance nor score":             {config.Reviewer, config.Gate{}, result.Reading{}, []string{"review_unscored"}},
		"changes fail whatever the score":      {config.Reviewer, config.Gate{}, result.Reading{Stance: changes, Confidence: score(1, false)}, []string{"reviewer_objects"}},
		"changes need no score either":         {config.Reviewer, config.Gate{}, result.Reading{Stance: changes}, []string{"reviewer_objects"}},
		"a low score outweighs an approval":    {config.Reviewer, config.Gate{}, result.Reading{Stance: approve, Confidence: score(0.5, false)}, []string{"consensus_low"}},
		"so does a weak low score":             {config.Reviewer, config.Gate{}, result.Reading{Stance: approve, Confidence: score(0.5, true)}, []string{"consensus_low"}},
		"a critical finding outweighs it":      {config.Reviewer, config.Gate{}, result.Reading{Stance: approve, Findings: critical}, []string{"critical_finding"}},
		"a warning does not":                   {role: config.Reviewer, reading: result.Reading{Stance: approve, Findings: warning}},
		"unless warnings block":                {config.Reviewer, config.Gate{BlockOn: "warning"}, result.Reading{Stance: approve, Findings: warning}, []string{"warning_finding"}},
		"an earlier round's objection is over": {role: config.Reviewer, reading: result.Reading{Stance: approve, Objection: &result.Objection{}}},
		"an owner approves":                    {role: config.Owner, reading: result.Reading{Stance: approve}},
		"an owner asks for changes":            {config.Owner, config.Gate{}, result.Reading{Stance: changes}, []string{"owner_iterate"}},
		"an owner's critical finding blocks":   {config.Owner, config.Gate{}, result.Reading{Stance: approve, Findings: critical}, []string{"critical_finding"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := &Evidence{Gate: c.gate, Thresholds: config.Mode{Consensus: 0.9}, Answers: []Answer{{Role: c.role, Name: "ada", Reading: &c.reading}}}
			var got []string
			for _, reason := range append(reviews(e).Reasons, owner(e).Reasons...) {
				got = append(got, reason.Code)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
