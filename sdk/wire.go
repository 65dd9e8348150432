package sdk

import (
	"time"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// These are the plugin's conversions for which wire.Convert is not enough.

// reportFromWire is written out for speed: a report has a block for each line.
func reportFromWire(request *pluginpb.ReadRequest) *Report {
	report := &Report{Source: request.Text, Blocks: make([]Block, len(request.Blocks))}
	for i, b := range request.Blocks {
		report.Blocks[i] = Block{
			Kind: BlockKind(b.Kind), Line: int(b.Line), Parent: int(b.Parent), Text: b.Text,
			Label: b.Label, Level: int(b.Level), Lead: int(b.Lead), Marker: b.Marker, Emoji: b.Emoji, Language: b.Language,
			Code: spansFromWire(b.Code), Struck: spansFromWire(b.Struck),
			Continues: b.Continues, Quoted: b.Quoted, Aside: b.Aside, FrontMatter: b.FrontMatter, Checked: b.Checked, Unchecked: b.Unchecked,
		}
	}
	return report
}

func spansFromWire(sent []*pluginpb.Span) (spans []Span) {
	for _, s := range sent {
		spans = append(spans, Span{Start: int(s.GetStart()), End: int(s.GetEnd())})
	}
	return spans
}

func runToWire(run *Run) *pluginpb.Run {
	sent := wire.Convert[*pluginpb.Run](run)
	if run != nil {
		sent.LineCoverage, sent.BranchCoverage, sent.DurationNanos = run.Coverage.Lines, run.Coverage.Branches, int64(run.Duration)
	}
	return sent
}

func messageToWire(m *Message) *pluginpb.Message {
	if m == nil {
		return nil
	}
	sent := &pluginpb.Message{Text: wire.Text(m.Text), InputTokens: int64(m.InputTokens), OutputTokens: int64(m.OutputTokens), Cost: m.Cost}
	if e := m.Error; e != nil {
		sent.Error = &pluginpb.AgentError{Kind: wire.Text(string(e.Kind)), Message: wire.Text(e.Message)}
		if !e.ResetsAt.IsZero() {
			sent.Error.ResetsAt = e.ResetsAt.Format(time.RFC3339Nano)
		}
	}
	return sent
}
