package findings

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// status is what a review says has become of a finding. Only a status in a
// status position counts: "fixed" in running text closes nothing.
type status uint8

const (
	unstated status = iota
	open
	closed
)

// statusOf reads a finding's title, its fields and the end of its text. The
// last word on it counts.
func (r *review) statusOf(f *finding) status {
	s := unstated
	for i := f.body.from; i < f.body.to; i++ {
		b, n := &r.blocks[i], &r.nodes[i]
		said := unstated
		switch {
		case b.Aside, b.Kind == sdk.Code:
		case b.Kind >= sdk.Cell:
			said = r.fieldStatus(n.label, n.value, b.Emoji)
			if b.Kind == sdk.Cell && said == unstated && (isStruck(b) || isLoud(b.Text) && r.statement(b.Text) == closed) {
				said = closed
			}
		case i == f.block && !n.detail:
			if said = r.titleStatus(b); isStruck(b) {
				said = closed
			}
		default:
			label, value, ok := cutLabel(b)
			if ok && value == "" && i+1 < f.body.to && r.blocks[i+1].Kind == sdk.Line {
				value = r.blocks[i+1].Text
			}
			if ok {
				label, _, _ = strings.Cut(label, " (")
				said = r.fieldStatus(plain(label), value, b.Emoji)
			}
			if said == unstated && (b.Kind != sdk.Item || n.parent == f.block) {
				said = r.sentenceStatus(b.Text)
			}
		}
		if said != unstated {
			s = said
		}
	}
	return s
}

func isStruck(b *sdk.Block) bool {
	return len(b.Struck) > 0 && b.Struck[0].Start <= 12 && (b.Struck[0].End-b.Struck[0].Start > 12 || b.Struck[0].End == len(b.Text))
}

// fieldStatus reads one field. label is plain.
func (r *review) fieldStatus(label, value, emoji string) status {
	switch {
	case r.cues.is(strings.TrimSuffix(strings.TrimPrefix(label, "is "), " in"), cueClosed): // "Fixed in: 1.2", "resolved": true
		switch answer := plain(clip(value, 60)); {
		case answer == "" && strings.ContainsAny(emoji, "✅✔✓"):
			return closed
		case answer == "" || answer == "false" || answer == "null" || r.cues.opens(answer, cueNone):
			return unstated
		case r.cues.opens(answer, cueOpen):
			return open
		}
		return closed
	case !anyOf(label, " status state resolution disposition outcome verdict result update response triage 状态 상태 ") && label != "action taken":
		return unstated
	}
	if s := r.statement(value); s != unstated {
		return s
	}
	// A resolution that is told in the past tense has happened; one in the imperative has not.
	text := plain(sentence(value))
	if oneOf(label, " resolution ") || label == "action taken" {
		verb := firstWord(text)
		told := strings.HasSuffix(verb, "ed") && !oneOf(verb, " need accepted acknowledged noted planned tracked confirmed required recommended proposed suggested ")
		if (told || anyOf(text, " now ") && !strings.Contains(text, "for now")) && !r.cues.has(text, cueOpen) {
			return closed
		}
	}
	if r.cues.opens(text, cueClosed) && !r.cues.has(text, cueOpen) {
		return closed
	}
	return unstated
}

// statement reads text that may be nothing but a status: "Fixed in abc123",
// "now resolved", "still open". "Fixed-size buffer overflows" is none.
func (r *review) statement(text string) status {
	words := plain(sentence(text))
	for {
		word, rest, _ := strings.Cut(words, " ")
		if rest == "" || !oneOf(word, " now already all both fully verified confirmed status auto since ") && !isDigit(word[0]) {
			break
		}
		words = rest
	}
	rest, ok := r.cues.cut(words, cueClosed)
	if !ok {
		if rest, ok = r.cues.cut(words, cueOpen); ok && (oneOf(words, " open unresolved unfixed pending deferred reopened regressed partial ") ||
			r.cues.opens(rest, cueClosed) || oneOf(firstWord(rest), " open present yet ")) {
			return open
		}
		return unstated
	}
	next := firstWord(rest)
	switch {
	case r.cues.has(rest, cueOpen):
		return open
	case next == "", oneOf(next, " in via at since during inline now already commit round and verified "), r.cues.opens(rest, cueClosed):
		return closed
	case isDigit(next[0]) && len(next) >= 4, len(text) > len(words)-len(rest) && hasBreak(text):
		return closed
	}
	return unstated
}

// hasBreak reports whether punctuation sets the first word of text apart.
func hasBreak(text string) bool {
	word, rest, _ := strings.Cut(text, " ")
	return strings.HasSuffix(word, ":") || strings.HasSuffix(word, ",") || strings.HasPrefix(rest, "(") || strings.Trim(firstWord(rest), "-—–") == ""
}

