package ladder

import (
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
	p := &page{blocks: report.Blocks, cues: newCues(lists), spots: make([]spot, len(report.Blocks)), title: -1, roles: map[int]role{}, conditions: map[int]string{}}
	ruled, headed := false, false
	for i := range p.blocks {
		b := &p.blocks[i]
		s := spot{line: p.lines, run: i, intro: -1}
		if b.Parent >= 0 {
			p.spots[b.Parent].children++
		}
		if i > 0 {
			above := &p.blocks[i-1]
			if b.Line-above.Line <= 1 && isProse(b) && isProse(above) && isOwn(above) && above.Kind != sdk.Heading && b.Kind != sdk.Heading {
				s.run = p.spots[i-1].run
			}
			if b.Kind == sdk.Line || b.Kind == sdk.Title {
				if above.Kind == sdk.Line && isOwn(above) && strings.HasSuffix(above.Text, ":") {
					s.intro = i - 1
				} else if b.Continues {
					s.intro = p.spots[i-1].intro
				}
			}
		}
		switch {
		case !isOwn(b):
		case b.Kind == sdk.Rule:
			ruled = true
		case b.Kind == sdk.Heading:
			if !headed && (b.Level == 1 || (p.lines < edgeLines && wordsOf(b.Text).has("review", "report") && !wordsOf(b.Text).has(p.cues.earlier...))) {
				p.title = i
			}
			ruled, headed = false, true
			p.lines++
		case isProse(b), b.Kind == sdk.Row, isJSON(b) && (b.Parent < 0 || !isJSON(&p.blocks[b.Parent])):
			p.lines++
		}
		s.ruled = ruled
		p.spots[i] = s
	}
	return p
}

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

func (p *page) isLong() bool { return p.lines > shortLines }

// within reports whether a block is among the first or the last own lines.
func (p *page) within(block, first, last int) bool {
	line := p.spots[block].line
	return line < first || p.lines-line <= last
}
