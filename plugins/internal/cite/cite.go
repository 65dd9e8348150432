// Package cite holds what the citation patterns share.
package cite

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// NotDone is how a pattern says that a criterion was declined.
const NotDone = "not done"

// IsAboutCriteria reports whether a heading, a column or a key speaks of criteria.
func IsAboutCriteria(label string) bool {
	label = strings.ToLower(label)
	return scan.Holds(label, "criteri", "citation") || label == "ac"
}

// IsUnderCriteria reports whether the block above block i speaks of criteria.
func IsUnderCriteria(report *sdk.Report, i int) bool {
	parent := report.Blocks[i].Parent
	return parent >= 0 && IsAboutCriteria(report.Blocks[parent].Text+report.Blocks[parent].Label)
}

// Number finds the number in a text such as "2", "#2", "2. Reject it" or "Criterion 2".
func Number(text string) (at sdk.Span, found bool) {
	at.Start = strings.IndexAny(text, "0123456789")
	if at.Start < 0 {
		return at, false
	}
	at.End = len(text) - len(strings.TrimLeft(text[at.Start:], "0123456789"))
	label := strings.Trim(text[:at.Start], " #-_")
	return at, label == "" || label == "C" || IsAboutCriteria(label)
}

// Words returns a part of a block's text with its code in backticks again, since they say where a test's title ends.
// A block with a cross or an empty box says that the criterion is not done.
func Words(b *sdk.Block, start, end int) string {
	var out strings.Builder
	start = end - len(strings.TrimLeft(b.Text[start:end], " "))
	if b.Unchecked || strings.ContainsAny(b.Emoji, "❌✗✘") {
		out.WriteString(NotDone + "; ")
	}
	for _, code := range b.Code {
		if start <= code.Start && code.End <= end {
			out.WriteString(b.Text[start:code.Start] + "`" + b.Text[code.Start:code.End] + "`")
			start = code.End
		}
	}
	return strings.Trim(out.String()+b.Text[start:end], " ;")
}

// Beneath returns the words of the first blocks beneath block i, each after "; ", up to one that ends them.
func Beneath(report *sdk.Report, i int, ends func(*sdk.Block) bool) (words string) {
	const most = 8
	for j := i + 1; j < min(len(report.Blocks), i+1+most) && report.Blocks[j].Parent >= i; j++ {
		b := &report.Blocks[j]
		if ends(b) {
			break
		}
		if b.Text != "" && !b.Quoted && !b.Aside {
			words += "; " + Words(b, 0, len(b.Text))
		}
	}
	return words
}
