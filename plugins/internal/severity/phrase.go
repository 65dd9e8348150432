package severity

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
)

// phrase is a stretch of text between separators, summed up by its kinds of word.
type phrase struct {
	text       string
	start, end int
	before     byte // the separator before it: one of "([):-,.", '*' where bold ends, or 0
	bracket    byte // the '(' or '[' that it stands in, or 0

	level      level
	word       string // the severity as it is written
	levelStart int
	levelEnd   int
	noun       class // singular or plural, by the last noun
	words      int
	others     int // words that say something of their own
	leading    int // those of them that come before the severity
	trailing   int // those of them that come after the last noun

	count     string // a number before the severity: "2 critical"
	number    bool   // a number or id after a word: "Minor 2", "Issue #1"
	digits    string // the first number
	id        string
	attribute bool
	risk      bool
	negated   bool
	measure   bool // the severity measures something else
}

// pure reports whether the phrase is a severity and nothing more.
func (p *phrase) pure() bool { return p.level.value != "" && p.others == 0 && !p.measure }

// counts reports whether the phrase has a number in digits before its severity: "2 critical".
func (p *phrase) counts() bool { return p.count != "" && strings.Contains(p.text, p.count) }

// names reports whether the phrase is a severity, perhaps with a topic and a
// noun for findings: "critical security issue".
func (p *phrase) names() bool {
	switch {
	case p.level.value == "" || p.measure:
		return false
	case p.others == 0:
		return true
	case p.noun == other, p.level.scale && !p.attribute && p.others > p.leading:
		return false
	case p.level.noun != other && p.level.value != Critical: // "compiler warnings"
		return p.leading == 0 && p.noun == plural && p.others <= 3
	case p.noun == singular:
		return p.leading == 0 && p.trailing == 0 && p.others <= 2
	}
	return p.leading <= 2 && p.others-p.trailing <= 3 && p.trailing <= 4
}

// maxPhrases bounds the work on one line. Tags stand near its start or its end.
const maxPhrases = 16

// split appends the phrases of text to list. lead is where bold type ends.
func split(list []phrase, text string, lead int) []phrase {
	var before, bracket byte
	start := 0
	for i := 0; i <= len(text) && len(list) < maxPhrases; {
		if i < len(text) && i != lead && (ascii.IsLetter(text[i]) || text[i] == ' ') {
			i++
			continue
		}
		sep, n := separator(text, i)
		if n == 0 && (i != lead || i == start) {
			i++
			continue
		}
		if n == 0 {
			sep = '*'
		}
		if p := read(text, start, i); p.words > 0 {
			p.before, p.bracket = before, bracket
			list = append(list, p)
			before = 0
		}
		switch sep {
		case '(', '[':
			bracket = sep
		case ')':
			bracket = 0
		}
		if before != ':' {
			before = sep
		}
		i += n
		start = i
	}
	return list
}

// separator returns the kind and length of the separator at i. The end is one too.
func separator(text string, i int) (kind byte, size int) {
	if i == len(text) {
		return '.', 1
	}
	switch r, n := utf8.DecodeRuneInString(text[i:]); r {
	case '(', '（':
		kind, size = '(', n
	case '[', '【':
		kind, size = '[', n
	case ')', ']', '）', '】':
		kind, size = ')', n
	case ':', '：':
		kind, size = ':', n
	case ',', ';', '，', '、', '。':
		kind, size = ',', n
	case '.', '!':
		kind, size = '.', n
	case '|', '-', '/', '=', '—', '–', '·', '•', '→':
		kind, size = '-', n
	}
	if isInName(text[:i], text[i], text[i+1:]) {
		return 0, 0
	}
	return kind, size
}

// isInName reports whether a mark is part of a name, as in "run()", "a.go:3", "std::io" and "re-read".
func isInName(before string, mark byte, after string) bool {
	spaced := after == "" || after[0] == ' '
	switch mark {
	case '(':
		return before != "" && strings.HasPrefix(after, ")")
	case ':':
		return !spaced && (strings.IndexByte("0123456789:/", after[0]) >= 0 || strings.HasSuffix(before, ":"))
	case '.', '!':
		return !spaced
	case '-', '/', '=':
		return !spaced || !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "-")
	}
	return false
}

// maxWords is more than any severity phrase has.
const maxWords = 12

