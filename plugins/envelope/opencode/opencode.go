// Package opencode reads what "opencode run" prints with --format json.
package opencode

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the text of the last step, if the model ended that of its own accord.
var Plugin = &sdk.Envelope{
	Name:   "opencode",
	Doc:    "OpenCode's run --format json",
	Unwrap: unwrap,
}

type event struct {
	Type, SessionID string
	Part            struct {
		Text, Reason string
		Cost         float64
		Tokens       struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
	}
	Error struct {
		Name string
		Data struct {
			Message    string
			StatusCode int
		}
	}
}

func unwrap(_ context.Context, output []byte) (*sdk.Message, error) {
	stream := events.Scan[event](output, `"sessionID"`)
	m := &sdk.Message{Error: events.CutOff()}
	var texts []string
	known := false
	for _, e := range stream.Events {
		switch {
		case e.SessionID == "":
			continue
		case e.Type == "step_start":
			texts, m.Error = nil, events.CutOff()
		case e.Type == "text":
			texts = append(texts, e.Part.Text)
		case e.Type == "step_finish":
			used := e.Part.Tokens
			m.InputTokens += used.Input + used.Cache.Read + used.Cache.Write
			m.OutputTokens += used.Output + used.Reasoning
			m.Cost += e.Part.Cost
			m.Error = faultOfStep(e.Part.Reason)
		case e.Type == "error":
			kind := cmp.Or(kinds[e.Error.Name], events.KindOf(e.Error.Data.StatusCode))
			m.Error = &sdk.AgentError{Kind: kind, Message: cmp.Or(e.Error.Data.Message, e.Error.Name, "the run failed")}
		default:
			continue
		}
		known = true
	}
	if stream.BrokenHas(`"sessionID":"ses_`) {
		known, m.Error = true, cmp.Or(m.Error, events.CutOff())
	}
	if !known {
		return nil, nil
	}
	m.Text = strings.Join(texts, "\n\n")
	return stream.Answer(m), nil
}

func faultOfStep(reason string) *sdk.AgentError {
	switch reason {
	case "stop":
		return nil
	case "length":
		return &sdk.AgentError{Kind: sdk.Incomplete, Message: "the answer hit the token limit"}
	case "tool-calls": // as when the run ends because a tool was refused
		return events.CutOff()
	}
	return &sdk.AgentError{Kind: sdk.OtherError, Message: "the last step ended with the reason " + cmp.Or(reason, "unknown")}
}

var kinds = map[string]sdk.AgentErrorKind{"ProviderAuthError": sdk.SignIn, "MessageAbortedError": sdk.Incomplete, "MessageOutputLengthError": sdk.Incomplete}
