// Package list reads citations from a numbered list.
package list

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/cite"
	"github.com/verdict/verdict/sdk"
)

// Plugin needs the list to be introduced as criteria, since most numbered lists are of something else.
var Plugin = &sdk.Pattern{
	Name: "list",
	Doc:  `a numbered list under "Criteria", such as "2. TestNegative"`,
	Kind: sdk.Citation,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) (matches []sdk.Match, err error) {
	for i := range report.Blocks {
		b := &report.Blocks[i]
		if at, isNumbered := cite.Number(b.Marker); isNumbered && cite.IsUnderCriteria(report, i) {
			words := cite.Words(b, 0, len(b.Text)) + cite.Beneath(report, i, func(*sdk.Block) bool { return false })
			matches = append(matches, sdk.Match{Block: i, End: len(b.Text), Value: b.Marker[at.Start:at.End], Text: words})
		}
	}
	return matches, nil
}
