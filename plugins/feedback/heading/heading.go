// Package heading reads a severity in a finding's own title.
package heading

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads headings and wholly bold lines.
var Plugin = &sdk.Pattern{
	Name: "heading",
	Doc:  `a severity in a finding's title, such as "### 2. Token is logged (High)"`,
	Kind: sdk.Feedback,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if (b.Kind != sdk.Heading && b.Kind != sdk.Title) || !severity.Mentioned(b) {
			continue
		}
		if m, ok := severity.Tag(b); ok && (m.Start == m.End || severity.Totals(b) == nil) {
			m.Block = i
			matches = append(matches, m)
		}
	}
	return matches, nil
}
