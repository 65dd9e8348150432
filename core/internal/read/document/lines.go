package document

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// next reads one line, or the several that make up a fence or a piece of JSON.
func (s *scanner) next() {
	if !s.aside && s.readAside() {
		return
	}
	indent, rest := s.openLine()
	joined := s.joined
	s.joined = false
	if strings.TrimSpace(rest) == "" {
		s.table = -1
		s.skipLine()
		return
	}
	if s.readTable(indent, rest) {
		return
	}
	s.closeItems(indent)
	marker := listMarker(rest)
	continuesText := joined || len(s.items) > 0
	switch {
	case !s.quoted && s.readFence(rest):
	case isRule(rest):
		s.readRule(rest, joined)
	case indent >= 4 && !continuesText && marker == "" && rest[0] != '{':
		s.readIndented()
	case headingLevel(rest) > 0:
		level := headingLevel(rest)
		b := inline(trimClosingHashes(rest[level:]))
		b.Kind, b.Level = sdk.Heading, level
		s.openSection(b, level)
		s.skipLine()
	case len(rest) > 4 && rest[:2] == "<h" && rest[2]-'1' < 6 && rest[3] == '>':
		text, tail, _ := strings.Cut(rest[4:], "</h"+rest[2:4])
		b := inline(text + " " + tail)
		b.Kind, b.Level = sdk.Heading, int(rest[2]-'0')
		s.openSection(b, b.Level)
		s.skipLine()
	case marker != "":
		s.readItem(indent, marker, rest)
	default:
		s.readProse(rest, joined)
	}
}

// openLine takes the indentation and any quotation marks off the current line.
func (s *scanner) openLine() (indent int, rest string) {
	indent, rest = indentOf(s.peek())
	indent = max(indent-s.margin, 0)
	if n := len(s.items); n > 0 && s.isMidLine() { // what follows JSON on an item's line stays in the item
		indent = s.items[n-1].indent + 1
	}
	quoted := false
	for depth := 1; strings.HasPrefix(rest, ">") && !strings.HasPrefix(rest, ">="); depth++ {
		if depth > MaxDepth {
			s.err = ErrTooDeep
			break
		}
		var inner int
		inner, rest = indentOf(strings.TrimPrefix(rest[1:], " "))
		indent += inner
		quoted = true
	}
	// A callout, "> [!CAUTION]", looks like a quotation but is the writer's own.
	if quoted && !s.quoted && slices.Contains([]string{"[!CAUTION]", "[!WARNING]", "[!IMPORTANT]"}, strings.TrimSpace(rest)) {
		s.callout, rest = true, ""
	}
	s.callout = s.callout && quoted
	quoted = quoted && !s.callout
	if quoted != s.quoted {
		s.quoted, s.joined, s.table = quoted, false, -1
	}
	return indent, rest
}

// openSection adds a heading or a title. A quoted one is not the writer's own
// structure, and a title inside a list item is part of that item.
func (s *scanner) openSection(b sdk.Block, level int) {
	if s.quoted || (level == titleLevel && len(s.items) > 0) {
		s.add(b, s.parent())
		return
	}
	s.closeSections(level)
	s.sections = append(s.sections, section{s.add(b, s.parent()), level})
}

// readRule adds a rule, or makes a heading of the lone line that it underlines.
func (s *scanner) readRule(rest string, joined bool) {
	last := len(s.blocks) - 1
	underlines := joined && !s.quoted && (rest[0] == '=' || rest[0] == '-')
	if underlines && mayBeHeading(s.blocks[last]) {
		b := s.blocks[last]
		s.blocks = s.blocks[:last]
		b.Kind, b.Level = sdk.Heading, 2
		if rest[0] == '=' {
			b.Level = 1
		}
		s.openSection(b, b.Level)
	} else {
		s.closeSections(titleLevel)
		s.add(sdk.Block{Kind: sdk.Rule}, s.parent())
	}
	s.skipLine()
}

// mayBeHeading reports whether a block is a lone line, and no field.
func mayBeHeading(b sdk.Block) bool {
	return b.Kind == sdk.Line && !b.Continues && !strings.Contains(b.Text, ": ")
}

func (s *scanner) readItem(indent int, marker, rest string) {
	depth := len(s.items)
	for inner := marker; inner != "" && depth <= MaxDepth; inner = listMarker(rest) {
		rest = strings.TrimLeft(rest[len(inner):], " \t")
		depth++
	}
	if depth > MaxDepth {
		s.err = ErrTooDeep
		return
	}
	checked := strings.HasPrefix(rest, "[x] ") || strings.HasPrefix(rest, "[X] ")
	unchecked := strings.HasPrefix(rest, "[ ] ")
	if checked || unchecked {
		rest = rest[4:]
	}
	text := s.beforeEmbedded(rest)
	b := inline(text)
	b.Kind, b.Marker, b.Checked, b.Unchecked = sdk.Item, marker, checked, unchecked
	i := s.add(b, s.parent())
	s.items = append(s.items, item{i, indent})
	s.finishLine(rest, text, i)
}

