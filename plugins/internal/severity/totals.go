package severity

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Totals reads the counts on a line such as "Critical: 0, High: 2" or
// "3 issues: 1 critical, 2 minor". Each match's Text is the number.
func Totals(b *sdk.Block) []sdk.Match {
	if !hasCount(b.Text) {
		return nil
	}
	var buf [maxPhrases]phrase
	var matches []sdk.Match
	list := split(buf[:0], b.Text, 0)
	for i := range list {
		p := &list[i]
		count := p.count
		if count == "" && !p.number {
			count = countAfter(p, list[i+1:])
		} else if !p.counts() {
			continue
		}
		isSeverity := p.pure() && !p.level.faint && p.id == ""
		if isSeverity && count != "" && strings.Trim(count, "0123456789") == "" {
			matches = append(matches, sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: p.level.value, Scope: sdk.ScopeSection, Text: count})
		}
	}
	return matches
}

// countAfter reads the 2 of "High: 2", "High - 2" or a closing "High (2)", from the phrases after the severity.
func countAfter(p *phrase, rest []phrase) string {
	if len(rest) == 0 || rest[0].id != "" || isPath(rest[0].text) {
		return ""
	}
	q := &rest[0]
	isValue := q.before == ':' || q.before == '-' || q.before == '(' && len(rest) == 1
	countsOthers := q.level.value != "" && q.level.value != p.level.value // "0 (blocking) - 3 minor"
	if isValue && !countsOthers && q.others == 0 && ascii.IsDigit(q.text[0]) {
		return q.digits
	}
	return ""
}

// hasCount reports whether a number stands alone in text, as one in a name or a place does not.
func hasCount(text string) bool {
	for i := range len(text) {
		if ascii.IsDigit(text[i]) && (i == 0 || text[i-1] >= 0x80 || strings.IndexByte(" ([,;|~", text[i-1]) >= 0) {
			return true
		}
	}
	return false
}

// IsLegend reports whether a line sets out the scale, with a colour for each
// step, and so ranks nothing.
func IsLegend(b *sdk.Block) bool {
	seen := map[string]bool{}
	for _, r := range b.Emoji {
		if value := OfEmoji(string(r)); value != "" {
			seen[value] = true
		}
	}
	return len(seen) == 3 && !hasCount(b.Text)
}
