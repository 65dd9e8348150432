package severity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Group reads a title or label that names a group of findings: "Critical
// issues (2)". The match's Text is the total that it declares, if any.
func Group(b *sdk.Block) (sdk.Match, bool) {
	isSentence := !isTitle(b) && len(b.Text) > 40 && strings.HasSuffix(b.Text, ".")
	if len(b.Text) > 120 || isSentence || !Mentioned(b) {
		return sdk.Match{}, false
	}
	var buf [maxPhrases]phrase
	list := split(buf[:0], b.Text, 0)
	if m, ok := group(b, list); ok {
		return m, true
	}
	return colourGroup(b, list)
}

// colourGroup reads a title that ranks its findings by colour alone: "🟡 Logic issues".
func colourGroup(b *sdk.Block, list []phrase) (sdk.Match, bool) {
	value := OfColour(b.Emoji)
	isRanked := slices.ContainsFunc(list, func(p phrase) bool { return p.level.value != "" || p.negated || p.id != "" })
	if value == "" || !isTitle(b) || isRanked {
		return sdk.Match{}, false
	}
	named := slices.ContainsFunc(list[:min(len(list), 2)], func(p phrase) bool { return p.noun == plural && p.trailing == 0 && p.words <= 3 })
	return sdk.Match{Label: b.Emoji, Value: value, Scope: sdk.ScopeSection}, named && !ascii.IsDigit(b.Text[0]) && !IsAdvice(b.Text)
}

func group(b *sdk.Block, list []phrase) (sdk.Match, bool) {
	at := slices.IndexFunc(list, func(p phrase) bool { return p.names() })
	if at < 0 || isValue(list, at) || !isGroupTitle(b, list, at) {
		return sdk.Match{}, false
	}
	p := &list[at]
	m := sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: strongest(list, at).value, Scope: sdk.ScopeSection, Text: p.count}
	if p.negated {
		m.Text = "0"
	} else if at+1 < len(list) {
		m.Text = cmp.Or(list[at+1].total(), m.Text)
	}
	// Several totals on one line are no title.
	return m, !slices.ContainsFunc(list[at+1:], func(q phrase) bool {
		return m.Text != "" && q.level.value != "" && q.level.value != m.Value && q.bracket == 0
	})
}

// total returns the number that a phrase gives as a group's size, as "(2)" and "none" do, or "".
func (p *phrase) total() string {
	switch {
	case p.others > 0:
	case p.negated:
		return "0"
	case ascii.IsDigit(p.text[0]):
		return p.digits
	}
	return ""
}

// isGroupTitle reports whether a block says no more than its severity phrase, a topic and remarks.
func isGroupTitle(b *sdk.Block, list []phrase, at int) bool {
	p := &list[at]
	isStatement := p.trailing > 0 || b.Kind == sdk.Item || p.level.value == Critical && p.noun == singular
	if !isLabel(b) && p.others > 0 && isStatement {
		return false
	}
	for i := range list {
		q := &list[i]
		isOfOne := q.noun == singular || q.id != "" || i == at && !q.attribute // "Issue 2", "WR-01", "Minor 2"
		isNumbered := i <= at && q.number && q.noun != plural && isOfOne
		if isNumbered || i != at && !fitsGroupTitle(b, p, q) {
			return false
		}
	}
	return true
}

// fitsGroupTitle reports whether phrase q may stand beside p, the severity of a group's title.
func fitsGroupTitle(b *sdk.Block, p, q *phrase) bool {
	follows := q.start > p.start
	isRemark := follows && q.bracket != 0 && p.bracket == 0
	switch {
	case isRemark, q.others == 0 && !isPath(q.text):
		return true
	case !isLabel(b), follows && !isTitle(b):
		return false
	case p.noun == plural && p.bracket == 0: // "Security: critical issues"
		return follows || q.others <= 3
	}
	return !follows && q.noun == plural && q.others <= 2 && !ascii.IsDigit(b.Text[0]) // "Security issues (critical)"
}

