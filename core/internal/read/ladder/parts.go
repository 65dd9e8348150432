package ladder

import (
	"cmp"
	"slices"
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

// series is the use of one label under the headings of topics.
type series struct {
	topics map[int]bool
	value  string // the first
	varies bool
}

// dropParts drops the candidates that turn out, side by side, to be about
// parts: one label under several topics, or labels that each name a topic.
// Decisions against the work stay, unless an overall one takes their place.
func (p *page) dropParts(all []*candidate) {
	byLabel, topics := p.findSeries(all)
	overall := slices.ContainsFunc(running(all), func(c *candidate) bool { return c.isOnWhole() && !c.weak })
	drop := func(c *candidate) {
		if c.outcome <= proceed || overall {
			c.drop(aboutPart)
		}
	}
	for c, topic := range topics {
		if p.isRepeated(c, byLabel[c.label], topic) {
			drop(c)
		}
	}
	for _, c := range p.topical(running(all)) {
		drop(c)
	}
}

// findSeries returns the series of each label, and the topic of each candidate that is in one.
func (p *page) findSeries(all []*candidate) (map[words]*series, map[*candidate]int) {
	byLabel, topics := map[words]*series{}, map[*candidate]int{}
	for _, c := range all {
		isStated := c.fate == "" || c.detail == aboutPart || strings.HasSuffix(c.detail, "long report")
		hasLabel := c.label != "" && (!c.weak || c.kind != sdk.Decision)
		topic := p.topicOf(c)
		if !isStated || !hasLabel || c.isOnWhole() || topic < 0 {
			continue
		}
		s := cmp.Or(byLabel[c.label], &series{topics: map[int]bool{}, value: c.Value})
		if s.topics[topic] && p.standsFree(c, topic) {
			continue // the last topic has its own value already, so this one closes the report
		}
		s.topics[topic], s.varies = true, s.varies || s.value != c.Value
		byLabel[c.label], topics[c] = s, topic
	}
	return byLabel, topics
}

// isRepeated reports whether other topics have a candidate's label too. Their values need not be decision words.
func (p *page) isRepeated(c *candidate, s *series, topic int) bool {
	switch {
	case len(s.topics) > 2, len(s.topics) == 2 && (s.varies || p.role(topic).entry):
		return true
	case c.outcome == reject:
		return p.linesNamed(c.label) > 2
	}
	return c.outcome == proceed && isAdvice(c) && p.linesNamed(c.label) > 1 && !p.standsFree(c, topic)
}

// topicOf returns the section that a candidate may be about, or -1.
func (p *page) topicOf(c *candidate) int {
	if p.spots[c.Block].ruled && p.within(c.Block, 0, closingLines) {
		return -1
	}
	for i, b := range p.above(c.block) {
		switch {
		case i == p.title:
			return -1
		case !isSection(b), p.role(i).summary:
		case b.Kind == sdk.Heading, p.role(i).entry, !p.standsFree(c, i):
			return i
		}
	}
	return -1
}

// topical returns the candidates whose labels name a topic, if another label names the whole or they disagree.
func (p *page) topical(open []*candidate) (topical []*candidate) {
	general, several := false, false
	for _, c := range open {
		switch {
		case c.weak:
		case c.overall, c.label.count() > 6, !c.label.has("confidence", "decision", "verdict", "recommendation"), p.isGeneral(c.label):
			general = general || c.kind == sdk.Decision || c.label.has("confidence")
		default:
			topical = append(topical, c)
			several = several || topical[0].label != c.label && topical[0].Value != c.Value
		}
	}
	if !general && !several {
		return nil
	}
	return topical
}
