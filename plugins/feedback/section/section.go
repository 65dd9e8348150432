// Package section reads titles and labels that name a group of findings.
package section

import (
	"strings"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/plugins/internal/severity"
	"github.com/verdict/verdict/sdk"
)

// Plugin marks the title only. The host decides which blocks beneath it are findings.
var Plugin = &sdk.Pattern{
	Name: "section",
	Doc:  `findings under a severity, such as "## Critical issues", and recommendations`,
	Kind: sdk.Feedback,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) (matches []sdk.Match) {
	b := &report.Blocks[i]
	if b.Kind > sdk.Item {
		return nil
	}
	if m, ok := severity.Group(b); ok {
		matches = append(matches, m)
	}
	if severity.IsAdvice(b.Text) && isLabel(b) {
		matches = append(matches, sdk.Match{End: len(b.Text), Value: severity.Recommendation, Scope: sdk.ScopeSection})
	}
	return matches
}

func isLabel(b *sdk.Block) bool {
	if _, rest, ok := strings.Cut(b.Text, ":"); ok {
		return rest == ""
	}
	return b.Kind == sdk.Heading || b.Kind == sdk.Title || !strings.Contains(b.Text, " ")
}
