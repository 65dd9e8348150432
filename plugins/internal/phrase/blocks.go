package phrase

import (
	"context"

	"github.com/verdict/verdict/sdk"
)

// InBlocks makes a pattern's Find from a function that reads block i. The Block of a match that
// it returns counts from there, so 0 is block i itself.
func InBlocks(read func(report *sdk.Report, i int) []sdk.Match) func(context.Context, *sdk.Report) ([]sdk.Match, error) {
	return func(_ context.Context, report *sdk.Report) (matches []sdk.Match, err error) {
		for i := range report.Blocks {
			for _, m := range read(report, i) {
				m.Block += i
				matches = append(matches, m)
			}
		}
		return matches, nil
	}
}
