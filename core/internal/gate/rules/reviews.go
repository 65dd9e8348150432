package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

func reviews(e *Evidence) (o Outcome) {
	reviews := e.answersOf(config.Reviewer)
	if len(reviews) == 0 {
		return o.skipped("no review was given")
	}
	var scores []float64
	heard, quorum := 0, e.Gate.Quorum
	var silent []result.Reason
	for _, a := range reviews {
		if reason := silence(e, a); reason != nil {
			silent = append(silent, *reason)
		} else {
			heard, scores = heard+1, append(scores, scoresOf(e, a.Reading.Confidence)...)
		}
		if a.Reading != nil {
			o.veto(e, a)
		}
	}
	for _, reason := range silent {
		o.addOrWarn(quorum == nil, reason)
	}
	if quorum != nil && heard < *quorum {
		o.fail(codes.NoQuorum, "get more reviews that can be counted", "%d of %s can be counted, and the quorum is %d", heard, text.Count(len(reviews), "review"), *quorum)
	}
	c := &result.Consensus{Threshold: e.Thresholds.Consensus, Reviews: len(reviews), Scored: len(scores)}
	detail := "approved in " + text.Count(heard, "review")
	if len(scores) > 0 {
		mean, meets := MeanMeets(scores, c.Threshold)
		shown := math.Floor(mean*1000+1e-9) / 1000
		c.Average = &mean
		if !meets {
			o.fail(codes.ConsensusLow, "deal with the reviewers' findings", "the consensus is %g, and needs %g", shown, c.Threshold)
		}
		detail = fmt.Sprintf("consensus %g from %s, needs %g", shown, text.Count(len(scores), "review"), c.Threshold)
	}
	c.Passed, o.Consensus = len(o.Reasons) == 0, c
	return o.holds(detail)
}

// ReviewLacks returns what a review must still state before it can be counted, or "".
func ReviewLacks(gate config.Gate, reading *result.Reading) string {
	switch {
	case reading.Confidence != nil && !reading.Confidence.Weak:
		return ""
	case gate.RequireScore, hasUnreadableScore(reading):
		return "score"
	case reading.Stance == nil:
		return "stance or score"
	}
	return ""
}

// hasUnreadableScore knows the reader's warning on "Confidence: 3", which may well be a low score.
func hasUnreadableScore(reading *result.Reading) bool {
	return slices.ContainsFunc(reading.Warnings, func(warning string) bool { return strings.Contains(warning, `: confidence "`) })
}

// silence says why a review cannot be counted, or is nil.
func silence(e *Evidence, a Answer) *result.Reason {
	if a.failure() != "" {
		return new(Reason(codes.ReviewerFailed, "run the review again", "reviewer %s did not finish: %s", a.Name, a.failure()))
	}
	lack := ReviewLacks(e.Gate, a.Reading)
	if lack == "" {
		return nil
	}
	fix := `have the reviewer end with {"stance": "approve"} or {"stance": "changes"}`
	if lack == "score" {
		fix = `have the reviewer end with {"confidence": N}, from 0 to 1`
	}
	return new(Reason(codes.ReviewUnscored, fix, "reviewer %s states no clear %s", a.Name, lack))
}

// scoresOf returns what a review adds to the consensus, if anything. A weak score can only
// lower it, so that "LGTM, with low confidence" does not pass.
func scoresOf(e *Evidence, c *result.Confidence) []float64 {
	if c == nil || (c.Weak && c.Lowest >= e.Thresholds.Consensus) {
		return nil
	}
	return []float64{c.Lowest}
}

func approves(reading *result.Reading) bool {
	return reading.Stance != nil && reading.Stance.Value == result.Approve
}

// refusal says how an answer turns the work down, or is "". Beside an approving
// stance, an objection or a decision belongs to an earlier round of the review.
func refusal(reading *result.Reading) string {
	switch d := reading.Decision; {
	case approves(reading):
		return ""
	case reading.Objection != nil:
		return "objects: " + reading.Objection.Text
	case d != nil && d.Value != result.Proceed:
		return fmt.Sprintf("says %s%s", d.Value, because(d))
	case reading.Stance != nil:
		return "asks for changes: " + text.Headline(reading.Stance.Text)
	}
	return ""
}

// veto holds whatever the review's score, and whether or not it has one.
func (o *Outcome) veto(e *Evidence, a Answer) {
	reading := a.Reading
	o.checkFindings(e, a)
	if how := refusal(reading); how != "" {
		o.fail(codes.ReviewerObjects, "deal with the objection", "reviewer %s %s", a.Name, how)
	}
	if c := reading.Confidence; c != nil && c.Value == 0.7 && len(reading.Findings)+len(reading.Recommendations) == 0 {
		o.warn(codes.DefaultScore, "check that it reviewed anything", "reviewer %s gives a bare 0.70 with no findings, which looks like a default", a.Name)
	}
	for _, warning := range reading.Warnings {
		o.warn(codes.ReviewUnclear, "read the review yourself", "reviewer %s: %s", a.Name, warning)
	}
}

// checkFindings fails an answer that has an open finding of a severity that blocks.
func (o *Outcome) checkFindings(e *Evidence, a Answer) {
	first := func(severity result.Severity) string {
		return text.Headline(findingsOf(a.Reading.Findings, severity)[0].Text)
	}
	if n := a.Reading.Count(result.Critical); n > 0 {
		o.Abort = o.Abort || e.Gate.OnCritical == "abort"
		o.fail(codes.CriticalFinding, "fix the critical findings", "%s %s has %s: %s", a.Role, a.Name, text.Count(n, "critical finding"), first(result.Critical))
	}
	if n := a.Reading.Count(result.Warning); n > 0 && e.Gate.BlockOn == "warning" {
		o.fail(codes.WarningFinding, "fix the findings that are warnings", "%s %s has %s: %s", a.Role, a.Name, text.Count(n, "warning"), first(result.Warning))
	}
}

func findingsOf(all []result.Finding, severity result.Severity) []result.Finding {
	return list.Where(all, func(f result.Finding) bool { return f.Severity == severity })
}
