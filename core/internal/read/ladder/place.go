package ladder

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

const aboutPart = "about one finding, check or option"

// place says why a candidate is not about the work as a whole, if it is not.
func (p *page) place(c *candidate, x context) string {
	switch {
	case isPlainRefusal(c, x):
	case p.inEntry(c, x):
		return aboutPart
	case !p.isLong():
	case c.block.Kind == sdk.Value:
		if !p.within(c.Block, edgeLines, edgeLines+1) && !p.inSummary(c, 1) {
			return "JSON in the body of a long report"
		}
	case !p.isOutright(c, x):
		return "prose in a long report"
	case !p.isProminent(c):
		return "in the body of a long report"
	}
	return ""
}

// isPlainRefusal knows "Do not proceed", which holds wherever it stands.
func isPlainRefusal(c *candidate, x context) bool {
	denies := c.outcome == reject && c.label == "" && wordsOf(c.text()).has("not", "don't", "cannot", "can't")
	return denies && wordsOf(x.sentence).is("", "please") && wordsOf(firstSentence(x.after)).first().is("", "until", "yet", "with", "this")
}

// isProminent reports whether a candidate stands where a long report gives its result.
func (p *page) isProminent(c *candidate) bool {
	switch {
	case c.isOnWhole(), c.block.Kind == sdk.Heading, p.within(c.Block, headLines, footLines), p.inSummary(c, 1):
		return true
	case c.block.Kind == sdk.Item:
		return false
	}
	// To miss the only verdict, when it is against the work, would be unsafe.
	isOnlyRefusal := c.outcome > proceed && c.label.last().is("decision", "verdict") && p.linesNamed(c.label) <= 1
	return isOnlyRefusal || p.inSummary(c, 3)
}

// isNested reports whether a JSON value belongs to a part of the answer.
func (p *page) isNested(c *candidate) bool {
	if p.findingFields(c.Block) > 1 {
		return true
	}
	for i := c.block.Parent; i >= 0 && isJSON(&p.blocks[i]); i = p.blocks[i].Parent {
		b := &p.blocks[i]
		key := wordsOf(b.Label)
		isList := b.Kind == sdk.Array && (key != "" || p.spots[i].children > 1)
		if isList || !p.isGeneral(key) {
			return true
		}
	}
	return false
}

// inEntry reports whether a candidate belongs to one finding, check, option or row.
func (p *page) inEntry(c *candidate, x context) bool {
	switch {
	case c.block.Kind == sdk.Value:
		return p.isNested(c)
	case c.isOnWhole(), c.label.starts("my"):
		return c.block.Kind == sdk.Item && p.isUnderEntry(c)
	case isInColumn(c):
		return p.isOneOfRows(c)
	}
	return p.isOnFindingsLine(c, x) || p.isUnderEntry(c) || p.isListed(c) || p.isFindingsField(c)
}

// isInColumn reports whether a candidate is a cell whose label is its column's header.
func isInColumn(c *candidate) bool {
	return c.block.Kind == sdk.Cell && c.label == wordsOf(c.block.Label)
}

// isOneOfRows reports whether a cell's table has, or is made for, a row for each of several things.
func (p *page) isOneOfRows(c *candidate) bool {
	row := c.block.Parent
	return p.spots[p.blocks[row].Parent].children > 1 || wordsOf(p.blocks[row+1].Label).has("id", "finding", "issue", "severity", "check", "option", "claim", "file")
}

// isOnFindingsLine knows "CRITICAL: token is logged (confidence 0.9)".
func (p *page) isOnFindingsLine(c *candidate, x context) bool {
	b, lead := c.block, wordsOf(x.lead)
	if lead == "" || isHeadline(b) || lead.has("i", "i'm", "we") {
		return false
	}
	name, _ := nameOf(b.Text)
	isItem, isTitle := b.Kind == sdk.Item && lead.count() >= 2, isSection(b) && p.role(c.Block).entry
	return isItem || isTitle || isEntryName(b.Text, name)
}

// isUnderEntry reports whether a title such as "Finding 3" holds a candidate.
func (p *page) isUnderEntry(c *candidate) bool {
	for i := range p.above(c.block) {
		if p.role(i).entry && (isAdvice(c) || !p.standsFree(c, i)) {
			return true
		}
	}
	return false
}

// isListed reports whether a candidate is a detail of a list item, or an item under a title such as "Findings".
func (p *page) isListed(c *candidate) bool {
	isItem := c.block.Kind == sdk.Item
	isLoudRefusal := c.outcome > proceed && scan.IsCapitals(c.text())
	for i, above := range p.above(c.block) {
		isDetail := above.Kind == sdk.Item && !p.role(i).summary && (isItem || !c.block.Continues)
		isInGroup := isItem && p.role(i).group && !isLoudRefusal && !p.standsFree(c, i)
		if isDetail || isInGroup {
			return true
		}
	}
	return false
}