func isLabel(b *sdk.Block) bool { return isTitle(b) || strings.HasSuffix(b.Text, ":") }
func isTitle(b *sdk.Block) bool { return b.Kind == sdk.Heading || b.Kind == sdk.Title }

// isValue reports whether a phrase is the value of a field: "Risk: low".
func isValue(list []phrase, at int) bool {
	if at == 0 || list[at].before != ':' || list[at].noun == plural {
		return false
	}
	label := &list[at-1]
	if label.others > 0 {
		return true
	}
	return label.attribute && !label.number && label.bracket == 0 && at == 1
}

// Tag reads the severity that a title, item or line gives to itself. When only
// an emoji or the initials of an id imply one, the match's span is empty.
func Tag(b *sdk.Block) (sdk.Match, bool) {
	if !Mentioned(b) {
		return sdk.Match{}, false
	}
	var buf [maxPhrases]phrase
	m := tag(b, split(buf[:0], b.Text, b.Lead))
	if m.Value == "" {
		return m, false
	}
	if _, isGroup := Group(b); isGroup {
		return sdk.Match{}, false
	}
	return m, true
}

func tag(b *sdk.Block, list []phrase) sdk.Match {
	if len(list) == 0 || len(list) > 1 && list[1].before == ':' && isAnswer(&list[0], &list[1]) {
		return sdk.Match{}
	}
	worded := false // the phrases so far say something
	for i := range list {
		p := &list[i]
		if isTag(b, list, i, worded) {
			m := sdk.Match{Start: p.start, End: p.end, Value: strongest(list, i).value}
			if p.start == p.levelStart && isPath(b.Text[p.levelEnd:p.end]) { // the place stays in the title
				m.End = p.levelEnd
			}
			return m
		}
		if !worded && opensWithTag(b, p) {
			return sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: p.level.value}
		}
		worded = worded || p.bracket != '[' && p.others > 0
	}
	value := OfEmoji(b.Emoji)
	if first := &list[0]; value == "" && strings.HasPrefix(first.text, first.id) {
		value = hintOfID(first.id)
	}
	return sdk.Match{Value: value}
}

// isAnswer reports whether a line is a field, such as "Blocking: no" or "Severity: 9.8 (critical)".
func isAnswer(label, value *phrase) bool {
	return strings.EqualFold(value.text, "yes") || strings.EqualFold(value.text, "no") || AttributeOf(label.text) == Named
}

// isTag reports whether a phrase is a severity that stands where a tag does: before a finding's words, or after them.
func isTag(b *sdk.Block, list []phrase, at int, afterWords bool) bool {
	p := &list[at]
	switch {
	case !p.names(), p.negated, isValue(list, at), inCode(b, p):
		return false
	case p.count != "" && (p.bracket != 0 || afterWords), p.counts() && !isTitle(b): // a total
		return false
	case afterWords:
		return !isRemark(b, list, at) && isTrailingTag(b, list, at)
	case at == len(list)-1:
		return isTitle(b) || at > 0
	}
	return p.bracket != 0 || isLeadingTag(b, p, &list[at+1])
}

// isLeadingTag tells "High: the lock is kept" from "High, in my view" and "Consider: a test".
func isLeadingTag(b *sdk.Block, p, next *phrase) bool {
	isEveryday := p.level.faint && p.level.value == Suggestion && !strings.Contains(strings.ToLower(p.text), "blocking")
	switch {
	case isEveryday && !isTitle(b), p.trailing > 0, p.leading > 0:
		return false
	case next.before == '.':
		return p.others == 0
	case next.before == ',': // "P2 a.go, line 3"
		return p.words > 1 && p.end <= b.Lead && isShouted(p.word)
	case next.before == '*':
		return !ascii.IsLower(next.text[0]) || isShouted(p.word)
	}
	return true
}

