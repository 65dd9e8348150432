package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// ownerConfidence is the least that an owner's PROCEED may state.
const ownerConfidence = 0.6

// failure returns why an agent gave no answer, or "".
func (a Answer) failure() string {
	switch {
	case a.Failure != "":
		return a.Failure
	case a.Reading == nil:
		return "it printed nothing"
	case a.Reading.AgentError != nil:
		return fmt.Sprintf("%s (%s)", firstLine(a.Reading.AgentError.Message), a.Reading.AgentError.Kind)
	}
	return ""
}

func (r *ruling) answersOf(role string) (answers []Answer) {
	for _, a := range r.Answers {
		if a.Role == role {
			answers = append(answers, a)
		}
	}
	return answers
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// agents checks how the agents behaved. What implementers say is not gated on,
// unless one gives up.
func (r *ruling) agents() (result.CheckStatus, string) {
	for _, a := range r.Answers {
		r.out.Agents = append(r.out.Agents, result.Agent{Role: a.Role, Name: a.Name, SHA256: optional(a.SHA256), Failure: optional(a.failure()), Reading: a.Reading})
		if len(a.ChangedDuringReview) > 0 {
			r.fail("tree_changed_in_review", "undo that: only implementers may change files", "%s %s changed the tree: %s", a.Role, a.Name, some(a.ChangedDuringReview))
		}
		switch {
		case a.Role != config.Implementer || (a.Reading == nil && a.Failure == ""):
		case a.failure() != "":
			r.fail("implementer_failed", "run it again", "implementer %s did not finish: %s", a.Name, a.failure())
		case a.Reading.Decision != nil && a.Reading.Decision.Value == result.Abort && !a.Reading.Decision.Weak:
			r.abort = true
			r.fail("implementer_gave_up", "read its reasons, and change the task", "implementer %s gave up%s", a.Name, because(a.Reading.Decision))
		}
	}
	if len(r.answersOf(config.Implementer)) == 0 {
		return result.CheckSkipped, "no report was given"
	}
	return result.CheckPassed, "no implementer failed"
}

func because(d *result.Decision) string {
	switch {
	case d.Condition != nil:
		return ", since its PROCEED has a condition: " + *d.Condition
	case d.Reasoning != nil:
		return ": " + strings.Join(strings.Fields(*d.Reasoning), " ")
	}
	return ""
}

func (r *ruling) reviews() (result.CheckStatus, string) {
	reviews := r.answersOf(config.Reviewer)
	if len(reviews) == 0 {
		return result.CheckSkipped, "no review was given"
	}
	before := len(r.out.Reasons)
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
			r.veto(a)
		}
	}
	if quorum := r.Gate.Quorum; quorum == nil {
		r.out.Reasons = append(r.out.Reasons, silent...)
	} else if r.out.Warnings = append(r.out.Warnings, silent...); len(scores) < *quorum {
		r.fail("no_quorum", "get more reviews with a score", "%d of %s have a score, and the quorum is %d", len(scores), count(len(reviews), "review"), *quorum)
	}
	mean, meets := MeanMeets(scores, r.Thresholds.Consensus)
	c := &result.Consensus{Threshold: r.Thresholds.Consensus, Reviews: len(reviews), Scored: len(scores)}
	shown := math.Floor(mean*1000+1e-9) / 1000
	if len(scores) > 0 {
		if c.Average = &mean; !meets {
			r.fail("consensus_low", "deal with the reviewers' findings", "the consensus is %g, and needs %g", shown, c.Threshold)
		}
	}
	c.Passed, r.out.Consensus = len(r.out.Reasons) == before, c
	return result.CheckPassed, fmt.Sprintf("consensus %g from %s, needs %g", shown, count(len(scores), "review"), c.Threshold)
}

// veto holds whatever the review's score, and whether or not it has one.
func (r *ruling) veto(a Answer) {
	reading := a.Reading
	r.checkCritical(a)
	if reading.Objection != nil {
		r.fail("reviewer_objects", "deal with the objection", "reviewer %s objects: %s", a.Name, reading.Objection.Text)
	} else if d := reading.Decision; d != nil && d.Value != result.Proceed {
		r.fail("reviewer_objects", "deal with the objection", "reviewer %s says %s%s", a.Name, d.Value, because(d))
	}
	if c := reading.Confidence; c != nil && c.Value == 0.7 && len(reading.Findings)+len(reading.Recommendations) == 0 {
		r.warn("default_score", "check that it reviewed anything", "reviewer %s gives a bare 0.70 with no findings, which looks like a default", a.Name)
	}
	for _, warning := range reading.Warnings {
		r.warn("review_unclear", "read the review yourself", "reviewer %s: %s", a.Name, warning)
	}
}

func (r *ruling) checkCritical(a Answer) {
	if n := a.Reading.Count(result.Critical); n > 0 {
		r.abort = r.abort || r.Gate.OnCritical == "abort"
		first := slices.IndexFunc(a.Reading.Findings, func(f result.Finding) bool { return f.Severity == result.Critical })
		r.fail("critical_finding", "fix the critical findings", "%s %s has %s: %s", a.Role, a.Name, count(n, "critical finding"), firstLine(a.Reading.Findings[first].Text))
	}
}

func (r *ruling) owner() (result.CheckStatus, string) {
	owners := r.answersOf(config.Owner)
	if len(owners) == 0 {
		return result.CheckSkipped, "no owner was asked"
	}
	const ask = `have the owner end with {"decision": "PROCEED"}, ITERATE or ABORT`
	a := owners[0]
	if a.failure() != "" {
		r.abort = true
		r.fail("owner_failed", "mend the owner's command, and ask it again", "the owner gave no decision: %s", a.failure())
		return result.CheckFailed, ""
	}
	switch d, c := a.Reading.Decision, a.Reading.Confidence; {
	case d != nil && d.Value == result.Abort:
		r.abort = true
		r.fail("owner_abort", "read its reasons, and change the task", "the owner says ABORT%s", because(d))
	case a.Reading.Objection != nil:
		r.fail("owner_iterate", "do what the owner asks", "the owner objects: %s", a.Reading.Objection.Text)
	case d == nil:
		r.fail("owner_unclear", ask, "the owner states no decision")
	case d.Value == result.Iterate:
		r.fail("owner_iterate", "do what the owner asks", "the owner says ITERATE%s", because(d))
	case d.Weak:
		r.fail("owner_unclear", ask, "the owner only hints at PROCEED: %s", d.Text)
	case c != nil && min(c.Value, c.Lowest) < ownerConfidence:
		r.fail("owner_unsure", "settle the owner's doubts", "the owner says PROCEED with a confidence of %g, and needs %g", min(c.Value, c.Lowest), ownerConfidence)
	}
	return result.CheckPassed, "PROCEED"
}
