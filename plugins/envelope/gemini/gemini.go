// Package gemini reads what Gemini CLI prints with --output-format json or stream-json, and its errors in text mode.
package gemini

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the response, or in a stream the assistant's text after the last tool call.
var Plugin = &sdk.Envelope{
	Name:   "gemini",
	Doc:    "Gemini CLI's --output-format json and stream-json",
	Unwrap: unwrap,
}

type event struct {
	SessionID string `json:"session_id"`
	Response  *string
	Warnings  []string
	Error     *struct {
		Type, Message string
		Code          int
	}
	Stats *struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts int }
		}
	}

	// A stream's events.
	Type, Role, Content, Status, Severity, Message string

	// An agent's own JSON can have a "response" too.
	Decision, Verdict, Confidence json.RawMessage
}

func unwrap(_ context.Context, output []byte) (*sdk.Message, error) {
	stream := events.Scan[event](output, `"session_id"`, `"response"`, `"error"`, `"assistant"`, `"stats"`)
	var m *sdk.Message
	var text strings.Builder
	var fatal *sdk.AgentError
	for _, e := range stream.Events {
		switch {
		case e.isWhole():
			m = e.message()
		case e.Type == "init" && e.SessionID != "", (e.Type == "tool_use" || e.Type == "tool_result") && m != nil, e.Type == "message" && e.Role == "user" && m != nil:
			text.Reset()
			m = &sdk.Message{Error: events.CutOff()}
		case e.Type == "message" && e.Role == "assistant" && e.Content != "":
			text.WriteString(e.Content)
			m = &sdk.Message{Error: events.CutOff()}
		case e.Type == "error" && m != nil && (e.Severity == "error" || isStop(e.Message)):
			fatal = &sdk.AgentError{Kind: sdk.OtherError, Message: e.Message}
			m.Error = fatal
		case e.Type == "result" && e.Status != "" && (m != nil || e.Stats != nil || e.Error != nil):
			m = e.message()
			if m.Text, m.Error = text.String(), cmp.Or(m.Error, fatal); m.Error == nil && e.Status != "success" {
				m.Error = &sdk.AgentError{Kind: sdk.OtherError, Message: "the run ended with status " + e.Status}
			}
		}
	}
	if stream.BrokenHas(`"session_id":`) && (stream.BrokenHas(`"response":`) || stream.BrokenHas(`"type":"init"`)) || stream.BrokenHas(`"type":"message"`) && m != nil {
		m = &sdk.Message{Error: events.CutOff()}
	}
	if m == nil {
		return readCrash(output), nil
	}
	return stream.Answer(m), nil
}

// readCrash knows the line that ends a failed run in text mode, after a stack trace.
func readCrash(output []byte) *sdk.Message {
	output = bytes.TrimSpace(output)
	cause, found := bytes.CutPrefix(output[bytes.LastIndexByte(output, '\n')+1:], []byte("An unexpected critical error occurred:"))
	if !found {
		return nil
	}
	return &sdk.Message{Error: &sdk.AgentError{Kind: sdk.OtherError, Message: cmp.Or(string(bytes.TrimSpace(cause)), "the CLI crashed")}}
}

// isWhole knows the one object of --output-format json, in which every key is optional.
func (e *event) isWhole() bool {
	if e.Type != "" || e.Decision != nil || e.Verdict != nil || e.Confidence != nil {
		return false
	}
	return e.Response != nil || (e.Error != nil && e.Error.Message != "") || (e.SessionID != "" && e.Stats != nil)
}

func (e *event) message() *sdk.Message {
	m := &sdk.Message{}
	if e.Response != nil {
		m.Text = *e.Response
	}
	if e.Stats != nil {
		m.InputTokens, m.OutputTokens = e.Stats.Input, e.Stats.Output
		for _, model := range e.Stats.Models {
			m.InputTokens += model.Tokens.Prompt
			m.OutputTokens += model.Tokens.Candidates + model.Tokens.Thoughts
		}
	}
	for _, warning := range e.Warnings {
		if isStop(warning) {
			m.Error = &sdk.AgentError{Kind: sdk.OtherError, Message: warning}
		}
	}
	if e.Error != nil {
		m.Error = &sdk.AgentError{Kind: events.KindOf(e.Error.Code), Message: cmp.Or(e.Error.Message, e.Error.Type)}
		switch e.Error.Type {
		case "FatalTurnLimitedError":
			m.Error.Kind = sdk.TurnLimit
		case "FatalAuthenticationError":
			m.Error.Kind = sdk.SignIn
		case "INVALID_STREAM":
			m.Error.Kind = sdk.Incomplete
		}
	}
	return m
}

// isStop knows the warnings with which the CLI stops a run early.
func isStop(warning string) bool {
	warning = strings.ToLower(warning)
	return strings.Contains(warning, "loop detected") || strings.Contains(warning, "maximum session turns")
}
