package document

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// readBareJSON reads JSON that opens the current line. JSON that is cut off or
// malformed is never mended: it becomes code, so that no value is read from it.
func (s *scanner) readBareJSON(rest string) bool {
	start := s.pos + len(s.peek()) - len(rest)
	if start < s.notJSON || !startsAsJSON(s.src[start:]) {
		return false
	}
	end, ok := s.parseJSON(start, len(s.src), s.parent())
	if ok {
		s.advance(end)
		s.skipSpaces()
		return true
	}
	line := s.line
	for s.advance(end); s.pos < len(s.src); s.skipLine() {
		if below := s.peek(); s.src[s.pos-1] == '\n' && (below == "" || strings.IndexByte(" \t\"'{}[]", below[0]) < 0) {
			break
		}
	}
	s.add(sdk.Block{Kind: sdk.Code, Language: "json", Line: line, Text: strings.TrimRight(s.src[start:s.pos], "\n")}, s.parent())
	return true
}

// readFencedJSON reads a fence's content, up to end, if all of it is JSON.
func (s *scanner) readFencedJSON(language string, end int) bool {
	if language != "" && !strings.HasPrefix(language, "json") {
		return false
	}
	first := len(s.blocks)
	p := jsonParser{scanner: s, text: s.src[:end], at: s.pos, row: s.line}
	for p.space(); p.at < end; p.space() {
		if !startsAsJSON(p.text[p.at:]) || !p.value("", s.parent(), 1) {
			s.blocks = s.blocks[:first]
			return false
		}
	}
	return len(s.blocks) > first
}

// isJSON reports whether a whole JSON object starts at an offset in the current line.
func (s *scanner) isJSON(at int) bool {
	if at < s.notJSON || !startsAsJSON(s.src[at:]) {
		return false
	}
	first := len(s.blocks)
	_, ok := s.parseJSON(at, len(s.src), -1)
	s.blocks = s.blocks[:first]
	return ok
}

// parseJSON adds the blocks of the value at start, which is on the current
// line, and returns where it ends. On failure it adds nothing.
func (s *scanner) parseJSON(start, limit, parent int) (end int, ok bool) {
	first := len(s.blocks)
	p := jsonParser{scanner: s, text: s.src[:limit], at: start, row: s.line}
	if ok = p.value("", parent, 1); !ok {
		s.blocks, s.notJSON = s.blocks[:first], p.at
	}
	return p.at, ok
}

// startsAsJSON tells JSON from prose in brackets and from code in braces.
func startsAsJSON(text string) bool {
	inner := strings.TrimLeft(text[:min(len(text), 4*MaxDepth)], "[ \t\n")
	if inner == "" || inner[0] != '{' {
		return strings.Count(text[:min(len(text), 4*MaxDepth)-len(inner)], "[") > MaxDepth
	}
	inner = strings.TrimLeft(inner[1:], " \t\n")
	if inner != "" && strings.IndexByte(`"'/`, inner[0]) >= 0 {
		return true
	}
	key := wordLength(inner)
	return key > 0 && strings.HasPrefix(inner[key:], ":")
}

// jsonParser reads JSON as agents write it: comments, single quotes, bare keys,
// trailing commas and line breaks in strings are fine.
type jsonParser struct {
	*scanner
	text    string
	at, row int
}

func (p *jsonParser) move(n int) {
	p.row += strings.Count(p.text[p.at:p.at+n], "\n")
	p.at += n
}

func (p *jsonParser) space() {
	for {
		rest := p.text[p.at:]
		n := len(rest) - len(strings.TrimLeft(rest, " \t\n"))
		if strings.HasPrefix(rest, "//") {
			n = len(text.FirstLine(rest))
		} else if strings.HasPrefix(rest, "/*") {
			comment, _, _ := strings.Cut(rest, "*/")
			n = min(len(comment)+2, len(rest))
		}
		if n == 0 {
			return
		}
		p.move(n)
	}
}

func (p *jsonParser) eat(c byte) bool {
	if p.space(); p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *jsonParser) value(key string, parent, depth int) bool {
	p.space()
	b := sdk.Block{Kind: sdk.Value, Label: key, Line: p.row}
	var closer byte
	switch {
	case p.eat('{'):
		b.Kind, closer = sdk.Object, '}'
	case p.eat('['):
		b.Kind, closer = sdk.Array, ']'
	default:
		var ok bool
		b.Text, ok = p.scalar()
		p.add(b, parent)
		return ok
	}
	if depth > MaxDepth {
		p.err = ErrTooDeep
		return false
	}
	self := p.add(b, parent)
	for !p.eat(closer) {
		name, ok := "", true
		if closer == '}' {
			name, ok = p.scalar()
			ok = ok && p.eat(':')
		}
		if !ok || !p.value(name, self, depth+1) {
			return false
		}
		if !p.eat(',') {
			return p.eat(closer)
		}
	}
	return true
}

// scalar reads a quoted string or a bare word.
func (p *jsonParser) scalar() (string, bool) {
	rest := p.text[p.at:]
	if rest == "" || (rest[0] != '"' && rest[0] != '\'') {
		n := wordLength(rest)
		p.at += n
		return rest[:n], n > 0
	}
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			p.move(i + 1)
			return unescape(rest[1:i]), true
		}
	}
	p.move(len(rest))
	return "", false
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; !isWordByte(c) && strings.IndexByte("_.+-%", c) < 0 {
			return i
		}
	}
	return len(text)
}

// unescape resolves backslashes. Control characters are left out, as in Decode.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			out.WriteByte(text[i])
			continue
		}
		i++
		switch text[i] {
		case 'n':
			out.WriteByte('\n')
		case 't':
			out.WriteByte('\t')
		case 'r', 'b', 'f':
		case 'u':
			r, n := unicodeEscape(text[i-1:])
			if r >= 0xa0 || (r >= ' ' && r < 0x7f) {
				out.WriteRune(r)
			}
			i += n - 2
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// unicodeEscape reads `\uXXXX`, or a surrogate pair of them, and returns its length.
func unicodeEscape(text string) (rune, int) {
	unit := func(text string) rune {
		if len(text) >= 6 && text[:2] == `\u` {
			if n, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	r := unit(text)
	if r < 0 {
		return 'u', 2
	}
	if low := unit(text[6:]); utf16.IsSurrogate(r) && low >= 0 {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}
