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
		return outline.String, s.Through(at+3, "'")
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
	return outline.String, s.Through(quote+1, `"`+s.Text[end:quote])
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

// declaredTypes returns the structs, enums and aliases from one token up to another, by name.
// A name that is declared twice depends on the platform, and is left out.
func declaredTypes(code *outline.Code, first, end int) map[string]*item {
	types := map[string]*item{}
	for _, it := range items(code, first, end) {
		if !code.At(it.keyword).Is("struct", "enum", "type") {
			continue
		}
		name := code.At(it.keyword + 1).Text
		_, isTwice := types[name]
		if types[name] = &it; isTwice {
			types[name] = nil
		}
	}
	return types
}

// listed returns where each entry in a bracket starts, after its "pub" and any attribute but a cfg.
func (r reader) listed(open int) (starts []int) {
	for i := open + 1; i < r.At(open).Match; i++ {
		for r.Reads(i, "#", "[") && !r.At(i+2).Is("cfg") {
			i = r.Next(i + 1)
		}
		if r.Reads(i, "pub", "(") {
			i = r.Next(i + 1)
		} else if r.At(i).Is("pub") {
			i++
		}
		starts = append(starts, i)
		for i < r.At(open).Match && !r.At(i).Is(",") {
			i = max(r.Next(i), r.Angled(i)+1)
		}
	}
	return starts
}

// typeEnd returns the token after the type, or the parameter, that starts at i.
func (r reader) typeEnd(i int) int {
	for i < len(r.Tokens) && !r.At(i).Is(",", ";", ">", ")", "]", "{", "}", "where") {
		i = max(r.Next(i), r.Angled(i)+1)
	}
	return i
}

// afterPath returns the last name of a path such as fmt::Result.
func (r reader) afterPath(i int) int {
	for r.At(i).Kind == outline.Word && r.At(i+1).Is("::") {
		i += 2
	}
	return i
}

// referent returns the type that the "&" at i refers to.
func (r reader) referent(i int) int {
	i++
	for r.At(i).Kind == outline.Other || r.At(i).Is("mut") { // a lifetime is of that kind
		i++
	}
	return i
}

// written returns the text of some tokens, without spaces.
func (r reader) written(first, last int) string {
	return strings.Join(strings.Fields(r.Source(first, last)), "")
}
