// Package copilot reads what GitHub Copilot CLI prints with --output-format json.
package copilot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/events"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the main agent's last message, if the run ended well.
var Plugin = &sdk.Envelope{
	Name:   "copilot",
	Doc:    "GitHub Copilot CLI's --output-format json",
	Unwrap: unwrap,
}

type event struct {
	Type     string
	AgentID  string // a subagent's
	ExitCode *int
	Data     *struct {
		Content, DeltaContent, Message string
		ToolRequests                   []struct{}
		StatusCode                     int
	}
}

func (e *event) isOfAgent() bool {
	group, _, _ := strings.Cut(e.Type, ".")
	return e.Data != nil && e.AgentID == "" && slices.Contains([]string{"assistant", "session", "user"}, group)
}

func unwrap(_ context.Context, output []byte) (*sdk.Message, error) {
	stream := events.Scan[event](output, `"assistant.`, `"session.`, `"user.message"`)
	var run transcript
	known := false
	for _, e := range stream.Events {
		switch {
		case e.isOfAgent():
			known = true
			run.add(e)
		case e.Type == "result" && e.ExitCode != nil:
			run.exitCode = e.ExitCode
		}
	}
	if !known && !stream.BrokenHas(`"type":"session.`, `"type":"assistant.`) {
		return nil, nil
	}
	return stream.Answer(&sdk.Message{Text: run.answer, Error: run.fault()}), nil
}

// transcript is a run, as far as its events have been read.
type transcript struct {
	answer string
	// An answer that hits the token limit goes on in the next turn. Its earlier pieces are only streamed.
	pieces, streamed strings.Builder
	failure          *sdk.AgentError
	exitCode         *int
}

func (t *transcript) add(e event) {
	switch e.Type {
	case "user.message":
		*t = transcript{}
	case "assistant.message_start":
		t.streamed.Reset()
	case "assistant.message_delta":
		t.streamed.WriteString(e.Data.DeltaContent)
	case "assistant.turn_end":
		t.pieces.WriteString(t.streamed.String())
		t.streamed.Reset()
	case "assistant.message":
		answer := t.pieces.String() + e.Data.Content
		if len(e.Data.ToolRequests) > 0 {
			answer = ""
		}
		*t = transcript{answer: answer}
	case "session.error":
		t.failure = &sdk.AgentError{Kind: events.KindOf(e.Data.StatusCode), Message: cmp.Or(e.Data.Message, "the run failed")}
	}
}

func (t *transcript) fault() *sdk.AgentError {
	switch {
	case t.failure != nil:
		return t.failure
	case t.exitCode == nil || t.pieces.Len() > 0:
		return events.CutOff()
	case *t.exitCode != 0:
		return &sdk.AgentError{Kind: sdk.OtherError, Message: fmt.Sprintf("the run ended with status %d", *t.exitCode)}
	}
	return nil
}
