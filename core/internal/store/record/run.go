package record

import (
	"math"
	"time"

	"github.com/verdict/verdict/core/result"
)

// Run is the state of a run. It is stored anew at each step that a resumed run
// must not repeat, and the last record holds.
type Run struct {
	Task           string   `json:"task"`
	TaskKind       string   `json:"kind,omitempty"` // as it was stated
	Deliverables   []string `json:"deliverables,omitempty"`
	Terms          Terms    `json:"terms,omitzero"` // as they were stated
	Command        []string `json:"command,omitempty"`
	Mode           string   `json:"mode,omitempty"`
	MaxIterations  int      `json:"maxIterations,omitempty"`
	AllowTestEdits bool     `json:"allowTestEdits,omitempty"`

	// The thresholds in force.
	PassRate  float64 `json:"passRate"`
	Consensus float64 `json:"consensus"`

	Baseline string `json:"baseline,omitempty"` // its ID; empty until it has been taken
	Heard    int    `json:"heard,omitempty"`    // how many agent results are older than the run

	// Judged is the time stamp of the run's last judgement. It tells that one from
	// any that an agent got by calling verdict judge.
	Judged time.Time `json:"judged,omitzero"`
}

// Kind implements Value.
func (Run) Kind() string { return "run" }

// Call is one call to an agent's command, whatever came of it.
type Call struct {
	Baseline string           `json:"baseline,omitempty"`
	Envelope *result.Envelope `json:"envelope,omitempty"`
}

// Kind implements Value.
func (Call) Kind() string { return "call" }

// AddTo counts the call in a total.
func (c Call) AddTo(total *result.Usage) {
	total.Calls++
	if e := c.Envelope; e != nil {
		total.Cost, total.InputTokens, total.OutputTokens = sum(total.Cost, e.Cost), sum(total.InputTokens, e.InputTokens), sum(total.OutputTokens, e.OutputTokens)
	}
	if total.Cost != nil { // so that ten times 0.1 reaches a limit of 1
		total.Cost = new(math.Round(*total.Cost*1e9) / 1e9)
	}
}

func sum[T int | float64](a, b *T) *T {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}

// Report is the answer of an implementer that has finished its part of a round.
type Report struct {
	Baseline string          `json:"baseline"`
	Reading  *result.Reading `json:"reading"`
	Text     string          `json:"text"` // Reading.Text, which its JSON leaves out
	SHA256   string          `json:"sha256,omitempty"`
}

// Kind implements Value.
func (Report) Kind() string { return "report" }

// Decision is what execute-decision answered.
type Decision struct {
	Answer result.ExecutedDecision `json:"answer"`
	Failed bool                    `json:"failed,omitempty"` // the owner gave no decision
	Debt   []result.Finding        `json:"debt,omitempty"`
}

// Kind implements Value.
func (Decision) Kind() string { return "decision" }
