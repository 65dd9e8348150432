// Package header reads a confidence stated in a heading.
package header

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin leaves a value under its heading to the field pattern.
var Plugin = &sdk.Pattern{
	Name: "header",
	Doc:  `a heading with its value, such as "## Validation Confidence: 0.85"`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Slots(report, "confidence") {
		if report.Blocks[slot.Block].Kind == sdk.Heading && !slot.Below {
			matches = phrase.Numbers(matches, slot)
		}
	}
	return matches, nil
}
