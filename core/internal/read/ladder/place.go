package ladder

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

const aboutPart = "about one finding, check or option"

// place says why a candidate is not about the work as a whole, if it is not.
func (p *page) place(c *candidate, x context) string {
	switch {
	case c.outcome == reject && c.label == "" && wordsOf(c.text()).has("not", "don't", "cannot", "can't") && wordsOf(x.sentence).is("", "please") &&
		wordsOf(firstSentence(x.after)).first().is("", "until", "yet", "with", "this"):
		return "" // a plain "Do not proceed" holds wherever it stands
	case c.block.Kind == sdk.Value && p.isNested(c), c.block.Kind != sdk.Value && p.inEntry(c, x):
		return aboutPart
	case !p.isLong():
		return ""
	case c.block.Kind == sdk.Value:
		if p.within(c.Block, edgeLines, edgeLines+1) || p.inSummary(c, 1) {
			return ""
		}
		return "JSON in the body of a long report"
	case !p.isOutright(c, x):
		return "prose in a long report"
	case c.overall, c.final, p.within(c.Block, headLines, footLines), p.inSummary(c, 1), c.block.Kind != sdk.Item && p.inSummary(c, 3), c.block.Kind == sdk.Heading:
		return ""
	case c.label.starts("validation", "validator", "agent", "reviewer", "review", "my", "self") && c.block.Kind != sdk.Item:
		return ""
	case c.outcome > proceed && c.condition == "" && c.block.Kind != sdk.Item && c.label.last().is("decision", "verdict") && p.linesNamed(c.label) <= 1:
		return "" // missing the only verdict, when it is against the work, would be unsafe
	}
	return "in the body of a long report"
}

// isNested reports whether a JSON value belongs to a part of the answer.
func (p *page) isNested(c *candidate) bool {
	if p.findingFields(c.Block) > 1 {
		return true
	}
	for i := c.block.Parent; i >= 0 && isJSON(&p.blocks[i]); i = p.blocks[i].Parent {
		b := &p.blocks[i]
		key := wordsOf(b.Label)
		if b.Kind == sdk.Array && (key != "" || p.spots[i].children > 1) || (key != "" && !p.isGeneral(key)) {
			return true
		}
	}
	return false
}

// inEntry reports whether a candidate belongs to one finding, check, option or row.
func (p *page) inEntry(c *candidate, x context) bool {
	b := c.block
	whole := c.overall || c.final || c.label.starts("my")
	// A column holds one value per row.
	if b.Kind == sdk.Cell && !whole && b.Parent >= 0 && p.blocks[b.Parent].Parent >= 0 && c.label == wordsOf(b.Label) {
		return p.spots[p.blocks[b.Parent].Parent].children > 1 || wordsOf(p.blocks[b.Parent+1].Label).has("id", "finding", "issue", "severity", "check", "option", "claim", "file")
	}
	// "CRITICAL: token is logged (confidence 0.9)" is a finding's own line.
	if lead := wordsOf(x.lead); lead != "" && !whole && !isHeadline(b) && !lead.has("i", "i'm", "we") {
		if name, _ := nameOf(b.Text); isEntryName(b.Text, name) || (b.Kind == sdk.Item && lead.count() >= 2) || (isSection(b) && p.role(c.Block).entry) {
			return true
		}
	}
	section := -1
	for i := b.Parent; i >= 0; i = p.blocks[i].Parent {
		above := &p.blocks[i]
		if !isProse(above) {
			continue
		}
		if section < 0 && isSection(above) {
			section = i
		}
		switch r := p.role(i); {
		case above.Kind == sdk.Item && !r.summary && !whole && (b.Kind == sdk.Item || r.entry || !b.Continues):
			return true
		case r.entry && (isAdvice(c) || !p.standsFree(c, i)) && (!whole || b.Kind == sdk.Item):
			return true
		case r.group && b.Kind == sdk.Item && !whole && (c.outcome <= proceed || !isCapitals(c.text())) && !p.standsFree(c, i):
			return true
		}
	}
	switch {
	case whole, section >= 0 && (section == p.title || p.role(section).summary || p.title >= 0 && section == p.title+1):
		return false
	case section < 0:
		return p.findingFields(c.Block) > 1 && (c.kind == sdk.Confidence || isAdvice(c)) && !p.isLong()
	}
	// Beside "Severity:" or "File:" it is one more field of that finding.
	next := c.Block + 1
	return (c.kind == sdk.Confidence || isAdvice(c)) &&
		(p.findingFields(c.Block) > 0 || (next < len(p.blocks) && !p.spots[c.Block].ruled && isOwn(&p.blocks[next]) && isFindingField(&p.blocks[next])))
}

