// Package section reads titles and labels that name a group of findings.
package section

import (
	"context"
	"strings"

	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin marks the title only. The host decides which blocks beneath it are findings.
var Plugin = &sdk.Pattern{
	Name: "section",
	Doc:  `findings under a severity, such as "## Critical issues", and recommendations`,
	Kind: sdk.Feedback,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if b.Kind > sdk.Item || b.Text == "" {
			continue
		}
		if m, ok := severity.Group(b); ok {
			m.Block = i
			matches = append(matches, m)
		}
		if isLabel(b) && severity.IsAdvice(b.Text) {
			matches = append(matches, sdk.Match{Block: i, End: len(b.Text), Value: severity.Recommendation, Scope: sdk.ScopeSection})
		}
	}
	return matches, nil
}

func isLabel(b *sdk.Block) bool {
	if _, rest, ok := strings.Cut(b.Text, ":"); ok {
		return rest == ""
	}
	return b.Kind == sdk.Heading || b.Kind == sdk.Title || !strings.Contains(b.Text, " ")
}
