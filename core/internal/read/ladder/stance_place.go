package ladder

import "github.com/verdict/verdict/sdk"

// isAboutWhole reports whether a stance is on the work as a whole, not on one
// finding, test or section. Unique says that no other stance has its label.
func (p *page) isAboutWhole(c *candidate, unique bool) bool {
	b := c.block
	switch {
	case b.Kind == sdk.Value:
		return !p.isNested(c)
	case c.outcome == changes && c.label == "" && wordsOf(tail(c.text())).has("merge", "merging", "merged", "approve", "approval", "lgtm"):
		return true // what holds up the merge holds up all of it
	case b.Kind == sdk.Cell && c.label == wordsOf(b.Label) && p.inEntry(c, context{}), p.isInTopicList(c):
		return false
	}
	topic, summed := p.topicAbove(c)
	isVerdict := c.label.has("verdict", "stance", "vote") || c.overall && c.label != ""
	atEdge := p.within(c.Block, headLines, footLines)
	switch {
	case topic < 0:
		return summed || c.label != "" || atEdge && (b.Kind != sdk.Item || b.Checked || !p.isLong())
	case p.role(topic).entry && !p.standsFree(c, topic):
		return false
	case isVerdict:
		return unique && (atEdge || c.final || c.outcome == changes) || c.overall && c.outcome == changes || p.spots[c.Block].ruled && p.within(c.Block, 0, edgeLines)
	case summed:
		return unique && atEdge
	case c.label.has("recommendation", "decision", "merge", "approval", "review", "ready"):
		return unique && p.within(c.Block, 0, closingLines)
	}
	closes := p.within(c.Block, 0, edgeLines) && p.standsFree(c, topic)
	return closes && (c.label == "" || p.spots[c.Block].ruled)
}

// isInTopicList reports whether a stance is an item beneath a line that does not sum up.
func (p *page) isInTopicList(c *candidate) bool {
	above := c.block.Parent
	if c.block.Kind != sdk.Item || above < 0 || c.overall {
		return false
	}
	return p.blocks[above].Kind != sdk.Heading && above != p.title && !p.sumsUp(above)
}

// topicAbove returns the nearest heading above a candidate that names a topic,
// or -1, and whether a nearer one sums up.
func (p *page) topicAbove(c *candidate) (topic int, summed bool) {
	for i := c.Block; i >= 0; i = p.blocks[i].Parent {
		_, isRound := roundNumber(&p.blocks[i])
		switch {
		case p.blocks[i].Kind != sdk.Heading, i == p.title:
		case isRound:
			return -1, summed
		case p.sumsUp(i):
			summed = true
		case i != c.Block && (p.title < 0 || i != p.title+1):
			return i, summed
		}
	}
	return -1, summed
}

// sumsUp knows "Verdict" and "Executive summary", but not "Test summary".
func (p *page) sumsUp(block int) bool {
	name, _ := nameOf(p.blocks[block].Text)
	if name.has("verdict", "overall", "final", "conclusion", "conclusions", "approval", "sign off", "signoff", "tl dr", "bottom line", "executive", "readiness", "ready") {
		return name.count() <= 5
	}
	return name != "" && p.isGeneral(name) || name.count() <= 3 && name.last().is("recommendation", "decision")
}
