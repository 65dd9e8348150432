package cfn

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// ErrNoDecision is returned for output that states no decision.
var ErrNoDecision = errors.New("no decision")

const (
	defaultConfidence = 0.75
	noReasoning       = "No reasoning provided"
)

// Decision sums up a product owner's reply. The reading needs its candidates.
// No decision is an error if strict, and otherwise ITERATE.
func Decision(output string, reading *result.Reading, strict bool) (*result.ParsedDecision, error) {
	r := &result.ParsedDecision{
		Success: true, Decision: result.Iterate, Reasoning: noReasoning, Output: output,
		Confidence: defaultConfidence, ConfidenceSource: "default",
		Deliverables: []string{}, ValidationErrors: []string{}, Objection: reading.Objection,
		Provenance: result.Provenance{AgentError: reading.AgentError, Warnings: reading.Warnings},
	}
	if err := missingDecision(reading); err == nil {
		take(r, reading.Decision)
	} else if strict {
		return nil, err
	}
	if reading.AgentError == nil {
		r.AuditAnalysis = labelledText(reading.Text, "audit analysis")
		r.AgentPerformanceObservations = labelledText(reading.Text, "agent performance", "agent performance observations")
	}
	stated, invalid := outOfRange(reading)
	if c := reading.Confidence; c != nil {
		r.Confidence, r.ConfidenceSource = c.Value, source(c)
	} else if invalid {
		r.Confidence, r.ConfidenceSource = min(max(stated, 0), 1), "clamped"
	}
	switch {
	case r.Decision == result.Iterate && r.Reasoning == noReasoning:
		warn(r, "ITERATE decision requires reasoning for improvements")
	case r.Decision == result.Abort && r.Confidence > 0.5:
		warn(r, "ABORT decision should have lower confidence (indicates critical issue)")
	case r.Decision == result.Proceed && r.Confidence < 0.6:
		warn(r, "PROCEED decision with low confidence (<0.6) indicates uncertainty")
	}
	if r.ConfidenceSource == "clamped" {
		warn(r, "Invalid confidence score: "+strconv.FormatFloat(stated, 'f', -1, 64)+" (must be 0-1)")
	}
	return r, nil
}

func warn(r *result.ParsedDecision, warning string) {
	r.ValidationErrors = append(r.ValidationErrors, warning)
}

func missingDecision(reading *result.Reading) error {
	switch {
	case reading.AgentError != nil:
		return fmt.Errorf("%w: the agent failed (%s): %s", ErrNoDecision, reading.AgentError.Kind, reading.AgentError.Message)
	case reading.Objection != nil:
		return fmt.Errorf("%w: line %d is an objection: %s", ErrNoDecision, reading.Objection.Line, reading.Objection.Text)
	case reading.Decision == nil:
		return ErrNoDecision
	}
	return nil
}

func take(r *result.ParsedDecision, d *result.Decision) {
	r.Decision, r.Deliverables, r.Condition, r.Raw.DecisionLine = d.Value, list(d.Deliverables), d.Condition, d.Text
	r.Plugin, r.Line, r.Weak = d.Plugin, d.Line, d.Weak
	if d.Reasoning != nil {
		r.Reasoning = *d.Reasoning
	} else if d.Condition != nil {
		r.Reasoning = "Conditional PROCEED: " + *d.Condition
	}
}

// outOfRange finds a confidence that the ladder dropped only for its size.
func outOfRange(reading *result.Reading) (stated float64, found bool) {
	for _, c := range reading.Candidates {
		if c.Kind != "confidence" || c.Fate != result.Dropped || !strings.Contains(c.Detail, "out of range") {
			continue
		}
		number, percent := strings.CutSuffix(c.Text, "%")
		value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if percent || value > 100 {
			value /= 100
		}
		if err == nil && !math.IsInf(value, 0) && (value < 0 || value > 1) {
			return value, true
		}
	}
	return 0, false
}

// NothingChanged marks a PROCEED on a task that asked for a change and got none.
// If strict, it becomes ITERATE.
func NothingChanged(r *result.ParsedDecision, strict bool) {
	warning := "No files created despite implementation task - consensus on plans only (consensus on vapor)"
	if len(r.Deliverables) > 0 {
		warning = "Deliverables claimed but no files created - high risk of vapor consensus"
	}
	if strict {
		r.Decision, r.Reasoning, r.Confidence = result.Iterate, "Override PROCEED → ITERATE: "+warning, min(r.Confidence, 0.7)
		r.Deliverables, r.ValidationErrors = []string{}, nil
	}
	warn(r, warning)
}

// ChangesUnknown marks a PROCEED whose work could not be looked for.
func ChangesUnknown(r *result.ParsedDecision) {
	warn(r, "Could not check for changed files: no git repository and no baseline (run verdict begin --task-id first)")
}
