package document

import (
	"strings"
	"unicode/utf8"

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
	rest := c.src[i:]
	switch ch := rest[0]; {
	case isWordByte(ch) && ch < utf8.RuneSelf:
		n := 1
		for n < len(rest) && (rest[n]|0x20-'a' < 26 || (rest[n] == ' ' && rest[n-1] != ' ')) {
			n++
		}
		c.out = append(c.out, rest[:n]...)
		return n
	case ch == ':' && len(rest) > 6 && rest[1]-'a' < 26:
		for _, code := range shortcodes {
			if strings.HasPrefix(rest, code[0]) {
				c.emoji = append(c.emoji, code[1]...)
				return len(code[0])
			}
		}
	case i == c.linkEnd:
		return c.find(i, ")") + 1 - i
	case ch == ' ' || ch == '\t':
		c.space()
		return 1
	case ch == '\\' && len(rest) > 1 && strings.IndexByte("\\`*_{}[]()#+-.!|<>~", rest[1]) >= 0:
		c.out = append(c.out, rest[1])
		return 2
	case ch == '`':
		return c.code(i)
	case ch == '*' || ch == '_':
		return c.emphasise(i)
	case strings.HasPrefix(rest, "~~"):
		if c.struck >= 0 {
			c.block.Struck = append(c.block.Struck, sdk.Span{Start: c.struck, End: len(c.out)})
			c.struck = -1
		} else {
			c.struck = len(c.out)
		}
		return 2
	case ch == '[':
		if end := c.find(i, "]"); end > 0 && strings.HasPrefix(c.src[end:], "](") && c.find(end, ")") > 0 {
			c.linkEnd = end
			return 1
		}
	case ch == '<' || ch == '&':
		if n := c.html(rest); n > 0 {
			return n
		}
	case ch >= utf8.RuneSelf:
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == 0xfe0f || r == 0x200d || r == 0x20e3:
		case isEmoji(r):
			c.emoji = append(c.emoji, rest[:size]...)
		default:
			c.out = append(c.out, rest[:size]...)
		}
		return size
	}
	c.out = append(c.out, rest[0])
	return 1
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
	switch {
	case mark[0] == '*' && len(mark) > 1 && (c.bold || (after != '/' && before != '/' && (after != ' ' || before != ' '))):
		c.toggleBold()
	case mark == c.emphasis && !isWordByte(after):
		c.emphasis = ""
		if mark == "__" {
			c.toggleBold()
		}
	case c.emphasis == "" && len(mark) <= 2 && !isWordByte(before) && (isWordByte(after) || after == '(' && strings.HasSuffix(c.src, ")"+mark)) && c.closesEmphasis(end, mark):
		c.emphasis = mark
		if mark == "__" {
			c.toggleBold()
		}
	default:
		c.out = append(c.out, mark...)
	}
	return len(mark)
}

func (c *cleaner) closesEmphasis(from int, mark string) bool {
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

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c >= utf8.RuneSelf }

func isEmoji(r rune) bool {
	return (r >= 0x1f000 && r <= 0x1faff) || (r >= 0x2600 && r <= 0x27bf) || (r >= 0x2b00 && r <= 0x2bff) ||
		(r >= 0x23e9 && r <= 0x23fa) || r == 0x2139 || r == 0x203c || r == 0x2049
}
