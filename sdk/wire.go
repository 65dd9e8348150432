package sdk

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/sdk/pluginpb"
)

// The wire*.go files have the plugin's half of the conversions; the host has the other.

func reportFromWire(request *pluginpb.ReadRequest) *Report {
	report := &Report{Source: request.Text, Blocks: make([]Block, len(request.Blocks))}
	for i, b := range request.Blocks {
		report.Blocks[i] = Block{
			Kind: BlockKind(b.Kind), Line: int(b.Line), Parent: int(b.Parent), Text: b.Text,
			Label: b.Label, Level: int(b.Level), Lead: int(b.Lead), Marker: b.Marker, Emoji: b.Emoji, Language: b.Language,
			Code: each(b.Code, spanFromWire), Struck: each(b.Struck, spanFromWire),
			Continues: b.Continues, Quoted: b.Quoted, Aside: b.Aside, FrontMatter: b.FrontMatter, Checked: b.Checked, Unchecked: b.Unchecked,
		}
	}
	return report
}

func spanFromWire(s *pluginpb.Span) Span { return Span{Start: int(s.GetStart()), End: int(s.GetEnd())} }

func spanToWire(s Span) *pluginpb.Span {
	return &pluginpb.Span{Start: int32(s.Start), End: int32(s.End)}
}

// each converts a list. An empty one gives nil.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(list))
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

func matchesToWire(matches []Match) []*pluginpb.Match {
	wire := make([]*pluginpb.Match, len(matches))
	for i, m := range matches {
		wire[i] = &pluginpb.Match{
			Block: int64(m.Block), Start: int64(m.Start), End: int64(m.End),
			Label: valid(m.Label), Value: valid(m.Value), Scope: pluginpb.Match_Scope(m.Scope), Text: valid(m.Text),
		}
	}
	return wire
}

func runToWire(run *Run) *pluginpb.Run {
	if run == nil {
		return nil
	}
	wire := &pluginpb.Run{
		Finished: run.Finished, Passed: int64(run.Passed), Failed: int64(run.Failed), Skipped: int64(run.Skipped), Uncounted: run.Uncounted,
		LineCoverage: run.Coverage.Lines, BranchCoverage: run.Coverage.Branches, DurationNanos: int64(run.Duration),
		Tests: make([]*pluginpb.Test, len(run.Tests)),
	}
	for i, t := range run.Tests {
		wire.Tests[i] = &pluginpb.Test{
			Suite: valid(t.Suite), Name: valid(t.Name), Status: pluginpb.Test_Status(t.Status),
			File: valid(t.File), Line: int64(t.Line), Message: valid(t.Message),
		}
	}
	for _, e := range run.Errors {
		wire.Errors = append(wire.Errors, &pluginpb.RunError{Kind: valid(string(e.Kind)), Message: valid(e.Message)})
	}
	return wire
}

func messageToWire(m *Message) *pluginpb.Message {
	if m == nil {
		return nil
	}
	wire := &pluginpb.Message{Text: valid(m.Text), InputTokens: int64(m.InputTokens), OutputTokens: int64(m.OutputTokens), Cost: m.Cost}
	if e := m.Error; e != nil {
		wire.Error = &pluginpb.AgentError{Kind: valid(string(e.Kind)), Message: valid(e.Message)}
		if !e.ResetsAt.IsZero() {
			wire.Error.ResetsAt = e.ResetsAt.Format(time.RFC3339Nano)
		}
	}
	return wire
}

// valid mends text that was cut inside a character, which protobuf would refuse.
func valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
