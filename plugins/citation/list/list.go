// Package list reads citations from a numbered list.
package list

import (
	"github.com/verdict/verdict/plugins/internal/cite"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin needs the list to be introduced as criteria, since most numbered lists are of something else.
var Plugin = &sdk.Pattern{
	Name: "list",
	Doc:  `a numbered list under "Criteria", such as "2. TestNegative"`,
	Kind: sdk.Citation,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	b := &report.Blocks[i]
	at, isNumbered := cite.Number(b.Marker)
	if !isNumbered || !cite.IsUnderCriteria(report, i) {
		return nil
	}
	words := cite.Words(b, 0, len(b.Text)) + cite.Beneath(report, i, func(*sdk.Block) bool { return false })
	return []sdk.Match{{End: len(b.Text), Value: b.Marker[at.Start:at.End], Text: words}}
}
