package severity

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Group reads a title or label that names a group of findings: "Critical
// issues (2)". The match's Text is the total that it declares, if any.
func Group(b *sdk.Block) (sdk.Match, bool) {
	if len(b.Text) > 120 || (!isTitle(b) && len(b.Text) > 40 && strings.HasSuffix(b.Text, ".")) || !Mentioned(b) {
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
	if value == "" || !isTitle(b) || len(list) == 0 || ascii.IsDigit(b.Text[0]) || IsAdvice(b.Text) ||
		slices.ContainsFunc(list, func(p phrase) bool { return p.level.value != "" || p.negated || p.id != "" }) {
		return sdk.Match{}, false
	}
	named := slices.ContainsFunc(list[:min(len(list), 2)], func(p phrase) bool { return p.noun == plural && p.trailing == 0 && p.words <= 3 })
	return sdk.Match{Label: b.Emoji, Value: value, Scope: sdk.ScopeSection}, named
}

func group(b *sdk.Block, list []phrase) (sdk.Match, bool) {
	at := slices.IndexFunc(list, func(p phrase) bool { return p.names() })
	if at < 0 || isValue(list, at) {
		return sdk.Match{}, false
	}
	p, titled := &list[at], isTitle(b)
	if p.level.value == Critical && p.noun == singular && p.others > 0 && !titled && !strings.HasSuffix(b.Text, ":") {
		return sdk.Match{}, false
	}
	numbered := false
	for i := range list {
		q := &list[i]
		numbered = numbered || (i <= at && q.number && q.noun != plural && (q.noun == singular || q.id != "" || (i == at && !q.attribute)))
		switch {
		case i == at, q.others == 0 && (q.digits != "" || q.id != "" || q.level.value != "" || q.noun != other || !isPath(b.Text[q.start:q.end])):
		case i > at && q.bracket != 0 && p.bracket == 0: // a remark
		case !titled && (i > at || !strings.HasSuffix(b.Text, ":")):
			return sdk.Match{}, false
		case p.noun == plural && p.bracket == 0 && (i > at || q.others <= 3): // "Security: critical issues"
		case i < at && q.noun == plural && q.others <= 2 && !ascii.IsDigit(b.Text[0]): // "Security issues (critical)"
		default:
			return sdk.Match{}, false
		}
	}
	if numbered || (!titled && p.others > 0 && !strings.HasSuffix(b.Text, ":") && (p.trailing > 0 || b.Kind == sdk.Item)) {
		return sdk.Match{}, false
	}
	m := sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: strongest(list, at).value, Scope: sdk.ScopeSection, Text: p.count}
	switch rest := list[at+1:]; {
	case p.negated, len(rest) > 0 && rest[0].negated && rest[0].others == 0:
		m.Text = "0"
	case len(rest) > 0 && rest[0].others == 0 && rest[0].digits != "" && ascii.IsDigit(b.Text[rest[0].start]):
		m.Text = rest[0].digits
	}
	// Several totals on one line are no title.
	return m, !slices.ContainsFunc(list[at+1:], func(q phrase) bool {
		return m.Text != "" && q.level.value != "" && q.level.value != m.Value && q.bracket == 0
	})
}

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
	var buf [maxPhrases]phrase
	list := split(buf[:0], b.Text, b.Lead)
	if len(list) == 0 {
		return sdk.Match{}, false
	}
	if _, ok := Group(b); ok {
		return sdk.Match{}, false
	}
	if len(list) > 1 && list[1].before == ':' && isAnswer(b.Text, &list[0], &list[1]) {
		return sdk.Match{}, false
	}
	worded := 0
	for i := range list {
		p := &list[i]
		if p.names() && !p.negated && !isValue(list, i) && !inCode(b, p) && isTag(b, list, i, worded) {
			m := sdk.Match{Start: p.start, End: p.end, Value: strongest(list, i).value}
			if p.start == p.levelStart && isPath(b.Text[p.levelEnd:p.end]) { // the place stays in the title
				m.End = p.levelEnd
			}
			return m, true
		}
		if worded == 0 && opensWithTag(b, p) {
			return sdk.Match{Start: p.levelStart, End: p.levelEnd, Value: p.level.value}, true
		}
		if p.bracket != '[' {
			worded += p.others
		}
	}
	value := OfEmoji(b.Emoji)
	if first := &list[0]; value == "" && first.id != "" && strings.HasPrefix(b.Text[first.start:], first.id) {
		value = hintOfID(first.id)
	}
	return sdk.Match{Value: value}, value != ""
}

