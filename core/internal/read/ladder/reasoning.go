package ladder

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// reasoning returns the reason given for a decision: a labelled one, else the
// paragraph after it, else the rest of its line.
func (p *page) reasoning(c *candidate) string {
	names := []string{"reasoning", "because", "explanation", "reason", "reasons", "rationale", "justification"}
	if c.block.Kind == sdk.Value {
		if reasons := p.member(c.block.Parent, names...); len(reasons) > 0 {
			return strings.Join(reasons, "; ")
		}
	}
	rest := ""
	if c.block.Kind != sdk.Value {
		rest = strings.TrimLeft(c.block.Text[c.End:], " .,;:|)]\"'")
	}
	if name, value := fieldOf(&sdk.Block{Text: rest}); name.is(names...) && value != "" {
		return value
	}
	if i := p.fieldNear(c, names...); i >= 0 {
		if _, value := fieldOf(&p.blocks[i]); value != "" {
			return p.paragraph(value, i)
		}
		return p.paragraphAfter(i)
	}
	if text := p.paragraphAfter(c.Block); text != "" {
		return text
	}
	if name, _ := fieldOf(&sdk.Block{Text: rest}); name.has("confidence") || scan.Starts(rest, "(") || c.weak || c.condition != "" {
		return ""
	}
	if scan.Starts(c.block.Text[c.End:], " with ", " to ", " on ") {
		rest = rest[len(firstSentence(rest)):]
	}
	return strings.TrimLeft(rest, " -—–")
}

// deliverables returns the items listed under that name.
func (p *page) deliverables(c *candidate) []string {
	var items []string
	if c.block.Kind == sdk.Value {
		if items = p.member(c.block.Parent, "deliverables"); len(items) == 1 {
			items = splitList(items[0])
		}
	}
	if i := p.fieldNear(c, "deliverables", "deliverable"); i >= 0 && len(items) == 0 {
		items = p.listAt(i, true)
	}
	return append([]string{}, items...)
}

// fieldNear finds the first field or heading with one of the names after a
// candidate, or else the last before it. In a long report it must be close by.
func (p *page) fieldNear(c *candidate, names ...string) int {
	found := -1
	for i := range p.blocks {
		b := &p.blocks[i]
		distance := p.spots[i].line - p.spots[c.Block].line
		isFar := p.isLong() && (distance > footLines || distance < -edgeLines)
		if isFar || !isOwn(b) || !isProse(b) {
			continue
		}
		name, _ := fieldOf(b)
		if name == "" && isSection(b) {
			name = wordsOf(b.Text)
		}
		if name.is(names...) {
			if found = i; i > c.Block {
				break
			}
		}
	}
	return found
}

// paragraphAfter returns the paragraph or list that follows a block, past any confidence field.
func (p *page) paragraphAfter(block int) string {
	for i := block + 1; i < len(p.blocks); i++ {
		b := &p.blocks[i]
		name, _ := fieldOf(b)
		switch {
		case !isOwn(b), isJSON(b), name.count() <= 3 && name.has("confidence", "score", "decision", "verdict"):
		case b.Kind == sdk.Item:
			var items []string
			for ; i < len(p.blocks) && p.blocks[i].Kind == sdk.Item && isOwn(&p.blocks[i]); i++ {
				items = append(items, p.blocks[i].Text)
			}
			return strings.Join(items, "; ")
		case b.Kind == sdk.Line && !name.is("deliverables"):
			return p.paragraph(b.Text, i)
		default:
			return ""
		}
	}
	return ""
}

// paragraph joins the lines that go on from a block to its text, up to the next field.
func (p *page) paragraph(text string, block int) string {
	lines := []string{text}
	for i := block + 1; i < len(p.blocks) && p.blocks[i].Continues && isOwn(&p.blocks[i]); i++ {
		if name, _ := fieldOf(&p.blocks[i]); name != "" && name.count() <= 3 && (ascii.IsUpper(p.blocks[i].Text[0]) || name.is("confidence", "deliverables", "decision")) {
			break
		}
		lines = append(lines, p.blocks[i].Text)
	}
	return strings.Join(lines, " ")
}

// listAt returns what a field or heading lists: its own value, or the items beneath it.
func (p *page) listAt(block int, commas bool) []string {
	if _, value := fieldOf(&p.blocks[block]); value != "" {
		if commas {
			return splitList(value)
		}
		return appendItem(nil, value)
	}
	var items []string
	for i := block + 1; i < len(p.blocks) && p.blocks[i].Parent >= block; i++ {
		if b := &p.blocks[i]; b.Parent == block && b.Kind == sdk.Item && isOwn(b) {
			items = appendItem(items, b.Text)
		} else if b.Parent == block && len(items) > 0 {
			break
		}
	}
	return items
}

// member returns the strings of a JSON object's member: its value, or those in its array.
func (p *page) member(object int, keys ...string) []string {
	var items []string
	for i := object + 1; object >= 0 && i < len(p.blocks) && p.blocks[i].Parent >= object && len(items) == 0; i++ {
		if b := &p.blocks[i]; b.Parent == object && wordsOf(b.Label).is(keys...) {
			items = appendItem(items, b.Text)
			for j := i + 1; j < len(p.blocks) && p.blocks[j].Parent >= i; j++ {
				if item := &p.blocks[j]; item.Parent == i || wordsOf(item.Label).is("path", "file") {
					items = appendItem(items, item.Text)
				}
			}
		}
	}
	return items
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.Trim(text, "[]. "), ",") {
		items = appendItem(items, strings.Trim(strings.TrimPrefix(strings.TrimSpace(item), "and "), `"'`))
	}
	return items
}

// appendItem leaves placeholders out.
func appendItem(items []string, text string) []string {
	if text = strings.TrimSpace(text); text == "" || wordsOf(text).is("none", "n a", "null", "false") {
		return items
	}
	return append(items, text)
}