func (s *scanner) readProse(rest string, joined bool) {
	if (rest[0] == '{' || rest[0] == '[') && s.readBareJSON(rest) {
		return
	}
	text := s.beforeEmbedded(rest)
	b := inline(text)
	if b.Text == "" && b.Emoji == "" {
		s.finishLine(rest, text, s.parent())
		return
	}
	if len(s.items) == 0 && !s.quoted {
		s.intro = -1
	}
	if b.Lead > 0 && strings.Trim(b.Text[b.Lead:], ": ") == "" {
		b.Kind = sdk.Title
		s.openSection(b, titleLevel)
	} else {
		parent := s.parent()
		last := len(s.blocks) - 1
		b.Continues = joined && (last == parent || s.blocks[last].Parent == parent)
		s.add(b, parent)
		if len(s.items) == 0 && !s.quoted && strings.HasSuffix(b.Text, ":") {
			s.intro = len(s.blocks) - 1
		}
	}
	s.finishLine(rest, text, len(s.blocks)-1)
}

// beforeEmbedded returns the part of rest, the end of the current line, that
// comes before any JSON or aside within it.
func (s *scanner) beforeEmbedded(rest string) string {
	start := s.pos + len(s.peek()) - len(rest)
	code := false
	for i := range len(rest) {
		switch c := rest[i]; {
		case c == '`':
			code = !code
		case code:
		case c == '{' && s.isJSON(start+i):
			return rest[:i]
		case c == '<' && i > 0 && !s.aside && s.isClosedAside(start+i):
			return rest[:i]
		}
	}
	return rest
}

// finishLine moves past the text that a block was made of. JSON that follows
// on the same line goes beneath that block.
func (s *scanner) finishLine(rest, text string, block int) {
	if len(text) == len(rest) {
		s.joined = block >= 0 && s.blocks[block].Line == s.line
		s.skipLine()
		return
	}
	s.advance(s.pos + len(s.peek()) - len(rest) + len(text))
	if s.src[s.pos] == '{' {
		end, _ := s.parseJSON(s.pos, len(s.src), block)
		s.advance(end)
		s.skipSpaces()
	}
}

// skipSpaces keeps the rest of a line from looking indented.
func (s *scanner) skipSpaces() {
	if rest := strings.TrimLeft(s.peek(), " \t,"); rest == "" || s.quoted {
		s.skipLine()
	} else {
		s.pos += len(s.peek()) - len(rest)
	}
}

// frontMatter reads a YAML header as plain lines.
func (s *scanner) frontMatter() {
	body, ok := strings.CutPrefix(s.src[s.pos:], "---\n")
	key, _, isField := strings.Cut(text.FirstLine(body), ":")
	end := strings.Index(body, "\n---")
	opensWithField := ok && isField && !strings.ContainsAny(key, " *#")
	if !opensWithField || end < 0 || strings.Contains(body[:end], "\n\n#") {
		return
	}
	s.skipLine()
	for line := range strings.SplitSeq(body[:end], "\n") {
		if text := strings.TrimRight(line, " \t"); text != "" {
			s.add(sdk.Block{Text: text, FrontMatter: true}, -1)
		}
		s.skipLine()
	}
	s.skipLine()
}

func headingLevel(rest string) int {
	level := len(rest) - len(strings.TrimLeft(rest, "#"))
	if level == 0 || level > 6 || level == len(rest) {
		return 0
	}
	// "##Summary" is a heading; "#12" and "#include" are not.
	if c := rest[level]; c == ' ' || c == '\t' || (level > 1 && c >= 'A') {
		return level
	}
	return 0
}

func trimClosingHashes(text string) string {
	if trimmed := strings.TrimRight(text, "#"); strings.HasSuffix(trimmed, " ") {
		return trimmed
	}
	return text
}

func isRule(rest string) bool {
	for _, mark := range [...]string{"-", "=", "*", "_", "─", "━", "═"} {
		if strings.HasPrefix(rest, mark) {
			return strings.Trim(rest, mark+" \t") == "" && strings.Count(rest, mark) >= 3
		}
	}
	return false
}

// listMarker returns the bullet or number that rest starts with, if any.
func listMarker(rest string) string {
	for _, bullet := range [...]string{"•", "◦", "▪", "‣", "●", "<li>", "<ul><li>", "<ol><li>"} {
		if strings.HasPrefix(rest, bullet) {
			return bullet
		}
	}
	digits := 0
	for digits < len(rest) && digits < 4 && rest[digits]-'0' < 10 {
		digits++
	}
	ends := "-*+"
	if digits > 0 {
		ends = ".)"
	}
	if digits+1 < len(rest) && strings.IndexByte(ends, rest[digits]) >= 0 && (rest[digits+1] == ' ' || rest[digits+1] == '\t') {
		return rest[:digits+1]
	}
	return ""
}
