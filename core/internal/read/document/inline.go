package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// htmlMarks gives the markdown for the HTML that agents mix into it.
var htmlMarks = [...][2]string{
	{"<b>", "**"}, {"</b>", "**"}, {"<strong>", "**"}, {"</strong>", "**"},
	{"<summary>", "**"}, {"</summary>", "**"}, {"<details>", ""}, {"<details open>", ""}, {"</details>", ""},
	{"<i>", ""}, {"</i>", ""}, {"<em>", ""}, {"</em>", ""}, {"<code>", ""}, {"</code>", ""},
	{"<p>", ""}, {"</p>", ""}, {"<ul>", ""}, {"</ul>", ""}, {"<ol>", ""}, {"</ol>", ""}, {"</li>", " "},
	{"<br>", " "}, {"<br/>", " "}, {"<br />", " "},
	{"&nbsp;", " "}, {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", `"`},
}

// shortcodes gives the emoji that rank or close a finding by their names.
var shortcodes = [...][2]string{
	{":red_circle:", "🔴"}, {":orange_circle:", "🟠"}, {":yellow_circle:", "🟡"}, {":green_circle:", "🟢"}, {":large_blue_circle:", "🔵"},
	{":rotating_light:", "🚨"}, {":no_entry:", "⛔"}, {":warning:", "⚠"}, {":bulb:", "💡"}, {":white_check_mark:", "✅"},
}

// inline makes a Line block of one line's text, taking the markup out of it.
func inline(text string) sdk.Block {
	c := cleaner{src: strings.TrimSpace(text), struck: -1, linkEnd: -1}
	c.out = make([]byte, 0, len(c.src))
	for i := 0; i < len(c.src); {
		i += c.step(i)
	}
	b := c.block
	b.Text, b.Emoji = c.src, string(c.emoji)
	if string(c.out) != c.src { // a line with no markup needs no copy
		b.Text = strings.TrimRight(string(c.out), " ")
	}
	b.Lead = len(strings.TrimRight(b.Text[:min(b.Lead, len(b.Text))], " "))
	for _, spans := range [...][]sdk.Span{b.Code, b.Struck} {
		for i, span := range spans {
			spans[i] = sdk.Span{Start: min(span.Start, len(b.Text)), End: min(span.End, len(b.Text))}
		}
	}
	return b
}

type cleaner struct {
	src        string
	out, emoji []byte
	block      sdk.Block

	bold, boldLeads bool
	struck          int    // where the open strike-through starts in out, or -1
	emphasis        string // the open "*", "_" or "__"
	linkEnd         int    // where the open link's text ends in src, or -1
	seen            map[string]int
}

// step reads what stands at i and returns its length.
func (c *cleaner) step(i int) int {
	if n := c.markup(i); n > 0 {
		return n
	}
	n := plainLength(c.src[i:])
	c.out = append(c.out, c.src[i:i+n]...)
	return n
}

// markup reads what stands at i if it is more than plain text, and returns its length or else 0.
func (c *cleaner) markup(i int) int {
	if i == c.linkEnd {
		return c.find(i, ")") + 1 - i
	}
	switch rest := c.src[i:]; rest[0] {
	case ' ', '\t':
		c.space()
		return 1
	case ':':
		return c.shortcode(rest)
	case '\\':
		return c.escaped(rest)
	case '`':
		return c.code(i)
	case '*', '_':
		return c.emphasise(i)
	case '~':
		return c.strike(rest)
	case '[':
		return c.link(i)
	case '<', '&':
		return c.html(rest)
	default:
		return c.symbol(rest)
	}
}

// plainLength measures the first character of a text, with the letters and single spaces that follow it.
func plainLength(text string) int {
	_, n := utf8.DecodeRuneInString(text)
	for n < len(text) && (ascii.IsLetter(text[n]) || (text[n] == ' ' && text[n-1] != ' ')) {
		n++
	}
	return n
}

func (c *cleaner) shortcode(rest string) int {
	for _, code := range shortcodes {
		if strings.HasPrefix(rest, code[0]) {
			c.emoji = append(c.emoji, code[1]...)
			return len(code[0])
		}
	}
	return 0
}

func (c *cleaner) escaped(rest string) int {
	if len(rest) < 2 || !strings.Contains("\\`*_{}[]()#+-.!|<>~", rest[1:2]) {
		return 0
	}
	c.out = append(c.out, rest[1])
	return 2
}

func (c *cleaner) strike(rest string) int {
	switch {
	case !strings.HasPrefix(rest, "~~"):
		return 0
	case c.struck < 0:
		c.struck = len(c.out)
	default:
		c.block.Struck, c.struck = append(c.block.Struck, sdk.Span{Start: c.struck, End: len(c.out)}), -1
	}
	return 2
}

