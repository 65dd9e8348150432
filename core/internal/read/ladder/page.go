package ladder

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// These count the writer's own lines. Blank lines, quotations, code and asides
// do not count, and a piece of JSON counts once.
const (
	shortLines   = 20 // a reply with no more is short
	headLines    = 20
	footLines    = 30
	closingLines = 12 // where a last paragraph can stand free of the section above it
	edgeLines    = 3  // where a value needs no label or heading
)

// page is a report with what the rules need to know about its layout.
type page struct {
	blocks []sdk.Block
	cues   cues
	spots  []spot
	lines  int // own lines in all
	title  int // the heading of the whole report, or -1

	warnings map[sdk.Kind]int

	// These remember what several candidates may ask.
	roles      map[int]role
	conditions map[int]string // by line or JSON object
	fields     map[int]int    // by run or JSON object: how many fields of a finding it has
	names      map[words]int  // how many lines have each field name
}

// spot is where a block stands.
type spot struct {
	line     int  // own lines before it
	run      int  // the first of the adjacent lines that it is among
	intro    int  // the line ending in a colon that introduces its paragraph, or -1
	children int  // blocks directly beneath it
	ruled    bool // a rule cuts it off from the heading above
}

func newPage(report *sdk.Report, lists map[string][]string) *page {
	p := &page{
		blocks: report.Blocks, cues: newCues(lists), spots: make([]spot, len(report.Blocks)), title: -1,
		warnings: map[sdk.Kind]int{}, roles: map[int]role{}, conditions: map[int]string{},
	}
	ruled, headed := false, false
	for i := range p.blocks {
		b, s := &p.blocks[i], &p.spots[i]
		s.line, s.run, s.intro = p.lines, p.runOf(i), p.introOf(i)
		if b.Parent >= 0 {
			p.spots[b.Parent].children++
		}
		switch {
		case !isOwn(b):
		case b.Kind == sdk.Rule:
			ruled = true
		case b.Kind == sdk.Heading:
			if !headed && p.titlesReport(b) {
				p.title = i
			}
			ruled, headed = false, true
			p.lines++
		case isProse(b), b.Kind == sdk.Row, isJSON(b) && (b.Parent < 0 || !isJSON(&p.blocks[b.Parent])):
			p.lines++
		}
		s.ruled = ruled
	}
	return p
}

func (p *page) runOf(i int) int {
	if i == 0 {
		return 0
	}
	b, above := &p.blocks[i], &p.blocks[i-1]
	if b.Line-above.Line <= 1 && isText(b) && isText(above) && isOwn(above) {
		return p.spots[i-1].run
	}
	return i
}

func (p *page) introOf(i int) int {
	switch b, above := &p.blocks[i], &p.blocks[max(i-1, 0)]; {
	case i == 0, b.Kind != sdk.Line && b.Kind != sdk.Title:
	case above.Kind == sdk.Line && isOwn(above) && strings.HasSuffix(above.Text, ":"):
		return i - 1
	case b.Continues:
		return p.spots[i-1].intro
	}
	return -1
}

// titlesReport takes the first heading, while the lines are being counted.
func (p *page) titlesReport(heading *sdk.Block) bool {
	name := wordsOf(heading.Text)
	return heading.Level == 1 || p.lines < edgeLines && name.has("review", "report") && !name.has(p.cues.earlier...)
}

func isText(b *sdk.Block) bool    { return isProse(b) && b.Kind != sdk.Heading }
func isOwn(b *sdk.Block) bool     { return !b.Quoted && !b.Aside && b.Kind != sdk.Code }
func isSection(b *sdk.Block) bool { return b.Kind == sdk.Heading || b.Kind == sdk.Title }
func isProse(b *sdk.Block) bool   { return b.Kind == sdk.Line || b.Kind == sdk.Item || isSection(b) }
func isJSON(b *sdk.Block) bool {
	return b.Kind == sdk.Object || b.Kind == sdk.Array || b.Kind == sdk.Value
}

// outermost returns the JSON object or array that holds a block, or else the block.
func (p *page) outermost(block int) int {
	for parent := p.blocks[block].Parent; parent >= 0 && isJSON(&p.blocks[parent]); parent = p.blocks[block].Parent {
		block = parent
	}
	return block
}

// above yields the sections, items and introducing lines that hold a block, the nearest first.
func (p *page) above(b *sdk.Block) iter.Seq2[int, *sdk.Block] {
	return func(yield func(int, *sdk.Block) bool) {
		for i := b.Parent; i >= 0; i = p.blocks[i].Parent {
			if isProse(&p.blocks[i]) && !yield(i, &p.blocks[i]) {
				return
			}
		}
	}
}

// below returns the block after a candidate's, if that is the writer's own, or else an empty one.
func (p *page) below(c *candidate) *sdk.Block {
	if next := c.Block + 1; next < len(p.blocks) && isOwn(&p.blocks[next]) {
		return &p.blocks[next]
	}
	return &sdk.Block{}
}

func (p *page) isLong() bool { return p.lines > shortLines }

// within reports whether a block is among the first or the last own lines.
func (p *page) within(block, first, last int) bool {
	line := p.spots[block].line
	return line < first || p.lines-line <= last
}
