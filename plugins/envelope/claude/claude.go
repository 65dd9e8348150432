// Package claude reads what "claude -p" prints with --output-format json or stream-json.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the last result. Thinking, tool output and subagents' messages are never the answer.
var Plugin = &sdk.Envelope{
	Name:   "claude",
	Doc:    "Claude Code's --output-format json and stream-json",
	Unwrap: unwrap,
}

type event struct {
	Type, Subtype string
	SessionID     string `json:"session_id"`

	// A result.
	Result     *string
	Structured json.RawMessage `json:"structured_output"`
	IsError    *bool           `json:"is_error"`
	Status     int             `json:"api_error_status"`
	StopReason string          `json:"stop_reason"`
	Terminal   string          `json:"terminal_reason"`
	Turns      int             `json:"num_turns"`
	Errors     []string
	Cost       float64 `json:"total_cost_usd"`
	Usage      struct {
		Input      int `json:"input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		Output     int `json:"output_tokens"`
	}
	ModelUsage map[string]struct{ InputTokens, CacheReadInputTokens, CacheCreationInputTokens, OutputTokens, MaxOutputTokens int }

	// An assistant's message.
	Parent  string `json:"parent_tool_use_id"`
	Error   string
	Message struct {
		ID      string
		Content content
	}

	RateLimit struct {
		Status   string
		ResetsAt float64
	} `json:"rate_limit_info"`
}

// content is a message's parts. A user's message may be a plain string.
type content []struct{ Type, Text string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte(`[{"type":"text","text":`), data, []byte(`}]`))
	}
	// As for every field, another type than expected leaves it empty.
	_ = json.Unmarshal(data, (*[]struct{ Type, Text string })(c))
	return nil
}

// asksToResume knows the message by which the CLI has the model go on with an answer that hit the token limit.
func (e *event) asksToResume() bool {
	parts := e.Message.Content
	return e.Type == "user" && e.Parent == "" && len(parts) > 0 && strings.HasPrefix(parts[0].Text, "Output token limit hit")
}

// kinds classifies the errors of an assistant's message.
var kinds = map[string]sdk.AgentErrorKind{
	"rate_limit": sdk.Quota, "overloaded": sdk.Quota, "billing_error": sdk.Quota, "authentication_failed": sdk.SignIn, "max_output_tokens": sdk.Incomplete,
}

// earlyStops holds the reasons for which the model stops before its answer is whole.
var earlyStops = map[string]sdk.AgentError{
	"model_context_window_exceeded": {Kind: sdk.Incomplete, Message: "the answer filled the context window"},
	"max_tokens":                    {Kind: sdk.Incomplete, Message: "the answer reached the output token limit"},
	"refusal":                       {Kind: sdk.OtherError, Message: "the model refused to answer"},
}

// session is what the events so far have shown.
type session struct {
	known  bool
	result *event
	text   []string // the main agent's latest message, unless a tool call followed
	id     string
	pieces []string // the earlier parts of an answer that was resumed; the result has only the last
	fault  *sdk.AgentError
}

func unwrap(_ context.Context, output []byte) (*sdk.Message, error) {
	stream := events.Scan[event](output, `"type"`)
	var s session
	for i := range stream.Events {
		s.add(&stream.Events[i])
	}
	cut := stream.BrokenHas(`"type":"result"`, `"type":"assistant"`, `"subtype":"init"`)
	switch {
	case !s.known && !cut:
		return nil, nil
	case s.result == nil || cut:
		return stream.Answer(&sdk.Message{Error: cmp.Or(s.fault, events.CutOff())}), nil
	}
	return stream.Answer(s.message()), nil
}

func (s *session) add(e *event) {
	switch {
	case e.Type == "result" && (e.Subtype != "" || e.IsError != nil || e.Result != nil):
		s.known, s.result = true, e
	case e.Type == "system" && e.Subtype == "init":
		s.known, s.result = true, nil
	case e.asksToResume():
		s.pieces, s.text = append(s.pieces, strings.Join(s.text, "\n")), nil
	case e.Type == "rate_limit_event" && e.RateLimit.Status == "rejected":
		s.known, s.fault = true, &sdk.AgentError{Kind: sdk.Quota, Message: "the usage limit is reached"}
		if at := int64(e.RateLimit.ResetsAt); at > 0 && at < 1e10 {
			s.fault.ResetsAt = time.Unix(at, 0).UTC()
		}
	case e.Type == "assistant" && e.Parent == "" && (e.SessionID != "" || e.Message.Content != nil):
		s.known, s.result = true, nil // a new turn needs a result of its own
		s.addMessage(e)
	}
}

func (s *session) addMessage(e *event) {
	if e.Message.ID != s.id || s.id == "" {
		s.id, s.text = e.Message.ID, nil
	}
	for _, part := range e.Message.Content {
		switch part.Type {
		case "text":
			s.text = append(s.text, part.Text)
		case "tool_use":
			s.text = nil
		}
	}
	if e.Error == "" {
		s.fault = nil // the agent went on
		return
	}
	fault := &sdk.AgentError{Kind: cmp.Or(kinds[e.Error], sdk.OtherError), Message: cmp.Or(strings.Join(s.text, "\n"), e.Error)}
	if s.fault != nil {
		fault.ResetsAt = s.fault.ResetsAt
	}
	s.fault, s.text = fault, nil
}

func (s *session) message() *sdk.Message {
	r := s.result
	m := &sdk.Message{Cost: r.Cost}
	for _, u := range r.ModelUsage {
		m.InputTokens += u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens
		m.OutputTokens += u.OutputTokens
	}
	if m.InputTokens+m.OutputTokens == 0 {
		m.InputTokens, m.OutputTokens = r.Usage.Input+r.Usage.CacheRead+r.Usage.CacheWrite, r.Usage.Output
	}
	if r.Result != nil {
		m.Text = *r.Result
	}
	// An API error arrives as a "success" with is_error set.
	switch isError := r.IsError != nil && *r.IsError; {
	case isError || cmp.Or(r.Subtype, "success") != "success" || r.Status >= 400:
		m.Error = s.failure(m.Text)
	case r.Terminal == "max_turns":
		m.Error = &sdk.AgentError{Kind: sdk.TurnLimit, Message: "the run reached its turn limit"}
	case r.Terminal != "" && r.Terminal != "completed":
		m.Error = &sdk.AgentError{Kind: sdk.Incomplete, Message: "the run ended early: " + r.Terminal}
	case earlyStops[r.StopReason].Message != "":
		m.Error = new(earlyStops[r.StopReason])
	case len(r.Structured) > 0 && r.Structured[0] == '{':
		m.Text = string(r.Structured)
	case strings.TrimSpace(m.Text) == "":
		m.Text, m.Error = joinPieces(append(s.pieces, strings.Join(s.text, "\n"))), s.fault
	case len(s.text)+len(s.pieces) == 0 && r.isLastPiece(m.Text):
		m.Error = &sdk.AgentError{Kind: sdk.Incomplete, Message: "the answer was split at the token limit, and its start is lost: use --output-format stream-json --verbose"}
	default:
		m.Text = joinPieces(append(s.pieces, m.Text))
	}
	return m
}

// isLastPiece reports whether a result shows by itself that the answer was resumed: it
// starts in mid-sentence, or it counts enough tokens for each earlier turn to have hit the limit.
func (e *event) isLastPiece(text string) bool {
	if e.Turns < 2 {
		return false
	}
	for _, u := range e.ModelUsage {
		if u.MaxOutputTokens > 0 && u.OutputTokens/(e.Turns-1) >= u.MaxOutputTokens {
			return true
		}
	}
	word, afterSpace := strings.CutPrefix(strings.TrimLeft(text, ".,;:)"), " ")
	first, _ := utf8.DecodeRuneInString(word)
	return afterSpace && unicode.IsLower(first) && !strings.HasPrefix(text, "...")
}

// joinPieces starts a new line for each piece, unless it plainly goes on in mid-sentence.
func joinPieces(pieces []string) string {
	var whole strings.Builder
	for _, piece := range pieces {
		first, _ := utf8.DecodeRuneInString(piece)
		goesOn := unicode.IsLower(first) || strings.ContainsRune(" \n.,;:)", first)
		if whole.Len() > 0 && !goesOn {
			whole.WriteByte('\n')
		}
		whole.WriteString(piece)
	}
	return whole.String()
}

func (s *session) failure(text string) *sdk.AgentError {
	r := s.result
	fault := &sdk.AgentError{Kind: events.KindOf(r.Status), Message: cmp.Or(strings.Join(r.Errors, "; "), text, r.Subtype)}
	switch {
	case r.Subtype == "error_max_turns" || r.Subtype == "error_max_budget_usd":
		fault.Kind = sdk.TurnLimit
	case s.fault != nil:
		if fault.ResetsAt = s.fault.ResetsAt; fault.Kind == sdk.OtherError {
			fault.Kind = s.fault.Kind
		}
	}
	return fault
}
