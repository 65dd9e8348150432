// Package table reads citations from a table.
package table

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/cite"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the number from a row's first cell, and the evidence from the cells that do not restate the criterion.
var Plugin = &sdk.Pattern{
	Name: "table",
	Doc:  `a row of a table of criteria, such as "| 2 | TestNegative |"`,
	Kind: sdk.Citation,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) (matches []sdk.Match, err error) {
	for i := range report.Blocks {
		if report.Blocks[i].Kind != sdk.Row {
			continue
		}
		cells := report.Children(i)
		if len(cells) < 2 {
			continue
		}
		first := &report.Blocks[cells[0]]
		at, isNumbered := cite.Number(first.Text)
		hasColumn := slices.ContainsFunc(cells, func(cell int) bool { return cite.IsAboutCriteria(report.Blocks[cell].Label) })
		isOfCriteria := hasColumn || cite.IsAboutCriteria(first.Text) || cite.IsUnderCriteria(report, report.Blocks[i].Parent)
		if isNumbered && isOfCriteria {
			matches = append(matches, sdk.Match{Block: cells[0], Start: at.Start, End: at.End, Value: first.Text[at.Start:at.End], Text: evidence(report, cells[1:])})
		}
	}
	return matches, nil
}

func evidence(report *sdk.Report, cells []int) string {
	var parts []string
	for _, i := range cells {
		cell := &report.Blocks[i]
		column, words := strings.ToLower(cell.Label), cite.Words(cell, 0, len(cell.Text))
		switch {
		case words == "" || cite.IsAboutCriteria(column) || column == "description" || column == "requirement":
		case strings.EqualFold(words, "no") && slices.Contains([]string{"status", "done", "met"}, strings.TrimSuffix(column, "?")):
			parts = append(parts, cite.NotDone)
		default:
			parts = append(parts, words)
		}
	}
	return strings.Join(parts, "; ")
}
