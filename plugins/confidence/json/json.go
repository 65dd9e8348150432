// Package json reads a confidence from JSON.
package json

import (
	"context"

	"github.com/verdict/verdict/plugins/internal/phrase"
	"github.com/verdict/verdict/sdk"
)

// Plugin spots every such key. The host tells a finding's from the answer's.
var Plugin = &sdk.Pattern{
	Name: "json",
	Doc:  `a JSON member, such as {"confidence": 0.92}`,
	Kind: sdk.Confidence,
	Find: find,
}

func find(_ context.Context, report *sdk.Report) ([]sdk.Match, error) {
	var matches []sdk.Match
	for slot := range phrase.Keys(report, "confidence") {
		matches = phrase.Numbers(matches, slot)
	}
	return matches, nil
}
