package rust

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verdict/verdict/plugins/internal/outline"
)

var syntax = &outline.Syntax{
	LineComments:   []string{"//"},
	BlockComments:  true,
	NestedComments: true,
	Quotes:         []outline.Quote{{Mark: `"`, Multiline: true}},
	Literal:        literal,
}

// literal reads raw strings, and tells a character from a lifetime.
func literal(s *outline.Scanner, at int) (outline.Kind, int) {
	rest := s.Text[at:]
	if strings.HasPrefix(rest, `'\`) && len(rest) > 3 {
		return outline.String, endOf(s.Text, at+3, "'")
	}
	if rest[0] == '\'' {
		if _, size := utf8.DecodeRuneInString(rest[1:]); strings.HasPrefix(rest[1+size:], "'") {
			return outline.String, at + size + 2
		}
		return outline.Other, s.Word(at + 1)
	}
	end := s.Word(at)
	if !slices.Contains([]string{"r", "br", "cr"}, s.Text[at:end]) {
		return outline.None, 0
	}
	quote := len(s.Text) - len(strings.TrimLeft(s.Text[end:], "#"))
	if !strings.HasPrefix(s.Text[quote:], `"`) {
		return outline.None, 0
	}
	return outline.String, endOf(s.Text, quote+1, `"`+s.Text[end:quote])
}

// endOf returns the offset after the next mark, or -1.
func endOf(text string, from int, mark string) int {
	i := strings.Index(text[from:], mark)
	if i < 0 {
		return -1
	}
	return from + i + len(mark)
}

// item is a declaration with its attributes. Its fields are indexes of tokens.
type item struct {
	first, last int
	attributes  []attribute
	keyword     int // its fn, mod, impl and so on; -1 if it has none
	body        int // the brace that opens its body; -1 if it has none
}

type attribute struct {
	first, last int
	text        string // what is in its brackets, without spaces
}

// items lists those from one token up to another. An inner attribute is an item of its own.
func items(c *outline.Code, i, end int) []item {
	var all []item
	for i < end {
		it := item{first: i, keyword: -1, body: -1}
		if c.Reads(i, "#", "!", "[") {
			it.attributes = []attribute{attributeAt(c, i, i+2)}
			it.last = it.attributes[0].last
		} else {
			for ; c.Reads(i, "#", "["); i = c.Next(i + 1) {
				it.attributes = append(it.attributes, attributeAt(c, i, i+1))
			}
			it.read(c, i, end)
		}
		all, i = append(all, it), it.last+1
	}
	return all
}

func attributeAt(c *outline.Code, first, open int) attribute {
	last := c.At(open).Match
	return attribute{first, last, strings.Join(strings.Fields(c.Source(open+1, last-1)), "")}
}

// read finds the item's parts, from the token after its attributes.
func (it *item) read(c *outline.Code, i, end int) {
	stop := c.Find(i, end, ";", "{", "=")
	if stop < 0 {
		it.last = end - 1
		return
	}
	it.keyword = c.Find(i, stop, "fn", "mod", "impl", "trait", "use", "struct", "enum", "type", "static")
	isValue := it.keyword < 0 || c.At(it.keyword).Is("use", "type", "static") || c.Reads(it.keyword, "fn", "(")
	switch {
	case c.At(stop).Is("=") && !isValue: // as in Iterator<Item = u8>
		stop = c.Find(stop, end, ";", "{")
	case c.At(stop).Is("=") || c.At(it.keyword).Is("use"):
		stop = c.Find(stop, end, ";")
	}
	if stop < 0 {
		it.last = end - 1
		return
	}
	if it.last = c.At(stop).Match; c.At(stop).Is("{") {
		it.body = stop
	}
}

func (it item) has(matches func(attribute string) bool) bool {
	return slices.ContainsFunc(it.attributes, func(a attribute) bool { return matches(a.text) })
}

// marksTest recognises #[test], #[tokio::test], #[rstest] and their like.
func marksTest(attribute string) bool {
	name, _, _ := strings.Cut(attribute, "(")
	return (strings.HasSuffix(name, "test") || name == "test_case" || name == "quickcheck") && !strings.Contains(name, "=")
}

func onlyInTests(attribute string) bool {
	return marksTest(attribute) || attribute == "cfg(test)" || strings.HasPrefix(attribute, "cfg(all(test")
}