// isFindingsField reports whether a candidate is one more field beside a finding's "Severity:" or "File:".
func (p *page) isFindingsField(c *candidate) bool {
	if c.kind != sdk.Confidence && !isAdvice(c) {
		return false
	}
	for i, above := range p.above(c.block) {
		switch {
		case !isSection(above):
		case p.isAtTitle(i), p.role(i).summary:
			return false
		default:
			return p.findingFields(c.Block) > 0 || !p.spots[c.Block].ruled && isFindingField(p.below(c))
		}
	}
	return p.findingFields(c.Block) > 1 && !p.isLong()
}

// isAtTitle reports whether a block is the report's title, or its subtitle.
func (p *page) isAtTitle(i int) bool { return p.title >= 0 && (i == p.title || i == p.title+1) }

// isAdvice reports whether a decision could as well be a finding's own recommendation.
func isAdvice(c *candidate) bool {
	return c.label.is("recommendation", "status") && !scan.IsCapitals(c.text())
}

// isHeadline knows a line that gives the overall result, as "Verdict: ITERATE (confidence 0.6)" does.
func isHeadline(b *sdk.Block) bool {
	name, _ := fieldOf(b)
	return (name.count() <= 3 && name.last().is("decision", "verdict", "recommendation", "assessment", "conclusion", "confidence", "score", "status", "overall")) ||
		scan.Starts(b.Text, "PROCEED", "ITERATE", "ABORT")
}

// isOutright reports whether a candidate is stated as a field or by the writer
// in person, which a long report needs.
func (p *page) isOutright(c *candidate, x context) bool {
	sentence := wordsOf(x.sentence)
	named := c.label.has("confidence", "confident", "score", "decision", "verdict", "recommendation", "recommend")
	inPerson := sentence.starts("i", "i'm", "i'd", "we") || sentence.has("my", "our", "i recommend", "we recommend")
	switch {
	case c.label == "":
		return c.outcome == reject || p.standsAlone(c, x)
	case c.weak && c.kind == sdk.Decision && !named && !strings.Contains(x.before, ":"):
		return false
	case c.isOnWhole(), isHeadline(c.block), named && inPerson, p.signsOff(c, x):
		return true
	case strings.Contains(x.before, c.Label):
		return opensWithLabel(c, x, named)
	}
	// The label is a heading or a cell, or it follows the value: "High confidence."
	opensSummary := c.block.Parent >= 0 && p.role(c.block.Parent).summary && sentence.count() <= 3 && c.Start < 24
	isSentence := sentence == "" && wordsOf(firstSentence(x.after)).count() <= 1
	return c.block.Kind == sdk.Cell || opensSummary || isSentence
}

// standsAlone reports whether a value with no label opens the first or last lines, or a section that sums up.
// One in the words of somebody's own pattern may open any line.
func (p *page) standsAlone(c *candidate, x context) bool {
	opens := x.lead == "" || !isProse(c.block) || strings.EqualFold(x.lead, "conditional ") || isHeadline(c.block)
	isPlaced := p.within(c.Block, edgeLines, edgeLines) || p.inSummary(c, 1) || !isOutcomeWord(wordsOf(c.text()))
	return !c.weak && c.block.Kind != sdk.Item && opens && isPlaced
}

// opensWithLabel tells a field, "Confidence level: 0.9", from a sentence, "The confidence of the parser is 0.9".
func opensWithLabel(c *candidate, x context, named bool) bool {
	link, size := x.before[len(x.lead)+len(c.Label):], c.label.count()
	isSubject := c.label.starts("the", "a", "this") && !strings.Contains(link, ":") && (!named || size != 2)
	isLabel := size <= 3 || size <= 8 && strings.ContainsAny(link, ":=>-—–")
	return wordsOf(lastSentence(x.lead)) == "" && isLabel && !isSubject
}

// signsOff knows "(confidence: 0.9)" in the title or the last line, and a
// conclusion's "The work is complete with a confidence of 0.9".
func (p *page) signsOff(c *candidate, x context) bool {
	if c.weak || c.block.Kind == sdk.Item {
		return false
	}
	if strings.HasSuffix(x.lead, "(") && c.label.is("confidence", "confidence score") {
		return c.Block == p.title || p.within(c.Block, 0, 1) && p.spots[c.Block].ruled
	}
	return c.label.has("with confidence", "with a confidence") && wordsOf(x.sentence).has("is complete", "is ready", "are complete", "are ready") &&
		p.inSummary(c, 1) && p.within(c.Block, headLines, closingLines)
}

// inSummary reports whether one of the nearest sections above a candidate sums the report up.
func (p *page) inSummary(c *candidate, levels int) bool {
	for i, above := range p.above(c.block) {
		if levels > 0 && p.role(i).summary {
			return true
		}
		if above.Kind == sdk.Heading {
			levels--
		}
	}
	return false
}
