package ladder

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// isGeneral reports whether a label or a key is about the whole: it names no
// topic, as "Security confidence" does.
func (p *page) isGeneral(label words) bool {
	if label.has(p.cues.overall...) || label.has(p.cues.final...) || label.has("my confidence", "my decision") {
		return true
	}
	for ; label != ""; label = label.rest() {
		if label.starts("reviewer", "validator", "agent") && startsWithDigit(string(label.rest())) {
			return false
		}
		if word := label.first(); !startsWithDigit(string(word)) && !word.is("confidence", "score", "level", "rating", "value", "decision", "verdict", "recommendation", "status",
			"assessment", "evaluation", "result", "results", "summary", "report", "response", "answer", "output", "data", "meta", "metadata", "conclusion", "outcome", "structured",
			"validation", "validator", "review", "reviewer", "agent", "self", "product", "owner", "po", "gate", "quality", "average", "current", "new", "merge", "round", "iteration",
			"my", "our", "the", "this", "a", "i", "have", "with", "in", "of", "to", "out", "scale", "is") {
			return false
		}
	}
	return true
}

// dropParts drops the candidates that turn out, side by side, to be about
// parts: one label under several topics, or labels that each name a topic.
// Decisions against the work stay, unless an overall one takes their place.
func (p *page) dropParts(all []*candidate) {
	type series struct {
		topics map[int]bool
		value  string
		varies bool
	}
	byLabel := map[words]*series{}
	topics := make([]int, len(all))
	for _, c := range all {
		topics[c.order] = -1
		if c.overall || c.final || c.label == "" || c.weak && c.kind == sdk.Decision || (c.fate != "" && c.detail != aboutPart && !strings.HasSuffix(c.detail, "long report")) {
			continue
		}
		topic := p.topicOf(c)
		if topic < 0 {
			continue
		}
		s := byLabel[c.label]
		if s == nil {
			s = &series{topics: map[int]bool{}, value: c.Value}
			byLabel[c.label] = s
		}
		if s.topics[topic] && p.standsFree(c, topic) {
			continue // the last topic has its own value already, so this one closes the report
		}
		topics[c.order], s.topics[topic], s.varies = topic, true, s.varies || s.value != c.Value
	}
	overall := false
	for _, c := range running(all) {
		overall = overall || (c.overall || c.final) && !c.weak
	}
	for _, c := range running(all) {
		if topic := topics[c.order]; topic >= 0 {
			s := byLabel[c.label]
			repeated := len(s.topics) > 2 || (len(s.topics) == 2 && (s.varies || p.role(topic).entry))
			if c.outcome == reject && p.linesNamed(c.label) > 2 && overall || repeated && (c.outcome <= proceed || overall) {
				c.drop(aboutPart)
			}
			// The other topics' recommendations need not be decision words.
			if c.outcome == proceed && isAdvice(c) && p.linesNamed(c.label) > 1 && !p.standsFree(c, topic) {
				c.drop(aboutPart)
			}
		}
	}
	p.dropTopics(running(all), overall)
}

// topicOf returns the section that a candidate may be about, or -1.
func (p *page) topicOf(c *candidate) int {
	if p.spots[c.Block].ruled && p.within(c.Block, 0, closingLines) {
		return -1
	}
	for i := c.block.Parent; i >= 0 && i != p.title; i = p.blocks[i].Parent {
		if b := &p.blocks[i]; isSection(b) && !p.role(i).summary && (b.Kind == sdk.Heading || p.role(i).entry || !p.standsFree(c, i)) {
			return i
		}
	}
	return -1
}

func (p *page) dropTopics(open []*candidate, overall bool) {
	var topical []*candidate
	general, several := false, false
	for _, c := range open {
		switch {
		case c.weak:
		case c.overall, c.label.count() > 6, !c.label.has("confidence", "decision", "verdict", "recommendation"), p.isGeneral(c.label):
			general = general || c.kind == sdk.Decision || c.label.has("confidence")
		default:
			several = several || (len(topical) > 0 && topical[0].label != c.label && topical[0].Value != c.Value)
			topical = append(topical, c)
		}
	}
	for _, c := range topical {
		if (general || several) && (c.outcome <= proceed || overall) {
			c.drop(aboutPart)
		}
	}
}
