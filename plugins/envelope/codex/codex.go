// Package codex reads what "codex exec" prints: its events with --json, and else its transcript.
package codex

import (
	"cmp"
	"context"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the last agent message of the last turn, if that turn completed.
var Plugin = &sdk.Envelope{
	Name:   "codex",
	Doc:    "Codex's exec, with or without --json",
	Unwrap: unwrap,
}

type event struct {
	Type, Message string
	Item          struct{ Type, Text string }
	Error         struct{ Message string }
	Usage         struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func unwrap(_ context.Context, output []byte) (*sdk.Message, error) {
	stream := events.Scan[event](output, `"thread.`, `"turn.`, `"item.`)
	m := &sdk.Message{Error: events.CutOff()}
	known := false
	for _, e := range stream.Events {
		switch e.Type {
		case "thread.started", "turn.started":
			m.Text, m.Error = "", events.CutOff()
		case "item.started", "item.updated", "item.completed":
			if m.Error = events.CutOff(); e.Type == "item.completed" && e.Item.Type == "agent_message" {
				m.Text = e.Item.Text
			}
		case "turn.completed":
			m.Error = nil
			m.InputTokens += e.Usage.Input
			m.OutputTokens += e.Usage.Output
		case "turn.failed":
			m.Error = &sdk.AgentError{Kind: sdk.OtherError, Message: cmp.Or(e.Error.Message, "the turn failed")}
		case "error":
			// Retries that recover send this too, so it counts only while nothing follows.
			if m.Error != nil && e.Message != "" {
				m.Error = &sdk.AgentError{Kind: sdk.OtherError, Message: e.Message}
			}
			continue
		default:
			continue
		}
		known = true
	}
	if stream.BrokenHas(`"type":"thread.`, `"type":"turn.`, `"type":"item.`) {
		known, m.Error = true, cmp.Or(m.Error, events.CutOff())
	}
	if !known {
		return readTranscript(string(output)), nil
	}
	return stream.Answer(m), nil
}
