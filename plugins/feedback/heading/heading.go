// Package heading reads a severity in a finding's own title.
package heading

import (
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads headings and wholly bold lines.
var Plugin = &sdk.Pattern{
	Name: "heading",
	Doc:  `a severity in a finding's title, such as "### 2. Token is logged (High)"`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	b := &report.Blocks[i]
	if b.Kind != sdk.Heading && b.Kind != sdk.Title {
		return nil
	}
	if m, ok := severity.Tag(b); ok && (m.Start == m.End || severity.Totals(b) == nil) {
		return []sdk.Match{m}
	}
	return nil
}