// titleStatus reads a status that punctuation sets apart in a title: "[FIXED]",
// "(resolved)", "— fixed in abc123".
func (r *review) titleStatus(b *sdk.Block) status {
	s := unstated
	text := b.Text
	if len(text) > 400 {
		text = clip(text, 240) + " … " + text[len(text)-120:]
	}
	start, bracket := 0, false
	for i, c := range text + "\n" {
		isBreak := strings.ContainsRune("()[]|—–→\n", c) || i == b.Lead && i > 0 ||
			(strings.ContainsRune(":.-", c) && (i+1 >= len(text) || text[i+1] == ' ') && (c != '-' || i > 0 && text[i-1] == ' '))
		if !isBreak {
			continue
		}
		part := strings.Trim(text[start:i], " :.-—–→|()[]")
		if part != "" && !inCode(b, start, i) {
			said := r.statement(part)
			// After a colon a plain word may be the value of something else: "state: closed".
			quiet := start > 0 && text[start] == ':' && !isUpper(part[0]) && !strings.HasSuffix(plain(text[:start]), "status")
			if last := part[strings.LastIndexByte(part, ' ')+1:]; said == unstated && b.Emoji != "" && isLoud(last) && !r.cues.has(plain(part), cueOpen) {
				said = r.statement(last) // "Lock is kept ✅ FIXED"
			}
			if said == open || (said == closed && !quiet && s != open) {
				s = said
			} else if s == closed && (bracket || start > 0) && oneOf(firstWord(plain(clip(part, 12))), " but however still only partially ") {
				s = open
			}
		}
		start, bracket = i, c == '(' || c == '['
	}
	return s
}

func inCode(b *sdk.Block, from, to int) bool {
	for _, span := range b.Code[:min(len(b.Code), 16)] {
		if span.Start <= from+2 && to <= span.End {
			return true
		}
	}
	return false
}

// sentenceStatus reads a status that opens or ends a paragraph.
func (r *review) sentenceStatus(text string) status {
	if text == "" {
		return unstated
	}
	text = strings.TrimRight(text, ". ")
	if at := strings.LastIndex(text, ". "); at >= 0 && len(text)-at < 120 {
		if s := r.statement(text[at+2:]); s != unstated {
			return s
		}
	}
	if word := firstWord(text); text == "" || !isUpper(text[0]) || strings.HasSuffix(word, ":") || strings.HasSuffix(text, ":") {
		return unstated
	}
	return r.statement(text)
}

func isLoud(word string) bool {
	return len(word) > 3 && isUpper(word[0]) && isUpper(word[1]) && isUpper(word[2])
}

// sentence returns the start of text, up to the end of its first sentence.
func sentence(text string) string {
	text = clip(text, 160)
	if at := strings.Index(text, ". "); at >= 0 {
		return text[:at]
	}
	return text
}

// isClosedSection reports whether a plain title says that what it lists is closed.
func (r *review) isClosedSection(title string) bool {
	return r.cues.has(title, cueClosed) && !r.cues.has(title, cueOpen) && !anyOf(title, " well must should to new ") &&
		(r.cues.ends(title, cueClosed) || strings.Count(title, " ") < 6)
}

// saysNone reports whether the first block of a group says that the group is empty.
func (r *review) saysNone(i int) bool {
	text := sentence(r.blocks[i].Text)
	if r.nodes[i].detail && r.nodes[i].label != "status" {
		return false
	}
	if r.nodes[i].detail {
		text = sentence(r.nodes[i].value)
	}
	if r.isNone(text) || text == "" && r.blocks[i].Kind <= sdk.Item {
		return !anyOf(plain(clip(r.blocks[i].Text, 200)), " still remain except however ") || r.nodes[i].end == i+1 && !strings.HasSuffix(r.blocks[i].Text, ":")
	}
	words := plain(text)
	return anyOf(words, " all both previous previously earlier ") && r.cues.has(words, cueClosed) && !r.cues.has(words, cueOpen)
}

const (
	findingNouns = " issue issues finding findings problem problems concern concerns blocker blockers bug bugs defect defects vulnerability" +
		" vulnerabilities warning warnings suggestion suggestions item items regression regressions nits recommendations criticals risks gaps "
	foundWords = " found identified detected noted observed reported remain remaining outstanding spotted discovered "
)

// isNone tells "No issues found" and "None" from "No limit on retries" and
// "None of the inputs is checked".
func (r *review) isNone(text string) bool {
	head := sentence(text)
	if at := strings.IndexAny(head, "—–;(,"); at > 0 {
		head = head[:at]
	}
	head, _, _ = strings.Cut(head, " - ")
	words := plain(head)
	for _, opening := range [...]string{"there are ", "there were ", "there is ", "i found ", "we found ", "found ", "i see ", "i have "} {
		words = strings.TrimPrefix(words, opening)
	}
	for _, denial := range [...]string{"i did not find any ", "i didn t find any ", "i don t see any ", "i do not see any "} {
		if rest, ok := strings.CutPrefix(words, denial); ok {
			words = "no " + rest
		}
	}
	rest, ok := r.cues.cut(words, cueNone)
	switch {
	case words == "" || (ok && rest == ""):
		return true
	case !ok:
		return false
	case oneOf(firstWord(words), " none nothing "):
		return oneOf(firstWord(rest), foundWords+"that at in for to so this new from worth yet blocking critical major significant else further ")
	case !oneOf(firstWord(words), " no 0 zero "):
		return words[0] >= 0x80 || oneOf(firstWord(rest), " to for here overall problema problème probleme ")
	}
	list := strings.Fields(rest)
	for k, word := range list {
		switch {
		case oneOf(word, findingNouns) && k <= 5:
			if k+1 == len(list) || oneOf(list[k+1], foundWords+"in were was to at for with that from this here or and of have after beyond introduced ") {
				return true
			}
		case oneOf(word, " for on of in when is are to "):
			return false
		case k == len(list)-1:
			return oneOf(word, foundWords+"needed required ")
		}
	}
	return false
}
