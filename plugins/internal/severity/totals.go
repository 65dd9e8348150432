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
		if !p.pure() || p.level.faint || p.id != "" || (count != "" && !strings.Contains(b.Text[p.start:p.end], count)) {
			continue
		}
		if count == "" && !p.number && i+1 < len(list) {
			if q := &list[i+1]; q.others == 0 && q.id == "" && ascii.IsDigit(b.Text[q.start]) && !isPath(b.Text[q.start:q.end]) &&
				(q.before == ':' || q.before == '-' || (q.before == '(' && i+2 == len(list))) {
				count = q.digits
			}
		}
		if count != "" && strings.Trim(count, "0123456789") == "" {
			matches = append(matches, sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: p.level.value, Scope: sdk.ScopeSection, Text: count})
		}
	}
	return matches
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
