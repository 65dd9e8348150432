package plugin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/sdk"
	"github.com/verdict/verdict/sdk/pluginpb"
)

// The wire*.go files have the host's half of the conversions, and check every reply.

func blocksToWire(blocks []sdk.Block) []*pluginpb.Block {
	slab, wire := make([]pluginpb.Block, len(blocks)), make([]*pluginpb.Block, len(blocks))
	for i := range blocks {
		b := &blocks[i]
		slab[i] = pluginpb.Block{
			Kind: pluginpb.Block_Kind(b.Kind), Line: int32(b.Line), Parent: int32(b.Parent), Text: b.Text,
			Label: b.Label, Level: int32(b.Level), Lead: int32(b.Lead), Marker: b.Marker, Emoji: b.Emoji, Language: b.Language,
			Code: each(b.Code, spanToWire), Struck: each(b.Struck, spanToWire),
			Continues: b.Continues, Quoted: b.Quoted, Aside: b.Aside, FrontMatter: b.FrontMatter, Checked: b.Checked, Unchecked: b.Unchecked,
		}
		wire[i] = &slab[i]
	}
	return wire
}

func spanToWire(s sdk.Span) *pluginpb.Span {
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

// valid mends a path or a name that is not UTF-8, which protobuf would refuse.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func infosFromWire(wire []*pluginpb.Info) ([]sdk.Info, error) {
	if len(wire) == 0 {
		return nil, errors.New("it lists no plugins")
	}
	var infos []sdk.Info
	seen := map[[2]string]bool{}
	for _, p := range wire {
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

func matchesFromWire(wire []*pluginpb.Match, report *sdk.Report) ([]sdk.Match, error) {
	matches := slices.Grow([]sdk.Match(nil), len(wire))
	for _, m := range wire {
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
		matches = append(matches, sdk.Match{
			Block: int(m.Block), Start: int(m.Start), End: int(m.End), Label: m.Label, Value: m.Value, Scope: sdk.Scope(m.Scope), Text: m.Text,
		})
	}
	return matches, nil
}

// areCounts also keeps a sum of counts from overflowing.
func areCounts(numbers ...int64) bool { return slices.Min(numbers) >= 0 && slices.Max(numbers) < 1<<50 }

func runFromWire(wire *pluginpb.Run) (*sdk.Run, error) {
	if !areCounts(wire.Passed, wire.Failed, wire.Skipped) {
		return nil, fmt.Errorf("it counts %d passed, %d failed and %d skipped tests", wire.Passed, wire.Failed, wire.Skipped)
	}
	if wire.DurationNanos < 0 {
		return nil, errors.New("the duration is negative")
	}
	for _, percent := range []*float64{wire.LineCoverage, wire.BranchCoverage} {
		if percent != nil && (math.IsNaN(*percent) || *percent < 0 || *percent > 100) {
			return nil, fmt.Errorf("a coverage of %g is not from 0 to 100", *percent)
		}
	}
	run := &sdk.Run{
		Finished: wire.Finished, Passed: int(wire.Passed), Failed: int(wire.Failed), Skipped: int(wire.Skipped), Uncounted: wire.Uncounted,
		Coverage: sdk.Coverage{Lines: wire.LineCoverage, Branches: wire.BranchCoverage}, Duration: time.Duration(wire.DurationNanos),
		Tests: slices.Grow([]sdk.Test(nil), len(wire.Tests)),
	}
	failures := 0
	for _, t := range wire.Tests {
		if t.Status < pluginpb.Test_FAILED || t.Status > pluginpb.Test_SKIPPED || t.Line < 0 {
			return nil, fmt.Errorf("test %q has the status %d and the line %d", brief(t.Name), t.Status, t.Line)
		}
		if t.Status == pluginpb.Test_FAILED {
			failures++
		}
		run.Tests = append(run.Tests, sdk.Test{Suite: t.Suite, Name: t.Name, Status: sdk.Status(t.Status), File: t.File, Line: int(t.Line), Message: t.Message})
	}
	for _, e := range wire.Errors {
		if e.Kind == "" {
			return nil, fmt.Errorf("the run's error %q has no kind", brief(e.Message))
		}
		run.Errors = append(run.Errors, sdk.RunError{Kind: sdk.RunErrorKind(e.Kind), Message: e.Message})
	}
	// Only a sound run has a pass rate that too low a count could raise.
	if failures > run.Failed && run.Finished && len(run.Errors) == 0 {
		return nil, fmt.Errorf("it names %d failed tests and counts %d", failures, run.Failed)
	}
	return run, nil
}

func messageFromWire(wire *pluginpb.Message) (*sdk.Message, error) {
	if !areCounts(wire.InputTokens, wire.OutputTokens) || wire.Cost < 0 || math.IsNaN(wire.Cost) || math.IsInf(wire.Cost, 0) {
		return nil, fmt.Errorf("it counts %d and %d tokens, at a cost of %g", wire.InputTokens, wire.OutputTokens, wire.Cost)
	}
	message := &sdk.Message{Text: wire.Text, InputTokens: int(wire.InputTokens), OutputTokens: int(wire.OutputTokens), Cost: wire.Cost}
	if wire.Error == nil {
		return message, nil
	}
	e := &sdk.AgentError{Kind: sdk.AgentErrorKind(wire.Error.Kind), Message: wire.Error.Message}
	if !slices.Contains([]sdk.AgentErrorKind{sdk.Quota, sdk.SignIn, sdk.TurnLimit, sdk.Incomplete}, e.Kind) {
		e.Kind = sdk.OtherError
	}
	if resets := wire.Error.ResetsAt; resets != "" && e.ResetsAt.UnmarshalText([]byte(resets)) != nil {
		return nil, fmt.Errorf("the reset time %q is not in RFC 3339 form", brief(resets))
	}
	message.Error = e
	return message, nil
}
