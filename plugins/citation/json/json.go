// Package json reads citations from JSON.
package json

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/cite"
	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads a list of objects that each have a number, or one object whose keys are the numbers.
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `a JSON member, such as {"criteria": [{"id": 2, "evidence": "TestNegative"}]}`,
	Kind: sdk.Citation,
	Find: phrase.InBlocks(find),
}

func find(report *sdk.Report, i int) []sdk.Match {
	b := &report.Blocks[i]
	if b.Kind < sdk.Object {
		return nil
	}
	if at, isNumbered := cite.Number(b.Label); isNumbered && (cite.IsAboutCriteria(b.Label) || cite.IsUnderCriteria(report, i)) {
		return []sdk.Match{{End: len(b.Text), Value: b.Label[at.Start:at.End], Text: evidence(report, i)}}
	}
	if at, isNumbered := cite.Number(b.Text); isNumbered && isNumberOfCriterion(report, b) {
		return []sdk.Match{{Start: at.Start, End: at.End, Value: b.Text[at.Start:at.End], Text: evidence(report, b.Parent)}}
	}
	return nil
}

func isNumberOfCriterion(report *sdk.Report, b *sdk.Block) bool {
	key := strings.ToLower(b.Label)
	return key == "criterion" || ((key == "id" || key == "number") && cite.IsUnderCriteria(report, b.Parent))
}

// evidence joins the values in block i, other than those that restate the criterion.
func evidence(report *sdk.Report, i int) string {
	var parts []string
	for j := i; j < len(report.Blocks) && (j == i || report.Blocks[j].Parent >= i); j++ {
		b := &report.Blocks[j]
		key := strings.ToLower(b.Label)
		if key == "" && j > i {
			key = strings.ToLower(report.Blocks[b.Parent].Label)
		}
		switch {
		case b.Text == "false" && slices.Contains([]string{"done", "met", "implemented"}, key):
			parts = append(parts, cite.NotDone)
		case slices.Contains([]string{"", "null", "true", "false"}, b.Text):
		case slices.Contains([]string{"id", "number", "criterion", "text", "description"}, key):
		case key == "test" || key == "tests":
			parts = append(parts, `"`+b.Text+`"`)
		default:
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "; ")
}
