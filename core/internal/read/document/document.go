// Package document turns bytes into text, and text into a tree of blocks.
//
// It reads markdown by the line, as agents write it, which is not CommonMark:
// "•" is a bullet, an unindented line ends a list or a quotation, fences nest,
// and bold may touch a digit. Time is linear in the size of the input.
package document

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/sdk"
)

// MaxDepth is how deep markdown, JSON and XML may nest.
const MaxDepth = 200

// ErrTooDeep is returned for input that nests deeper than MaxDepth.
var ErrTooDeep = fmt.Errorf("the input is nested deeper than the nesting depth limit of %d", MaxDepth)

// ErrTooManyBlocks is returned by ParseUpTo.
var ErrTooManyBlocks = errors.New("the input has too many lines, table cells and JSON values")

// Parse splits decoded text into blocks.
func Parse(text string) (*sdk.Report, error) { return ParseUpTo(text, math.MaxInt) }

// ParseUpTo is Parse for at most so many blocks. Each takes hundreds of bytes on
// its way to the plugins, however short its text.
func ParseUpTo(text string, most int) (*sdk.Report, error) {
	lines := strings.Count(text, "\n")
	if lines > most {
		return nil, ErrTooManyBlocks
	}
	s := &scanner{src: text, most: most, line: 1, intro: -1, table: -1}
	s.blocks = make([]sdk.Block, 0, min(lines+1, most))
	s.margin = commonIndent(text)
	s.unwrapFence()
	s.frontMatter()
	for s.pos < len(s.src) && s.err == nil {
		s.next()
	}
	if s.err != nil {
		return nil, s.err
	}
	return &sdk.Report{Source: text, Blocks: s.blocks}, nil
}

// scanner walks the source once, keeping the blocks that are still open.
type scanner struct {
	src    string
	pos    int // the next byte to read
	line   int // the line that pos is on
	margin int // indentation that every line has
	blocks []sdk.Block
	most   int
	err    error

	sections []section // open headings and titles, outermost first
	items    []item    // open list items, outermost first
	intro    int       // an open line that ends in a colon, or -1
	table    int       // the open table, or -1
	columns  []string  // its header
	quoted   bool      // the current line is in a quotation
	callout  bool      // it is in a callout
	aside    bool      // the current line is not part of the answer
	joined   bool      // the line above was prose

	// These remember failed searches, so that none is made twice.
	answerEnd int // where the fence that holds the answer closes, while inside it
	noNesting bool
	notJSON   int
	noEnd     map[string]bool
	lineEnd   int
	asideUpTo int
}

type section struct{ block, level int }

type item struct{ block, indent int }

// titleLevel puts a bold line beneath every heading.
const titleLevel = 7

// peek returns the rest of the current line.
func (s *scanner) peek() string {
	if s.lineEnd <= s.pos || s.lineEnd > len(s.src) {
		s.lineEnd = s.pos + len(text.FirstLine(s.src[s.pos:]))
	}
	return s.src[s.pos:s.lineEnd]
}

func (s *scanner) isMidLine() bool { return s.pos > 0 && s.src[s.pos-1] != '\n' }

// advance moves to an offset further on, counting lines.
func (s *scanner) advance(to int) {
	to = min(to, len(s.src))
	s.line += strings.Count(s.src[s.pos:to], "\n")
	s.pos = to
}

func (s *scanner) skipLine() { s.advance(s.pos + len(s.peek()) + 1) }

// add appends a block beneath parent and returns its index.
func (s *scanner) add(b sdk.Block, parent int) int {
	if len(s.blocks) >= s.most {
		s.err = ErrTooManyBlocks
		return len(s.blocks) - 1
	}
	if b.Line == 0 {
		b.Line = s.line
	}
	b.Parent, b.Quoted, b.Aside = parent, s.quoted, s.aside
	s.blocks = append(s.blocks, b)
	return len(s.blocks) - 1
}

// parent returns the innermost open block.
func (s *scanner) parent() int {
	switch {
	case len(s.items) > 0:
		return s.items[len(s.items)-1].block
	case s.intro >= 0:
		return s.intro
	case len(s.sections) > 0:
		return s.sections[len(s.sections)-1].block
	}
	return -1
}

// closeItems closes the items that a line with this indentation is not inside.
func (s *scanner) closeItems(indent int) {
	for len(s.items) > 0 && s.items[len(s.items)-1].indent >= indent {
		s.items = s.items[:len(s.items)-1]
	}
}

// closeSections closes everything at this level or deeper.
func (s *scanner) closeSections(level int) {
	s.items, s.intro = s.items[:0], -1
	for len(s.sections) > 0 && s.sections[len(s.sections)-1].level >= level {
		s.sections = s.sections[:len(s.sections)-1]
	}
}

// indentOf returns a line's indentation in columns, and what follows it.
func indentOf(line string) (int, string) {
	rest := strings.TrimLeft(line, " \t")
	lead := line[:len(line)-len(rest)]
	return len(lead) + 3*strings.Count(lead, "\t"), rest
}

func commonIndent(text string) int {
	least := len(text) * 4
	for line := range strings.SplitSeq(text, "\n") {
		if indent, rest := indentOf(line); rest != "" {
			if least = min(least, indent); least == 0 {
				break
			}
		}
	}
	return least
}