// isAdvice reports whether a decision could as well be a finding's own recommendation.
func isAdvice(c *candidate) bool {
	return c.label.is("recommendation", "status") && !isCapitals(c.text())
}

// isHeadline knows a line that gives the overall result, as "Verdict: ITERATE (confidence 0.6)" does.
func isHeadline(b *sdk.Block) bool {
	name, _ := fieldOf(b)
	return (name.count() <= 3 && name.last().is("decision", "verdict", "recommendation", "assessment", "conclusion", "confidence", "score", "status", "overall")) ||
		hasPrefix(b.Text, "PROCEED", "ITERATE", "ABORT")
}

// isOutright reports whether a candidate is stated as a field or by the writer
// in person, which a long report needs.
func (p *page) isOutright(c *candidate, x context) bool {
	sentence := wordsOf(x.sentence)
	named := c.label.has("confidence", "confident", "score", "decision", "verdict", "recommendation", "recommend")
	switch {
	case c.outcome == reject && c.label == "":
		return true
	case c.label == "", c.weak && c.kind == sdk.Decision && !named && !strings.Contains(x.before, ":"):
		// With no label it must open the first or last lines, or a section that sums up.
		return !c.weak && (x.lead == "" || !isProse(c.block) || strings.EqualFold(x.lead, "conditional ") || isHeadline(c.block)) && c.block.Kind != sdk.Item &&
			(p.within(c.Block, edgeLines, edgeLines) || p.inSummary(c, 1) || !isOutcomeWord(wordsOf(c.text())))
	case c.overall, c.final, isHeadline(c.block), named && (sentence.starts("i", "i'm", "i'd", "we") || sentence.has("my", "our", "i recommend", "we recommend")):
		return true
	case c.kind == sdk.Confidence && !c.weak && c.block.Kind != sdk.Item && p.signsOff(c, x):
		return true
	}
	if !strings.Contains(x.before, c.Label) {
		// The label is a heading or a cell, or it follows the value: "High confidence."
		return c.block.Kind == sdk.Cell || p.spots[c.Block].intro >= 0 || (c.block.Parent >= 0 && p.role(c.block.Parent).summary && sentence.count() <= 3 && c.Start < 24) ||
			(sentence == "" && wordsOf(firstSentence(x.after)).count() <= 1)
	}
	link := x.before[len(x.lead)+len(c.Label):]
	return wordsOf(lastSentence(x.lead)) == "" && c.label.count() <= 8 && (!c.label.starts("the", "a", "this") || strings.Contains(link, ":") || named && c.label.count() == 2) &&
		(strings.ContainsAny(link, ":=>-—–") || c.label.count() <= 3)
}

// signsOff knows "(confidence: 0.9)" in the title or the last line, and a
// conclusion's "The work is complete with a confidence of 0.9".
func (p *page) signsOff(c *candidate, x context) bool {
	if strings.HasSuffix(x.lead, "(") && c.label.is("confidence", "confidence score") {
		return c.Block == p.title || p.within(c.Block, 0, 1) && p.spots[c.Block].ruled
	}
	return c.label.has("with confidence", "with a confidence") && wordsOf(x.sentence).has("is complete", "is ready", "are complete", "are ready") &&
		p.inSummary(c, 1) && p.within(c.Block, headLines, closingLines)
}

// inSummary reports whether one of the nearest sections above a candidate sums the report up.
func (p *page) inSummary(c *candidate, levels int) bool {
	for i := c.block.Parent; i >= 0 && levels > 0; i = p.blocks[i].Parent {
		if b := &p.blocks[i]; isProse(b) && p.role(i).summary {
			return true
		} else if b.Kind == sdk.Heading {
			levels--
		}
	}
	return false
}