func read(text string, start, end int) phrase {
	for start < end && text[start] == ' ' {
		start++
	}
	for end > start && text[end-1] == ' ' {
		end--
	}
	p := phrase{text: text[start:end], start: start, end: end}
	for at := start; at < end && p.words < maxWords; {
		chunk, _, _ := strings.Cut(text[at:end], " ")
		switch {
		case len(chunk) <= 20 && scan.IsID(chunk) && levelOf(strings.ToLower(chunk)).value == "":
			p.words++
			p.number = true
			p.id = cmp.Or(p.id, chunk)
			if p.words == 1 {
				p.setLevel(levelOfID(chunk), at, at+len(chunk))
			}
			at += len(chunk)
		case isPath(chunk):
			p.words++
			at += len(chunk)
		default:
			for stop := at + len(chunk); at < stop && p.words < maxWords; {
				at = p.readWord(text[:end], at, stop)
			}
		}
		at++
	}
	if p.words >= maxWords {
		p.others += maxWords
		p.trailing += maxWords
	}
	p.word = text[p.levelStart:p.levelEnd]
	return p
}

// readWord takes in the first word of text[at:stop] and returns where it ends.
func (p *phrase) readWord(text string, at, stop int) int {
	start, end := nextWord(text[:stop], at)
	if start == end {
		return stop
	}
	p.words++
	if ascii.IsDigit(text[start]) {
		p.digits = cmp.Or(p.digits, text[start:end])
		isCount := p.words == 1 || strings.EqualFold(text[p.start:start], "found ")
		p.number = p.number || !isCount || strings.HasSuffix(text[:start], "#")
		return end
	}
	word := strings.ToLower(text[start:end])
	if word == "one" {
		p.digits = "1"
		return end
	}
	l := levelOf(word)
	if opensPair(word) {
		if pair, to := pairAt(word, text, end); pair.value != "" {
			l, end = pair, to
		}
	}
	if l.value != "" {
		if p.level.value == "" && !p.number {
			p.count = p.digits
		}
		p.setLevel(l, start, end)
		return end
	}
	followsLevel := p.level.value != "" && start == p.levelEnd+1
	p.measure = p.measure || followsLevel && p.level.measures(word)
	p.tally(word)
	return end
}

// tally counts a word that is no severity by its class.
func (p *phrase) tally(word string) {
	switch c := classOf(word); c {
	case singular, plural:
		p.noun, p.trailing = c, 0
	case attribute:
		p.attribute, p.risk = true, p.risk || word == "risk" || word == "impact"
	case negation:
		p.negated = p.negated || p.level.value == ""
	case other:
		p.others++
		p.trailing++
		if p.level.value == "" {
			p.leading++
		}
	}
}

// pairAt returns the level of a word and the one that follows it in text, and where that ends.
func pairAt(word, text string, at int) (level, int) {
	from, to := nextWord(text, at)
	return levelOf(word + " " + strings.ToLower(text[from:to])), to
}

func opensPair(word string) bool {
	switch word {
	case "must", "should", "could", "non", "not", "nice", "blocks", "required", "mandatory", "sev", "release", "merge":
		return true
	}
	return false
}

func (p *phrase) setLevel(l level, start, end int) {
	if l.noun != other {
		p.noun, p.trailing = l.noun, 0
	}
	if l.value != "" && l.outranks(p.level) {
		p.level, p.levelStart, p.levelEnd = l, start, end
	}
}

// outranks reports whether l is the severity meant when it comes after first,
// as in "P1 (critical)" and "non-blocking: medium".
func (l level) outranks(first level) bool {
	if first.faint {
		return !l.faint && !l.firm
	}
	return first.value == "" || l.firm && first.value != Critical
}

// nextWord returns the bounds of the first word at or after at.
func nextWord(text string, at int) (start, end int) {
	for start = at; start < len(text); {
		r, n := utf8.DecodeRuneInString(text[start:])
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if r >= 0x3000 {
				if n := unspacedWord(text[start:]); n > 0 {
					return start, start + n
				}
			}
			break
		}
		start += n
	}
	for end = start; end < len(text); {
		if ascii.IsLetter(text[end]) {
			end++
			continue
		}
		r, n := utf8.DecodeRuneInString(text[end:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		end += n
	}
	return start, end
}

// isPath reports whether a chunk of text looks like a file name.
func isPath(chunk string) bool {
	dot := strings.LastIndexByte(chunk, '.')
	return dot > 0 && dot+1 < len(chunk) && chunk[dot+1]-'a' < 26
}
