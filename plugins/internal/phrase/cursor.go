// Package phrase scans the labels, numbers and decision words that the
// confidence and decision patterns share. Case never matters, and every look
// to the left or right is bounded, so a pattern is linear in its input.
package phrase

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
)

// Cursor is a position in a block's text.
type Cursor struct {
	Text string
	At   int
}

// Rest returns the text that has not been read.
func (c *Cursor) Rest() string { return c.Text[c.At:] }

// Take moves past any spaces and the first of phrases that follows them. The
// phrases are in lower case, and a space in one also stands for "_" or "-".
func (c *Cursor) Take(phrases ...string) bool {
	at := c.afterSpaces()
	for _, p := range phrases {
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
	return i == 0 || !ascii.IsLetter(text[i-1]) || !ascii.IsLetter(text[i]) || (text[i-1] >= 'a' && text[i] < 'a')
}

// Find yields where each of the words starts and ends in text.
func Find(text string, words ...string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		// The low bits of two letters, which are the same in either case, rule out most places.
		var pairs [32]uint32
		for _, word := range words {
			if len(word) > 1 && ascii.IsLetter(word[1]) {
				pairs[word[0]&31] |= 1 << (word[1] & 31)
			} else {
				pairs[word[0]&31] = 1<<32 - 1
			}
		}
		for i := 0; i < len(text); i++ {
			if (i+1 < len(text) && pairs[text[i]&31]>>(text[i+1]&31)&1 == 0) || !ascii.IsLetter(text[i]) || !isBoundary(text, i) {
				continue
			}
			if c := (Cursor{text, i}); c.Take(words...) {
				if !yield(i, c.At) {
					return
				}
				i = c.At - 1
			}
		}
	}
}

// Has reports whether text holds any of the words.
func Has(text string, words ...string) bool {
	for range Find(text, words...) {
		return true
	}
	return false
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
	for ; start > 0 && at-start < reach; start-- {
		c, before := text[start-1], text[:start]
		if strings.IndexByte("\n,;:!?|([<>\"", c) >= 0 || (c == '.' && (start == len(text) || !ascii.IsDigit(text[start]))) ||
			strings.HasSuffix(before, " - ") || strings.HasSuffix(before, "—") || strings.HasSuffix(before, "–") ||
			strings.HasSuffix(before, "“") || strings.HasSuffix(before, "·") || strings.HasSuffix(before, " '") {
			break
		}
	}
	for start < at && (text[start] == ' ' || text[start]&0xc0 == 0x80) {
		start++
	}
	return start
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

func isAlphanumeric(c byte) bool { return ascii.IsLetter(c) || ascii.IsDigit(c) }