// isAnswer reports whether a line is a field, such as "Blocking: no" or "Severity: 9.8 (critical)".
func isAnswer(text string, label, value *phrase) bool {
	word := strings.ToLower(text[value.start:value.end])
	return word == "yes" || word == "no" || AttributeOf(text[label.start:label.end]) == Named
}

// isTag reports whether a severity phrase stands where a tag does. worded
// counts the words before it that say something.
func isTag(b *sdk.Block, list []phrase, at, worded int) bool {
	p := &list[at]
	last := at == len(list)-1
	if p.count != "" && (p.bracket != 0 || worded > 0 || (!isTitle(b) && strings.Contains(b.Text[p.start:p.end], p.count))) {
		return false
	}
	if worded == 0 {
		switch {
		case p.bracket != 0:
			return !last || isTitle(b) || at > 0
		case last:
			return isTitle(b) || at > 0
		case p.level.faint && !isTitle(b) && p.level.value == Suggestion && !strings.Contains(strings.ToLower(b.Text[p.start:p.end]), "blocking"):
			return false
		}
		next := list[at+1].before
		if p.others > 0 && (p.trailing > 0 || p.leading > 0 || next == '.') {
			return false
		}
		placed := p.words > 1 && p.end <= b.Lead && isShouted(b.Text[p.levelStart:p.levelEnd]) // "P2 a.go, line 3"
		return (next != ',' || placed) && (next != '*' || !ascii.IsLower(b.Text[list[at+1].start]) || isShouted(b.Text[p.levelStart:p.levelEnd]))
	}
	// A tag after a title must not be a remark on something else: "effort: 2h (low)".
	if !p.pure() || p.risk || p.noun == plural || (p.level.faint && b.Kind != sdk.Heading && !ascii.IsDigit(b.Text[0])) || strings.EqualFold(b.Text[p.start:p.end], "optional") {
		return false
	}
	if isTitle(b) {
		return p.bracket != 0 || p.before == '-' || (p.before == ':' && list[at-1].attribute)
	}
	for i := 1; i < at; i++ {
		if list[i].before == '.' && list[i-1].others > 0 || list[i].before == ':' && list[i-1].others > 0 && list[i].bracket == 0 && list[i].start > b.Lead {
			return false
		}
	}
	loud := isShouted(b.Text[p.levelStart:p.levelEnd]) || p.bracket == '[' || list[at-1].attribute
	titled := b.Lead > 0 || (b.Kind == sdk.Item && ascii.IsDigit(b.Marker[0]))
	switch {
	case p.bracket != 0:
		return titled || (b.Kind == sdk.Item && (loud || p.level.value == Critical))
	case p.before == '-' || p.before == '*':
		return (titled || b.Kind == sdk.Item) && (loud || (p.level.firm && p.before == '-')) && (last || list[at+1].before != ',')
	}
	return false
}

// opensWithTag reports whether a phrase starts with a severity that has no
// separator after it: "CRITICAL Token is logged", "P0-4 Lock is kept".
func opensWithTag(b *sdk.Block, p *phrase) bool {
	if p.level.value == "" || p.level.faint || p.measure || p.levelStart != p.start || p.others == 0 || p.bracket != 0 || p.before == ':' || inCode(b, p) {
		return false
	}
	word, rest := b.Text[p.levelStart:p.levelEnd], b.Text[p.levelEnd:]
	if !strings.HasPrefix(rest, " ") || len(rest) < 2 {
		return false
	}
	_, end := nextWord(rest, 0)
	noun := classOf(strings.ToLower(strings.TrimSpace(rest[:end])))
	if isTitle(b) && noun == singular && !p.level.scale { // "Critical bug in the parser"
		return true
	}
	plain := word == Critical || word == Warning || word == Suggestion || word == "BLOCKER"
	return isShouted(word) && noun != plural && (plain || !ascii.IsLower(rest[1])) && (p.id != "" || !isShouted(b.Text[p.start:p.end]))
}

// inCode reports whether a severity is a name in inline code, not a tag.
func inCode(b *sdk.Block, p *phrase) bool {
	for _, span := range b.Code {
		if span.Start > p.levelStart {
			break
		}
		if p.levelEnd <= span.End {
			return span.End-span.Start > p.end-p.start+2 || (p.bracket == 0 && ascii.IsLower(b.Text[p.levelStart]))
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
