// Package phrase scans the labels, numbers and decision words that the
// confidence and decision patterns share. Case never matters, and every look
// to the left or right is bounded, so a pattern is linear in its input.
package phrase

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
)

// Cursor is a position in a block's text.
type Cursor struct {
	Text string
	At   int
}

// Rest returns the text that has not been read.
func (c *Cursor) Rest() string { return c.Text[c.At:] }

// Ahead returns at most n bytes of it.
func (c *Cursor) Ahead(n int) string { return c.Text[c.At:min(c.At+n, len(c.Text))] }

// Take moves past any spaces and the first of phrases that follows them. The
// phrases are in lower case, and a space in one also stands for "_" or "-".
func (c *Cursor) Take(phrases ...string) bool {
	at := c.afterSpaces()
	if at == len(c.Text) {
		return false
	}
	first := lower(c.Text[at])
	for _, p := range phrases {
		if p[0] != first && p[0] != '\'' {
			continue
		}
		if n := length(c.Text[at:], p); n > 0 {
			c.At = at + n
			return true
		}
	}
	return false
}

// Sees is Take without the move.
func (c *Cursor) Sees(phrases ...string) bool {
	ahead := *c
	return ahead.Take(phrases...)
}

// Try reports whether some steps succeed. If they do not, it moves the cursor back.
func (c *Cursor) Try(steps func() bool) bool {
	at := c.At
	if steps() {
		return true
	}
	c.At = at
	return false
}

// Skip takes any of phrases, several times over, and then any spaces.
func (c *Cursor) Skip(phrases ...string) {
	for n := 0; n < 8 && c.Take(phrases...); {
		n++
	}
	c.At = c.afterSpaces()
}

// AtBreak reports whether the clause ends here, with no word or number next.
func (c *Cursor) AtBreak() bool {
	at := c.afterSpaces()
	return at == len(c.Text) || !isAlphanumeric(c.Text[at])
}

// AtEnd reports whether only closing punctuation is left.
func (c *Cursor) AtEnd() bool { return len(c.Rest()) < 8 && strings.Trim(c.Rest(), " .!:") == "" }

// inWord reports whether a letter or a digit follows directly.
func (c *Cursor) inWord() bool { return c.At < len(c.Text) && isAlphanumeric(c.Text[c.At]) }

// joins reports whether one of the marks follows directly, and then a byte of a class: ".3", "_all".
func (c *Cursor) joins(marks string, class func(byte) bool) bool {
	rest := c.Rest()
	return len(rest) > 1 && strings.IndexByte(marks, rest[0]) >= 0 && class(rest[1])
}

func (c *Cursor) afterSpaces() int {
	at := c.At
	for at < len(c.Text) && c.Text[at] == ' ' {
		at++
	}
	return at
}

// length returns how many bytes at the start of text spell the phrase, or 0.
func length(text, phrase string) int {
	n := 0
	for i := range len(phrase) {
		switch want := phrase[i]; {
		case n == len(text):
			return 0
		case lower(text[n]) == want, want == ' ' && (text[n] == '_' || text[n] == '-'):
			n++
		case want == '\'' && strings.HasPrefix(text[n:], "’"):
			n += len("’")
		default:
			return 0
		}
	}
	if n < len(text) && ascii.IsLetter(text[n-1]) && !isBoundary(text, n) {
		return 0
	}
	return n
}

// isBoundary reports whether a word can start or end at i, in camelCase too.
func isBoundary(text string, i int) bool {
	if i == 0 || !ascii.IsLetter(text[i-1]) {
		return true
	}
	isHump := ascii.IsLower(text[i-1]) && ascii.IsUpper(text[i])
	return isHump || !ascii.IsLetter(text[i])
}

// Only reports whether text is made of these phrases alone.
func Only(text string, phrases ...string) bool {
	c := Cursor{Text: text}
	for !c.AtEnd() {
		if !c.Take(phrases...) && !c.Take("_", "-") {
			return false
		}
	}
	return true
}

// reach is the most bytes that a label or a subject may have.
const reach = 96

// ClauseStart returns where the clause that holds offset at begins.
func ClauseStart(text string, at int) int {
	start := at
	for start > 0 && at-start < reach && !followsClause(text, start) {
		start--
	}
	for start < at && (text[start] == ' ' || text[start]&0xc0 == 0x80) {
		start++
	}
	return start
}

func followsClause(text string, at int) bool {
	switch c := text[at-1]; {
	case isAlphanumeric(c):
		return false
	case c == '.':
		return at == len(text) || !ascii.IsDigit(text[at])
	}
	return strings.IndexByte("\n,;:!?|([<>\"", text[at-1]) >= 0 || scan.Ends(text[:at], " - ", "—", "–", "“", "·", " '")
}

func lower(c byte) byte {
	if ascii.IsUpper(c) {
		return c | 0x20
	}
	return c
}

func isAlphanumeric(c byte) bool { return ascii.IsLetter(c) || ascii.IsDigit(c) }
