package document

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// asideTags wrap text that is not the agent's answer.
var asideTags = [...]string{
	"think", "thinking", "thought", "scratchpad",
	"tool_result", "tool_output", "tool_response", "function_results", "system-reminder",
}

// asideAt returns the marks of the aside that text starts with, if any.
func asideAt(text string) (open, end string) {
	if strings.HasPrefix(text, "<!--") {
		return "<!--", "-->"
	}
	head := text[:min(len(text), 24)]
	if name, _, ok := strings.Cut(head, ">"); ok && head[0] == '<' {
		for _, tag := range asideTags {
			if strings.EqualFold(name[1:], tag) {
				return name + ">", "</" + name[1:] + ">"
			}
		}
	}
	return "", ""
}

// asideEnd returns the offset of the closing mark, or -1.
func (s *scanner) asideEnd(from int, end string) int {
	if !s.noEnd[end] {
		if i := strings.Index(s.src[from:], end); i >= 0 {
			return from + i
		}
		s.rememberNoEnd(end)
	}
	return -1
}

// isClosedAside is the test for the middle of a line, where an unclosed tag is
// more likely a mention of the tag.
func (s *scanner) isClosedAside(at int) bool {
	open, end := asideAt(s.src[at:])
	return open != "" && s.asideEnd(at+len(open), end) >= 0
}

// readAside reads an aside that opens the current line. Its blocks get a
// scanner of their own, so that nothing left open in it spills into the answer.
func (s *scanner) readAside() bool {
	rest := strings.TrimLeft(s.peek(), " \t")
	if !strings.HasPrefix(rest, "<") {
		return false
	}
	// Some models start to think without saying so, and print only the closing tag.
	if tag := strings.TrimSpace(rest); tag == "</think>" || tag == "</thinking>" {
		for ; s.asideUpTo < len(s.blocks); s.asideUpTo++ {
			s.blocks[s.asideUpTo].Aside = true
		}
		s.closeSections(0)
		s.table, s.joined = -1, false
		s.skipLine()
		return true
	}
	open, closer := asideAt(rest)
	if open == "" {
		return false
	}
	start := s.pos + len(s.peek()) - len(rest) + len(open)
	end := s.asideEnd(start, closer)
	if end < 0 {
		if open == "<!--" {
			return false
		}
		end = len(s.src)
	}
	inner := &scanner{src: s.src[:end], pos: start, line: s.line, blocks: s.blocks, intro: -1, table: -1, aside: true}
	holder := inner.add(sdk.Block{}, s.parent())
	inner.sections = []section{{holder, 0}}
	for inner.pos < end && inner.err == nil {
		inner.next()
	}
	s.blocks, s.err, s.table, s.joined = inner.blocks, inner.err, -1, false
	s.advance(end + len(closer))
	s.skipSpaces()
	return true
}