// link reads the bracket that opens a link's text.
func (c *cleaner) link(i int) int {
	end := c.find(i, "]")
	if end < 0 || !strings.HasPrefix(c.src[end:], "](") || c.find(end, ")") < 0 {
		return 0
	}
	c.linkEnd = end
	return 1
}

// symbol reads an emoji, or one of the invisible characters that shape one.
func (c *cleaner) symbol(rest string) int {
	const variationSelector, joiner, keycap = 0xfe0f, 0x200d, 0x20e3
	switch r, size := utf8.DecodeRuneInString(rest); {
	case r < utf8.RuneSelf:
	case r == variationSelector || r == joiner || r == keycap:
		return size
	case unicode.Is(emoji, r):
		c.emoji = append(c.emoji, rest[:size]...)
		return size
	}
	return 0
}

func (c *cleaner) space() {
	if len(c.out) > 0 && c.out[len(c.out)-1] != ' ' {
		c.out = append(c.out, ' ')
	}
}

// find returns the offset of the next mark at or after from, or -1. It
// remembers the answer, which keeps a line of unclosed marks linear.
func (c *cleaner) find(from int, mark string) int {
	if at, ok := c.seen[mark]; ok && (at < 0 || at >= from) {
		return at
	}
	at := strings.Index(c.src[from:], mark)
	if at >= 0 {
		at += from
	}
	if len(c.src) > 256 {
		if c.seen == nil {
			c.seen = map[string]int{}
		}
		c.seen[mark] = at
	}
	return at
}

func (c *cleaner) run(i int) string {
	rest := c.src[i:]
	return rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
}

func (c *cleaner) code(i int) int {
	mark := c.run(i)
	end := -1
	if len(mark) <= 3 {
		end = c.find(i+len(mark), mark)
	}
	if end < 0 {
		c.out = append(c.out, mark...)
		return len(mark)
	}
	start := len(c.out)
	c.out = append(c.out, strings.TrimSpace(c.src[i+len(mark):end])...)
	c.block.Code = append(c.block.Code, sdk.Span{Start: start, End: len(c.out)})
	return end + len(mark) - i
}

// emphasise reads a run of asterisks or underscores. Those in globs, products
// and identifiers stay.
func (c *cleaner) emphasise(i int) int {
	mark := c.run(i)
	end := i + len(mark)
	before, after := byte(' '), byte(' ')
	if i > 0 {
		before = c.src[i-1]
	}
	if end < len(c.src) {
		after = c.src[end]
	}
	isInGlob, isProduct := before == '/' || after == '/', before == ' ' && after == ' '
	mayBeBold := c.bold || (!isInGlob && !isProduct)
	opensWord := !isWordByte(before) && (isWordByte(after) || (after == '(' && strings.HasSuffix(c.src, ")"+mark)))
	switch {
	case strings.HasPrefix(mark, "**") && mayBeBold:
		c.toggleBold()
	case mark == c.emphasis && !isWordByte(after):
		c.setEmphasis("", mark)
	case c.emphasis == "" && opensWord && c.closesEmphasis(end, mark):
		c.setEmphasis(mark, mark)
	default:
		c.out = append(c.out, mark...)
	}
	return len(mark)
}

// setEmphasis opens or closes an emphasis with a mark. Two underscores make it bold.
func (c *cleaner) setEmphasis(open, mark string) {
	c.emphasis = open
	if mark == "__" {
		c.toggleBold()
	}
}

func (c *cleaner) closesEmphasis(from int, mark string) bool {
	if len(mark) > 2 {
		return false
	}
	at := c.find(from, mark)
	if at < 0 || c.src[at-1] == ' ' {
		return false
	}
	after := strings.TrimPrefix(c.src[at+len(mark):], ".")
	return after == "" || !isWordByte(after[0])
}

func (c *cleaner) toggleBold() {
	if c.bold = !c.bold; c.bold {
		c.boldLeads = len(c.out) == 0
	} else if c.boldLeads {
		c.block.Lead = len(c.out)
	}
}

func (c *cleaner) html(rest string) int {
	for _, m := range htmlMarks {
		if !strings.HasPrefix(rest, m[0]) {
			continue
		}
		switch m[1] {
		case "**":
			c.toggleBold()
		case " ":
			c.space()
		default:
			c.out = append(c.out, m[1]...)
		}
		return len(m[0])
	}
	return 0
}

func isWordByte(c byte) bool { return ascii.IsLetter(c) || ascii.IsDigit(c) || c >= utf8.RuneSelf }

var emoji = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: '‼', Hi: '‼', Stride: 1}, {Lo: '⁉', Hi: '⁉', Stride: 1}, {Lo: 'ℹ', Hi: 'ℹ', Stride: 1},
		{Lo: 0x23e9, Hi: 0x23fa, Stride: 1}, {Lo: 0x2600, Hi: 0x27bf, Stride: 1}, {Lo: 0x2b00, Hi: 0x2bff, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x1f000, Hi: 0x1faff, Stride: 1}},
}