// isRemark reports whether a severity after some words is about something else than the finding: "effort: 2h (low)".
func isRemark(b *sdk.Block, list []phrase, at int) bool {
	p := &list[at]
	isEveryday := p.level.faint && b.Kind != sdk.Heading && !ascii.IsDigit(b.Text[0]) || strings.EqualFold(p.text, "optional")
	if !p.pure() || p.risk || p.noun == plural || isEveryday {
		return true
	}
	for i := 1; i < at && !isTitle(b); i++ {
		q := &list[i]
		isFieldValue := q.before == ':' && q.bracket == 0 && q.start > b.Lead
		if list[i-1].others > 0 && (q.before == '.' || isFieldValue) {
			return true
		}
	}
	return false
}

// isTrailingTag knows "Lock is kept (high)" and "Lock is kept - CRITICAL". The less a line looks
// like a finding's title, the louder its tag must be.
func isTrailingTag(b *sdk.Block, list []phrase, at int) bool {
	p, isField, isItem := &list[at], list[at-1].attribute, b.Kind == sdk.Item
	isLoud := isShouted(p.word) || p.bracket == '[' || isField
	isTitled := b.Lead > 0 || isItem && ascii.IsDigit(b.Marker[0])
	switch {
	case isTitle(b):
		return p.bracket != 0 || p.before == '-' || p.before == ':' && isField
	case !isTitled && !isItem:
		return false
	case p.bracket != 0:
		return isTitled || isLoud || p.level.value == Critical
	case at+1 < len(list) && list[at+1].before == ',':
		return false
	case p.before == '-':
		return isLoud || p.level.firm
	}
	return p.before == '*' && isLoud
}

// opensWithTag reports whether a phrase starts with a severity that has no
// separator after it: "CRITICAL Token is logged", "P0-4 Lock is kept".
func opensWithTag(b *sdk.Block, p *phrase) bool {
	rest, isSpaced := strings.CutPrefix(b.Text[p.levelEnd:], " ")
	_, end := nextWord(rest, 0)
	switch noun := classOf(strings.ToLower(rest[:end])); {
	case p.word == "", p.levelStart != p.start, p.level.faint, p.measure:
	case !isSpaced, p.others == 0, p.bracket != 0, p.before == ':', inCode(b, p):
	case isTitle(b) && noun == singular && !p.level.scale: // "Critical bug in the parser"
		return true
	case isShouted(p.word) && noun != plural:
		isPlain := slices.Contains([]string{Critical, Warning, Suggestion, "BLOCKER"}, p.word)
		standsOut := p.id != "" || !isShouted(p.text)
		return standsOut && (isPlain || !ascii.IsLower(rest[0]))
	}
	return false
}

// inCode reports whether a severity is a name in inline code, not a tag.
func inCode(b *sdk.Block, p *phrase) bool {
	for _, span := range b.Code {
		if span.Start > p.levelStart {
			break
		}
		if p.levelEnd <= span.End {
			return span.End-span.Start > len(p.text)+2 || strings.Contains(p.text, "=") || (p.bracket == 0 && ascii.IsLower(b.Text[p.levelStart]))
		}
	}
	return false
}

func isShouted(word string) bool {
	return word != "" && ascii.IsUpper(word[0]) && strings.ToUpper(word) == word
}

// IsAdvice reports whether a title or label introduces recommendations.
func IsAdvice(title string) bool {
	if len(title) > 60 || (!strings.Contains(title, "tion") && !strings.Contains(title, "TION")) {
		return false
	}
	words := strings.Fields(strings.ToLower(strings.Trim(title, "0123456789.): ")))
	for i, word := range words {
		switch word {
		case "recommendation":
			return len(words) == 1
		case "recommendations", "suggestions":
			return i == 0 || (i == 1 && levelOf(words[0]).value == "")
		}
	}
	return false
}
