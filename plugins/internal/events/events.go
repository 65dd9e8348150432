// Package events finds the JSON that an agent's CLI prints, among stray lines.
package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Stream is the JSON in an agent CLI's output.
type Stream[Event any] struct {
	Events []Event // each object that opens a line, and the objects of each such array
	Broken []byte  // the last JSON, if it is malformed or cut off

	headings, answers bool // what the stray lines hold
}

// Scan reads output that holds one of the marks. JSON that is fenced, quoted
// or indented is not the CLI's own. A field of another type than Event expects
// is left empty, since CLIs change.
func Scan[Event any](output []byte, marks ...string) *Stream[Event] {
	s := &Stream[Event]{}
	if !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(output, []byte(mark)) }) {
		return s
	}
	var fence []byte
	for rest := bytes.TrimLeft(output, " \t\n"); len(rest) > 0; {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		switch text := bytes.TrimSpace(line); {
		case len(text) == 0:
		case fence != nil:
			if bytes.HasPrefix(text, fence) && len(bytes.Trim(text, "`~")) == 0 {
				fence = nil
			}
		case bytes.HasPrefix(text, []byte("```")), bytes.HasPrefix(text, []byte("~~~")):
			fence = text[:len(text)-len(bytes.TrimLeft(text, "`~"))]
		case line[0] == '{' || (line[0] == '[' && bytes.HasPrefix(bytes.TrimLeft(rest[1:min(len(rest), 64)], " \t\n"), []byte("{"))):
			after = s.decode(rest)
		default:
			s.stray(text)
		}
		rest = after
	}
	return s
}

// decode reads the values that data starts with, and returns what follows the
// line on which they end.
func (s *Stream[Event]) decode(data []byte) []byte {
	for {
		var one Event
		var many []Event
		var into any = &one
		if data[0] == '[' {
			into = &many
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		err := decoder.Decode(into)
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
			end := len(data)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				end = min(max(int(syntax.Offset)-1, 1), end)
			}
			if s.Broken = data[:end]; data[end-1] == '\n' {
				return data[end:]
			}
			_, rest, _ := bytes.Cut(data[end:], []byte("\n"))
			return rest
		}
		if data[0] == '{' {
			many = append(many, one)
		}
		s.Events, s.Broken = append(s.Events, many...), nil
		if data = bytes.TrimLeft(data[decoder.InputOffset():], " \t"); len(data) == 0 || data[0] != '{' {
			_, rest, _ := bytes.Cut(data, []byte("\n"))
			return rest
		}
	}
}

func (s *Stream[Event]) stray(line []byte) {
	s.headings = s.headings || bytes.HasPrefix(line, []byte("## "))
	if label, _, ok := bytes.Cut(line[:min(len(line), 40)], []byte(":")); ok {
		s.answers = s.answers || phrase.Names(string(bytes.Trim(label, "*# ")), "decision", "verdict", "confidence")
	}
}

// BrokenHas reports whether the broken JSON has any of some top-level marks, such as
// `"type":"result"`, however it is spaced.
func (s *Stream[Event]) BrokenHas(marks ...string) bool {
	return runlog.Has(strings.ReplaceAll(string(s.Broken), `": `, `":`), marks...)
}

// Answer returns the message, or nil if the lines around the JSON are a report
// that only shows it. An empty message becomes an error.
func (s *Stream[Event]) Answer(m *sdk.Message) *sdk.Message {
	if m.Error == nil && len(bytes.TrimSpace([]byte(m.Text))) == 0 {
		m.Error = &sdk.AgentError{Kind: sdk.Incomplete, Message: "the agent's final message is empty"}
	}
	if s.headings || (s.answers && m.Error == nil) {
		return nil
	}
	if m.Error != nil {
		m.Text = ""
	}
	return m
}

// CutOff is the error for output that ends before its closing event.
func CutOff() *sdk.AgentError {
	return &sdk.AgentError{Kind: sdk.Incomplete, Message: "the output ends before the agent's answer does"}
}

// KindOf classifies an HTTP status. The host classifies what is left as
// OtherError by its message.
func KindOf(status int) sdk.AgentErrorKind {
	switch status {
	case 402, 429, 500, 502, 503, 504, 529:
		return sdk.Quota
	case 401, 403:
		return sdk.SignIn
	}
	return sdk.OtherError
}
