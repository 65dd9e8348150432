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
	case isInColumn(c) && !c.isOnWhole() && p.isOneOfRows(c), p.isInTopicList(c):
		return false
	}
	topic, summed := p.topicAbove(c)
	if topic >= 0 {
		return p.outreaches(c, topic, summed, unique)
	}
	isLoneItem := b.Kind == sdk.Item && !b.Checked && p.isLong()
	return summed || c.label != "" || p.within(c.Block, headLines, footLines) && !isLoneItem
}

// outreaches reports whether a stance under a topic's heading is on the whole work all the same.
// The less its label says so, the nearer to the end it must be. Summed says that a nearer heading sums up.
func (p *page) outreaches(c *candidate, topic int, summed, unique bool) bool {
	atEdge, atEnd, isRuledOff := p.within(c.Block, headLines, footLines), p.within(c.Block, 0, edgeLines), p.spots[c.Block].ruled
	switch {
	case p.role(topic).entry && !p.standsFree(c, topic):
		return false
	case c.label.has("verdict", "stance", "vote"), c.overall && c.label != "":
		isRefusal := c.outcome == changes && (unique || c.overall)
		isOnlyVerdict := unique && (atEdge || c.final)
		return isRefusal || isOnlyVerdict || isRuledOff && atEnd
	case summed:
		return unique && atEdge
	case c.label.has("recommendation", "decision", "merge", "approval", "review", "ready"):
		return unique && p.within(c.Block, 0, closingLines)
	}
	return atEnd && p.standsFree(c, topic) && (c.label == "" || isRuledOff)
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
		case i != c.Block && !p.isAtTitle(i):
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
