package sdk

import (
	"context"
	"time"
)

// Envelope takes an agent's answer out of the wrapper that its CLI prints.
type Envelope struct {
	Name string // lower case letters, digits, "-" and "_"
	Doc  string // one line, shown by "verdict plugin list"

	// Unwrap gets the whole output as UTF-8, and returns nil when it is not in
	// this format.
	Unwrap func(context.Context, []byte) (*Message, error)
}

// Info implements [Plugin].
func (e *Envelope) Info() Info { return Info{Kind: EnvelopeKind, Name: e.Name, Doc: e.Doc} }
func (e *Envelope) plugin()    {}

// Message is an agent's final message, and what it cost.
type Message struct {
	Text  string      // without thinking, tool output or the prompt
	Error *AgentError // when set, the host reads nothing from Text

	InputTokens, OutputTokens int     // 0 if not reported
	Cost                      float64 // US dollars; 0 if not reported
}

// AgentError says that the agent gave no answer, and why.
type AgentError struct {
	Kind     AgentErrorKind
	Message  string
	ResetsAt time.Time // when a quota is available again; zero if unknown
}

// AgentErrorKind classifies an [AgentError].
type AgentErrorKind string

// The loop waits after a Quota error and stops after a SignIn error.
const (
	Quota      AgentErrorKind = "quota"      // a rate or usage limit, or a service that is overloaded or down
	SignIn     AgentErrorKind = "sign_in"    // missing or refused credentials
	TurnLimit  AgentErrorKind = "turn_limit" // out of turns or budget
	Incomplete AgentErrorKind = "cut_off"    // the output ends before the answer does
	OtherError AgentErrorKind = "other"
)
