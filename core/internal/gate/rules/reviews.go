package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

func reviews(e *Evidence) (o Outcome) {
	reviews := e.answersOf(config.Reviewer)
	if len(reviews) == 0 {
		return o.skipped("no review was given")
	}
	var scores []float64
	var silent []result.Reason
	for _, a := range reviews {
		if a.failure() != "" {
			silent = append(silent, result.Reason{Code: "reviewer_failed", Fix: "run the review again", Message: fmt.Sprintf("reviewer %s did not finish: %s", a.Name, a.failure())})
		} else if c := a.Reading.Confidence; c == nil || c.Weak {
			silent = append(silent, result.Reason{Code: "review_unscored", Fix: `have the reviewer end with {"confidence": N}, from 0 to 1`, Message: fmt.Sprintf("reviewer %s states no clear score", a.Name)})
		} else {
			scores = append(scores, c.Lowest)
		}
		if a.Reading != nil {
			o.veto(e, a)
		}
	}
	if quorum := e.Gate.Quorum; quorum == nil {
		o.Reasons = append(o.Reasons, silent...)
	} else if o.Warnings = append(o.Warnings, silent...); len(scores) < *quorum {
		o.fail("no_quorum", "get more reviews with a score", "%d of %s have a score, and the quorum is %d", len(scores), text.Count(len(reviews), "review"), *quorum)
	}
	mean, meets := MeanMeets(scores, e.Thresholds.Consensus)
	c := &result.Consensus{Threshold: e.Thresholds.Consensus, Reviews: len(reviews), Scored: len(scores)}
	shown := math.Floor(mean*1000+1e-9) / 1000
	if len(scores) > 0 {
		if c.Average = &mean; !meets {
			o.fail("consensus_low", "deal with the reviewers' findings", "the consensus is %g, and needs %g", shown, c.Threshold)
		}
	}
	c.Passed, o.Consensus = len(o.Reasons) == 0, c
	return o.holds(fmt.Sprintf("consensus %g from %s, needs %g", shown, text.Count(len(scores), "review"), c.Threshold))
}

// veto holds whatever the review's score, and whether or not it has one.
func (o *Outcome) veto(e *Evidence, a Answer) {
	reading := a.Reading
	o.checkCritical(e, a)
	if reading.Objection != nil {
		o.fail("reviewer_objects", "deal with the objection", "reviewer %s objects: %s", a.Name, reading.Objection.Text)
	} else if d := reading.Decision; d != nil && d.Value != result.Proceed {
		o.fail("reviewer_objects", "deal with the objection", "reviewer %s says %s%s", a.Name, d.Value, because(d))
	}
	if c := reading.Confidence; c != nil && c.Value == 0.7 && len(reading.Findings)+len(reading.Recommendations) == 0 {
		o.warn("default_score", "check that it reviewed anything", "reviewer %s gives a bare 0.70 with no findings, which looks like a default", a.Name)
	}
	for _, warning := range reading.Warnings {
		o.warn("review_unclear", "read the review yourself", "reviewer %s: %s", a.Name, warning)
	}
}

func (o *Outcome) checkCritical(e *Evidence, a Answer) {
	if n := a.Reading.Count(result.Critical); n > 0 {
		o.Abort = o.Abort || e.Gate.OnCritical == "abort"
		first := slices.IndexFunc(a.Reading.Findings, func(f result.Finding) bool { return f.Severity == result.Critical })
		o.fail("critical_finding", "fix the critical findings", "%s %s has %s: %s", a.Role, a.Name, text.Count(n, "critical finding"), firstLine(a.Reading.Findings[first].Text))
	}
}
