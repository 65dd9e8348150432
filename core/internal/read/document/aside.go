package document

import (
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// asideTags wrap text that is not the agent's answer.
var asideTags = [...]string{
	"think", "thinking", "thought", "scratchpad",
	"thoughts", "tool_result", "tool_output", "tool_response", "function_results", "system-reminder",
	"tool_call", "tool_use", "function_calls", "prompt", "user", "instructions",
}

// asideAt returns the marks of the aside that text starts with, if any.
func asideAt(text string) (open, end string) {
	if strings.HasPrefix(text, "<!--") {
		return "<!--", "-->"
	}
	if strings.HasPrefix(text, "[thinking]") {
		return "[thinking]", "[/thinking]"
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

// readAside reads an aside that opens the current line.
func (s *scanner) readAside() bool {
	rest := strings.TrimLeft(s.peek(), " \t")
	if !strings.HasPrefix(rest, "<") && !strings.HasPrefix(rest, "[") {
		return s.readTurns(rest)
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
		// These are also placeholders in a usage line.
		if open == "<!--" || open == "<prompt>" || open == "<user>" || open == "<instructions>" {
			return false
		}
		end = len(s.src)
	}
	s.setAside(start, end, end+len(closer))
	return true
}

// readTurns reads the start of a transcript: the prompt, and all else up to the
// agent's last turn. Only the top of the output can open one, so that a review
// which shows a dialogue loses nothing.
func (s *scanner) readTurns(line string) bool {
	if len(s.blocks) == 0 && line == "Thinking..." {
		const done = "...done thinking."
		end := s.asideEnd(s.pos, done)
		if end >= 0 {
			s.setAside(s.pos, end, end+len(done))
		}
		return end >= 0
	}
	n := speaker(line, "user", "human", "prompt", "system", "user instructions")
	if n == 0 || s.noEnd[turns] {
		return false
	}
	s.rememberNoEnd(turns)
	preamble := 0
	for i := range s.blocks {
		if !s.blocks[i].Quoted && s.blocks[i].Kind != sdk.Code {
			preamble++
		}
	}
	if preamble > maxPreamble || (n < len(line) && preamble > 0) {
		return false
	}
	start, end, resume := s.pos, -1, -1
	for at := start; at < len(s.src); {
		below := text.FirstLine(s.src[at:])
		if n := speaker(below, "assistant", "codex", "model"); n > 0 && (n == len(below) || speaker(below, "assistant") > 0) {
			end, resume = at, at+n
		}
		at += len(below) + 1
	}
	if end < 0 {
		// A prompt that was echoed under its bare role, and never answered.
		if line != "user" {
			return false
		}
		end, resume = len(s.src), len(s.src)
	}
	s.setAside(start, end, resume)
	return true
}

const (
	maxPreamble = 16      // blocks of a CLI's banner that may precede the prompt
	turns       = "turns" // in noEnd: a transcript was looked for
)

// speaker returns the length of the role that opens a line, as "user" alone or "User: ", or 0.
func speaker(line string, roles ...string) int {
	for _, role := range roles {
		if len(line) >= len(role) && strings.EqualFold(line[:len(role)], role) {
			if rest := line[len(role):]; rest == "" || rest[0] == ':' {
				return min(len(role)+1, len(line))
			}
		}
	}
	return 0
}

// setAside reads the source from start to end as an aside, and goes on at
// resume. The aside has a scanner of its own, so that nothing left open in it
// spills into the answer.
func (s *scanner) setAside(start, end, resume int) {
	inner := &scanner{src: s.src[:end], pos: start, line: s.line, blocks: s.blocks, most: s.most, intro: -1, table: -1, aside: true}
	holder := inner.add(sdk.Block{}, s.parent())
	inner.sections = []section{{holder, 0}}
	for inner.pos < end && inner.err == nil {
		inner.next()
	}
	s.blocks, s.err, s.table, s.joined = inner.blocks, inner.err, -1, false
	s.advance(resume)
	s.skipSpaces()
}
