// Package result holds what verdict answers. The JSON form of these types is
// the contract of every --json flag: fields are added, never changed or removed.
// A missing value is null and an empty list is [].
package result

import "time"

// Outcome is a decision.
type Outcome string

// The three decisions.
const (
	Proceed Outcome = "PROCEED"
	Iterate Outcome = "ITERATE"
	Abort   Outcome = "ABORT"
)

// Reading is what one agent's output says.
type Reading struct {
	Confidence      *Confidence `json:"confidence"`
	Decision        *Decision   `json:"decision"`
	Objection       *Objection  `json:"objection"`
	Stance          *Stance     `json:"stance"`
	Findings        []Finding   `json:"findings"` // open ones, most severe first
	Recommendations []string    `json:"recommendations"`
	AgentError      *AgentError `json:"agentError"` // when set, nothing else was read
	Envelope        *Envelope   `json:"envelope"`
	Warnings        []string    `json:"warnings"`

	Citations []Citation `json:"citations,omitempty"` // by criterion

	// Candidates is the trace of every match, in reading order. It is filled
	// only when an explanation was asked for.
	Candidates []Candidate `json:"candidates,omitempty"`

	// Text is the answer that was read, out of its envelope. Line numbers refer to it.
	Text string `json:"-"`
}

// Count returns the number of open findings of one severity.
func (r *Reading) Count(severity Severity) int {
	n := 0
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Confidence is a stated confidence or overall score.
type Confidence struct {
	Value  float64 `json:"value"`  // 0 to 1
	Lowest float64 `json:"lowest"` // the least of Value and its strong rivals
	Weak   bool    `json:"weak"`   // from a weak rung: never enough for PROCEED
	Plugin string  `json:"plugin"`
	Line   int     `json:"line"`
	Text   string  `json:"text"` // the value as written
}

// Decision is a stated decision.
type Decision struct {
	Value        Outcome  `json:"value"`
	Weak         bool     `json:"weak"` // from a weak rung: never enough for PROCEED
	Plugin       string   `json:"plugin"`
	Line         int      `json:"line"`
	Text         string   `json:"text"`      // the line that states it
	Condition    *string  `json:"condition"` // what turned a PROCEED into ITERATE
	Reasoning    *string  `json:"reasoning"`
	Deliverables []string `json:"deliverables"`
}

// Objection is a REJECT, FAIL or REQUEST CHANGES under the overall decision label.
type Objection struct {
	Plugin string `json:"plugin"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
}

// Stance is what a reviewer decided about the work as a whole.
type Stance struct {
	Value  StanceValue `json:"value"`
	Plugin string      `json:"plugin"`
	Line   int         `json:"line"`
	Text   string      `json:"text"` // the line that states it

	// Reasons holds the other lines of a review that asks for changes, up to about 3,000 bytes.
	Reasons []string `json:"reasons,omitempty"`
}

// StanceValue says whether a reviewer accepts the work.
type StanceValue string

// A conditional approval asks for changes.
const (
	Approve          StanceValue = "approve"
	ChangesRequested StanceValue = "changes"
)

// Severity is the weight of a finding.
type Severity string

// Every severity vocabulary maps to these three.
const (
	Critical   Severity = "CRITICAL"
	Warning    Severity = "WARNING"
	Suggestion Severity = "SUGGESTION"
)

// Finding is an open finding of a review.
type Finding struct {
	Severity Severity `json:"severity"`
	Text     string   `json:"text"`
	File     *string  `json:"file"`     // the file that it is about
	FileLine *int     `json:"fileLine"` // the line in that file
	Plugin   string   `json:"plugin"`
	Line     int      `json:"line"` // the line in the review

	// Unlisted marks the stand-in for critical findings that the review declares
	// but that could not be listed. Text then quotes the declaring line.
	Unlisted bool `json:"unlisted"`
}

// AgentError says that the agent gave no answer.
type AgentError struct {
	Kind     string     `json:"kind"` // quota, sign_in, turn_limit, cut_off or other
	Message  string     `json:"message"`
	ResetsAt *time.Time `json:"resetsAt"`
}

// Envelope describes the agent CLI's wrapper around the answer.
type Envelope struct {
	Plugin       string   `json:"plugin"`
	InputTokens  *int     `json:"inputTokens"`
	OutputTokens *int     `json:"outputTokens"`
	Cost         *float64 `json:"cost"` // US dollars
}

// Candidate is one plugin's match, and what became of it.
type Candidate struct {
	Kind   string `json:"kind"` // confidence, decision, stance, citation or feedback
	Plugin string `json:"plugin"`
	Line   int    `json:"line"`
	Text   string `json:"text"` // the value as written
	Fate   Fate   `json:"fate"`
	Detail string `json:"detail"` // the value if it won, else the reason
}

// Fate is what became of a candidate.
type Fate string

// A candidate that is not dropped competes with the others.
const (
	Won     Fate = "won"     // it is, or is part of, the answer
	Lost    Fate = "lost"    // it was outranked
	Dropped Fate = "dropped" // it was screened out or out of place
)
