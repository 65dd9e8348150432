package phrase

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// Word is a word that was found. The cursor stands after it.
type Word struct {
	Slot
	Start int
}

// Words yields each place in a report where one of the words stands.
func Words(report *sdk.Report, words ...string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		s := newSieve(words)
		for i := range report.Blocks {
			c := Cursor{Text: report.Blocks[i].Text}
			for start := s.next(&c, words); start >= 0; start = s.next(&c, words) {
				if !yield(Word{Slot{Cursor: c, Block: i}, start}) {
					return
				}
			}
		}
	}
}

// Brackets yields the place after each "(" in a report, with the bracket as the word.
func Brackets(report *sdk.Report) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i := range report.Blocks {
			s := Slot{Cursor: Cursor{Text: report.Blocks[i].Text}, Block: i}
			for n := strings.IndexByte(s.Rest(), '('); n >= 0; n = strings.IndexByte(s.Rest(), '(') {
				if s.At += n + 1; !yield(Word{s, s.At - 1}) {
					return
				}
			}
		}
	}
}

// Find yields where each of the words starts and ends in a short text.
func Find(text string, words ...string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for c := (Cursor{Text: text}); c.At < len(text); {
			if start := c.At; !c.takeWord(words) {
				c.At++
			} else if !yield(start, c.At) {
				return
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

// takeWord is Take, if a word starts right at the cursor.
func (c *Cursor) takeWord(words []string) bool {
	return ascii.IsLetter(c.Text[c.At]) && isBoundary(c.Text, c.At) && c.Take(words...)
}

// A sieve rules out most places in a text by the first four letters of some words. It is the
// shift-or search, with a lane of bits for each letter and a bit in each lane for each word.
// Its index is a letter's low five bits, which are the same in either case.
type sieve [32]uint64

const lanes, laneBits = 4, 16

func newSieve(words []string) *sieve {
	var s sieve
	var anything uint64 // the places from a word's end, space or apostrophe on
	for n, word := range words {
		isLetter := true
		for lane := range lanes {
			bit := uint64(1) << (lane*laneBits + n%laneBits)
			if isLetter = isLetter && lane < len(word) && ascii.IsLetter(word[lane]); isLetter {
				s[word[lane]&31] |= bit
			} else {
				anything |= bit
			}
		}
	}
	for i := range s {
		s[i] = ^(s[i] | anything)
	}
	return &s
}

// next moves the cursor past the next of the words, and returns where that starts, or -1.
func (s *sieve) next(c *Cursor, words []string) int {
	const noneFit = (1<<laneBits - 1) << ((lanes - 1) * laneBits)
	text, misfits := c.Text, ^uint64(0)
	takeUpTo := func(last int) bool {
		c.At = last - (lanes - 1)
		return c.takeWord(words)
	}
	for i := uint(c.At); i < uint(len(text)); i++ {
		if misfits = misfits<<laneBits | s[text[i]&31]; misfits < noneFit && takeUpTo(int(i)) {
			return int(i) - (lanes - 1)
		}
	}
	for i := len(text); i < len(text)+lanes-1; i++ { // a short word may end the text
		if misfits <<= laneBits; misfits < noneFit && takeUpTo(i) {
			return i - (lanes - 1)
		}
	}
	return -1
}
