// Package inline reads severities on a line: tags, totals and plain statements.
package inline

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads lines and list items.
var Plugin = &sdk.Pattern{
	Name: "inline",
	Doc:  `a severity on a line or list item, such as "CRITICAL: token is logged"`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	b := &report.Blocks[i]
	switch {
	case b.Kind == sdk.Code && len(report.Blocks) == 1: // a fence with nothing around it is the reply
		return statements("", b.Text)
	case b.Kind > sdk.Item:
		return nil
	case !severity.Mentioned(b):
		return advice(b)
	}
	matches := read(b, wrappedFrom(report, i))
	if len(matches) == 0 || severity.IsLegend(b) {
		return nil
	}
	if _, isGroup := severity.Group(b); isGroup {
		return nil
	}
	return matches
}

// read takes a block that mentions a severity, and what leads up to it.
func read(b *sdk.Block, above string) []sdk.Match {
	totals := severity.Totals(b)
	tag, tagged := severity.Tag(b)
	stated := tagged && tag.Start < tag.End
	if len(totals) > 0 && (!stated || totals[0].Start < tag.End) {
		return totals
	}
	var matches []sdk.Match
	if tagged && (b.Kind == sdk.Line || b.Kind == sdk.Item) {
		matches = append(matches, tag)
	}
	if !stated {
		matches = append(matches, advice(b)...)
	}
	if tag.Value != severity.Critical || !stated {
		matches = append(matches, statements(above, b.Text)...)
	}
	return matches
}

// wrappedFrom returns the line above block i and a space, if their sentence was broken for its length.
func wrappedFrom(report *sdk.Report, i int) string {
	b := &report.Blocks[i]
	if b.Continues && b.Text != "" && ascii.IsLower(b.Text[0]) && len(report.Blocks[i-1].Text) > 60 {
		return report.Blocks[i-1].Text + " "
	}
	return ""
}

// advice reads "Recommendation: add a test", but not "Recommendation: approve".
func advice(b *sdk.Block) []sdk.Match {
	label, rest, ok := strings.Cut(b.Text, ": ")
	if !ok || b.Kind == sdk.Heading || !severity.IsAdvice(label) {
		return nil
	}
	first, _, _ := strings.Cut(strings.ToLower(rest[:min(len(rest), 24)]), " ")
	switch strings.Trim(first, ".,;!") {
	case "proceed", "iterate", "abort", "approve", "approved", "reject", "rejected", "merge", "ship", "pass", "fail", "request", "conditional", "accept", "do":
		if first != "do" || strings.HasPrefix(strings.ToLower(rest), "do not merge") {
			return nil
		}
	}
	return []sdk.Match{{End: len(label), Value: severity.Recommendation, Text: rest}}
}
