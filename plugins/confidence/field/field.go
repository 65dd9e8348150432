// Package field reads a value labelled as a confidence.
package field

import "github.com/verdict/verdict/sdk"

// Plugin reads "Confidence: 0.92".
var Plugin = &sdk.Pattern{
	Name: "field",
	Doc:  `a labelled value, such as "Confidence: 0.92"`,
	Kind: sdk.Confidence,
	Find: sdk.Regexp(`(?i)confidence:? (?P<value>\d*\.?\d+)`),
}
