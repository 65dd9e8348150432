// Package inline reads severities on a line: tags, totals and plain statements.
package inline

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads lines and list items.
var Plugin = &sdk.Pattern{
	Name: "inline",
	Doc:  `a severity on a line or list item, such as "CRITICAL: token is logged"`,
	Kind: sdk.Feedback,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	if len(report.Blocks) == 1 && report.Blocks[0].Kind == sdk.Code { // a fence with nothing around it is the reply
		return statements(report.Blocks[0].Text), nil
	}
	var matches []sdk.Match
	for i := range report.Blocks {
		if b := &report.Blocks[i]; b.Kind <= sdk.Item && b.Text != "" {
			for _, m := range read(b) {
				m.Block = i
				matches = append(matches, m)
			}
		}
	}
	return matches, nil
}

func read(b *sdk.Block) []sdk.Match {
	if !severity.Mentioned(b) {
		return advice(b)
	}
	if _, ok := severity.Group(b); ok || severity.IsLegend(b) {
		return nil
	}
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
		matches = append(matches, statements(b.Text)...)
	}
	return matches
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
