package plugin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/wire"
	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// The wire*.go files check every reply, and make the conversions for which wire.Convert is not enough.

// blocksToWire is written out for speed: a report has a block for each line.
func blocksToWire(blocks []sdk.Block) []*pluginpb.Block {
	slab, sent := make([]pluginpb.Block, len(blocks)), make([]*pluginpb.Block, len(blocks))
	for i := range blocks {
		b := &blocks[i]
		slab[i] = pluginpb.Block{
			Kind: pluginpb.Block_Kind(b.Kind), Line: int32(b.Line), Parent: int32(b.Parent), Text: b.Text,
			Label: b.Label, Level: int32(b.Level), Lead: int32(b.Lead), Marker: b.Marker, Emoji: b.Emoji, Language: b.Language,
			Code: spansToWire(b.Code), Struck: spansToWire(b.Struck),
			Continues: b.Continues, Quoted: b.Quoted, Aside: b.Aside, FrontMatter: b.FrontMatter, Checked: b.Checked, Unchecked: b.Unchecked,
		}
		sent[i] = &slab[i]
	}
	return sent
}

func spansToWire(spans []sdk.Span) (sent []*pluginpb.Span) {
	for _, s := range spans {
		sent = append(sent, &pluginpb.Span{Start: int32(s.Start), End: int32(s.End)})
	}
	return sent
}

func infosFromWire(sent []*pluginpb.Info) ([]sdk.Info, error) {
	if len(sent) == 0 {
		return nil, errors.New("it lists no plugins")
	}
	var infos []sdk.Info
	seen := map[[2]string]bool{}
	for _, p := range sent {
		switch {
		case p.Name == "" || strings.Trim(p.Name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
			return nil, fmt.Errorf(`it lists the name %q: use lower case letters, digits, "-" and "_"`, brief(p.Name))
		case !slices.Contains(sdk.Kinds(), sdk.Kind(p.Kind)):
			return nil, fmt.Errorf("it lists %q with the kind %q: use one of %s", p.Name, brief(p.Kind), strings.Join(listRequest().Kinds, ", "))
		case seen[[2]string{p.Kind, p.Name}]:
			return nil, fmt.Errorf("it lists %s/%s twice", p.Kind, p.Name)
		}
		seen[[2]string{p.Kind, p.Name}] = true
		infos = append(infos, sdk.Info{Kind: sdk.Kind(p.Kind), Name: p.Name, Doc: brief(p.Doc)})
	}
	return infos, nil
}

func matchesFromWire(sent []*pluginpb.Match, report *sdk.Report) ([]sdk.Match, error) {
	for _, m := range sent {
		if m.Block < 0 || m.Block >= int64(len(report.Blocks)) {
			return nil, fmt.Errorf("a match is in block %d, and the report has %d blocks", m.Block, len(report.Blocks))
		}
		block := &report.Blocks[m.Block]
		splits := func(at int64) bool { return at < int64(len(block.Text)) && !utf8.RuneStart(block.Text[at]) }
		switch {
		case m.Start < 0 || m.End < m.Start || m.End > int64(len(block.Text)):
			return nil, fmt.Errorf("a match on line %d spans bytes %d to %d of a text of %d", block.Line, m.Start, m.End, len(block.Text))
		case splits(m.Start) || splits(m.End):
			return nil, fmt.Errorf("a match on line %d starts or ends inside a character: offsets count UTF-8 bytes", block.Line)
		case m.Scope < pluginpb.Match_BLOCK || m.Scope > pluginpb.Match_PARENT:
			return nil, fmt.Errorf("a match on line %d has the unknown scope %d", block.Line, m.Scope)
		}
	}
	return wire.Convert[[]sdk.Match](sent), nil
}

// areCounts also keeps a sum of counts from overflowing.
func areCounts(numbers ...int64) bool { return slices.Min(numbers) >= 0 && slices.Max(numbers) < 1<<50 }

func runFromWire(sent *pluginpb.Run) (*sdk.Run, error) {
	if !areCounts(sent.Passed, sent.Failed, sent.Skipped) {
		return nil, fmt.Errorf("it counts %d passed, %d failed and %d skipped tests", sent.Passed, sent.Failed, sent.Skipped)
	}
	if sent.DurationNanos < 0 {
		return nil, errors.New("the duration is negative")
	}
	for _, percent := range []*float64{sent.LineCoverage, sent.BranchCoverage} {
		if percent != nil && (math.IsNaN(*percent) || *percent < 0 || *percent > 100) {
			return nil, fmt.Errorf("a coverage of %g is not from 0 to 100", *percent)
		}
	}
	run := wire.Convert[*sdk.Run](sent)
	run.Coverage, run.Duration = sdk.Coverage{Lines: sent.LineCoverage, Branches: sent.BranchCoverage}, time.Duration(sent.DurationNanos)
	failures := 0
	for _, t := range sent.Tests {
		if t.Status < pluginpb.Test_FAILED || t.Status > pluginpb.Test_SKIPPED || t.Line < 0 {
			return nil, fmt.Errorf("test %q has the status %d and the line %d", brief(t.Name), t.Status, t.Line)
		}
		if t.Status == pluginpb.Test_FAILED {
			failures++
		}
	}
	for _, e := range sent.Errors {
		if e.Kind == "" {
			return nil, fmt.Errorf("the run's error %q has no kind", brief(e.Message))
		}
	}
	// Only a sound run has a pass rate that too low a count could raise.
	if failures > run.Failed && run.Finished && len(run.Errors) == 0 {
		return nil, fmt.Errorf("it names %d failed tests and counts %d", failures, run.Failed)
	}
	return run, nil
}

func messageFromWire(sent *pluginpb.Message) (*sdk.Message, error) {
	if !areCounts(sent.InputTokens, sent.OutputTokens) || sent.Cost < 0 || math.IsNaN(sent.Cost) || math.IsInf(sent.Cost, 0) {
		return nil, fmt.Errorf("it counts %d and %d tokens, at a cost of %g", sent.InputTokens, sent.OutputTokens, sent.Cost)
	}
	message := &sdk.Message{Text: sent.Text, InputTokens: int(sent.InputTokens), OutputTokens: int(sent.OutputTokens), Cost: sent.Cost}
	if sent.Error == nil {
		return message, nil
	}
	e := &sdk.AgentError{Kind: sdk.AgentErrorKind(sent.Error.Kind), Message: sent.Error.Message}
	if !slices.Contains([]sdk.AgentErrorKind{sdk.Quota, sdk.SignIn, sdk.TurnLimit, sdk.Incomplete}, e.Kind) {
		e.Kind = sdk.OtherError
	}
	if resets := sent.Error.ResetsAt; resets != "" && e.ResetsAt.UnmarshalText([]byte(resets)) != nil {
		return nil, fmt.Errorf("the reset time %q is not in RFC 3339 form", brief(resets))
	}
	message.Error = e
	return message, nil
}
