// Package field reads a value labelled as a confidence.
package field

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin reads the value beside the label, below it, or in its table row or column.
var Plugin = &sdk.Pattern{
	Name: "field",
	Doc:  `a labelled value, such as "Confidence: 0.92" or "Confidence: HIGH (88%)"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Slots(report, "confidence") {
		if report.Blocks[slot.Block].Kind != sdk.Heading || slot.Below {
			matches = phrase.Numbers(matches, slot)
		}
	}
	stated := len(matches) > 0
	for i := range report.Blocks {
		if slot, ok := summedUp(report, i); ok {
			matches = phrase.Numbers(matches, slot)
		}
		// "Make that 0.6" takes back a value just before it.
		if text := report.Blocks[i].Text; stated && i >= matches[0].Block && i <= matches[0].Block+2 {
			for _, end := range phrase.Find(text, "make that") {
				slot := phrase.Slot{Cursor: phrase.Cursor{Text: text, At: end}, Block: i, Label: "revised confidence"}
				if number := slot.Cursor; phrase.HasScale(number.Number()) && number.AtBreak() {
					matches = phrase.Numbers(matches, slot)
				}
			}
		}
	}
	return matches, nil
}

// summedUp knows "Overall: 0.88" in a section on confidence.
func summedUp(report *sdk.Report, i int) (phrase.Slot, bool) {
	b := &report.Blocks[i]
	slot := phrase.Slot{Cursor: phrase.Cursor{Text: b.Text}, Block: i, Label: "Overall confidence", Marked: true}
	if b.Parent < 0 || !slot.Take("overall:") {
		return slot, false
	}
	section := report.Blocks[b.Parent].Text
	return slot, len(section) < 48 && phrase.Has(section, "confidence")
}
