// Package gemini reads what Gemini CLI prints with --output-format json or stream-json, and its errors in text mode.
package gemini

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/plugins/internal/runlog"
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
	var run transcript
	for _, e := range stream.Events {
		run.add(e)
	}
	opensCut := stream.BrokenHas(`"session_id":`) && stream.BrokenHas(`"response":`, `"type":"init"`)
	switch {
	case opensCut || run.message != nil && stream.BrokenHas(`"type":"message"`):
		return stream.Answer(&sdk.Message{Error: events.CutOff()}), nil
	case run.message != nil:
		return stream.Answer(run.message), nil
	}
	return readCrash(output), nil
}

// transcript is a run, as far as its events have been read.
type transcript struct {
	message *sdk.Message // nil until an event is surely Gemini's
	text    strings.Builder
	fatal   *sdk.AgentError
}

func (t *transcript) add(e event) {
	isKnown := t.message != nil
	interrupts := e.Type == "tool_use" || e.Type == "tool_result" || e.Type == "message" && e.Role == "user"
	hasTotals := e.Stats != nil || e.Error != nil
	switch {
	case e.isWhole():
		t.message = e.message()
	case e.Type == "init" && e.SessionID != "", interrupts && isKnown:
		t.text.Reset()
		t.message = &sdk.Message{Error: events.CutOff()}
	case e.Type == "message" && e.Role == "assistant" && e.Content != "":
		t.text.WriteString(e.Content)
		t.message = &sdk.Message{Error: events.CutOff()}
	case e.isFatal() && isKnown:
		t.fatal = &sdk.AgentError{Kind: sdk.OtherError, Message: e.Message}
		t.message.Error = t.fatal
	case e.Type == "result" && e.Status != "" && (isKnown || hasTotals):
		t.message = e.message()
		t.message.Text, t.message.Error = t.text.String(), cmp.Or(t.message.Error, t.fatal, e.statusError())
	}
}

func (e *event) isFatal() bool {
	return e.Type == "error" && (e.Severity == "error" || isStop(e.Message))
}

func (e *event) statusError() *sdk.AgentError {
	if e.Status == "success" {
		return nil
	}
	return &sdk.AgentError{Kind: sdk.OtherError, Message: "the run ended with status " + e.Status}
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
	hasError := e.Error != nil && e.Error.Message != ""
	return e.Response != nil || hasError || (e.SessionID != "" && e.Stats != nil)
}

var kinds = map[string]sdk.AgentErrorKind{"FatalTurnLimitedError": sdk.TurnLimit, "FatalAuthenticationError": sdk.SignIn, "INVALID_STREAM": sdk.Incomplete}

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
		m.Error = &sdk.AgentError{Kind: cmp.Or(kinds[e.Error.Type], events.KindOf(e.Error.Code)), Message: cmp.Or(e.Error.Message, e.Error.Type)}
	}
	return m
}

// isStop knows the warnings with which the CLI stops a run early.
func isStop(warning string) bool {
	return runlog.Has(strings.ToLower(warning), "loop detected", "maximum session turns")
}
