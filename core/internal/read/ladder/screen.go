package ladder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// screen reads a candidate's label and cues, and says why it is not the
// writer's own statement, if it is not. Both kinds share these rules.
func (p *page) screen(c *candidate, x *context) string {
	c.label = cmp.Or(wordsOf(c.Label), wordsOf(c.block.Label))
	name, _ := fieldOf(c.block)
	if label, isValue := strings.CutSuffix(x.before, ": "); isValue && c.label == "" && !c.weak && name == wordsOf(label) {
		c.Label = label // the pattern matched only the value of "Review: APPROVE"
		c.label, *x = name, contextOf(c)
	}
	if reason := screenMarkup(c, *x); reason != "" {
		return reason
	}
	clause, sentence := cueWords(c, *x), wordsOf(x.sentence)
	opening, _, _ := strings.Cut(x.sentence, ",")
	c.overall = clause.has(p.cues.overall...) || sentence.starts(p.cues.overall...)
	c.final = p.isFinal(c, x.sentence)
	if c.block.Kind == sdk.Cell {
		row := wordsOf(p.blocks[c.block.Parent+1].Text)
		c.overall = c.overall || row.starts(p.cues.overall...)
	}
	remark := remarkOf(x.after)
	switch {
	case clause.has(p.cues.example...), isInstruction(x.sentence), remark.is(p.cues.example...), isNarrated(*x):
		return "an example"
	case p.isEarlier(clause, wordsOf(opening), remark):
		return "an earlier round's"
	case clause.has(p.cues.hearsay...) && !clause.has("my", "self"), hasOwner(c.label):
		return "somebody else's"
	case p.isNegated(c, *x):
		return "negated"
	}
	return p.screenSetting(c)
}

// screenMarkup says how a candidate's block, or the marks around it, set it aside, if they do.
func screenMarkup(c *candidate, x context) string {
	b := c.block
	labelled := c.label != "" && (!c.weak || c.kind != sdk.Decision)
	code, inCode := spanAt(b.Code, c.Start)
	_, struck := spanAt(b.Struck, c.Start)
	switch {
	case b.Aside:
		return "not part of the answer"
	case b.Quoted:
		return "quoted"
	case b.Kind == sdk.Code, inCode && (!labelled || code.Start < c.Start):
		return "in code"
	case struck:
		return "struck out"
	case b.Unchecked:
		return "not ticked"
	case inQuotation(x.before, labelled):
		return "quoted"
	case b.Kind == sdk.Value && !isMember(c) && c.outcome != reject:
		return "prose inside JSON"
	}
	return ""
}

// isFinal reports whether a candidate's label, its sentence or the line above
// calls it final or revised. "Updated the docs" revises nothing.
func (p *page) isFinal(c *candidate, sentence string) bool {
	opening, _, _ := strings.Cut(strings.Replace(sentence, ":", ",", 1), ",")
	if c.label.has(p.cues.final...) || wordsOf(opening).is(p.cues.final...) {
		return true
	}
	above := p.spots[c.Block].intro
	if above < 0 {
		above = p.blocks[p.outermost(c.Block)].Parent
	}
	if above < 0 || above == p.title {
		return false
	}
	name, _ := nameOf(p.blocks[above].Text)
	return name.starts(p.cues.final...) && (name.count() == 1 || name.count() == 2 && name.last().is("answer", "decision", "verdict", "confidence"))
}

// isInstruction knows a prompt's own sentence: "Rule: say PROCEED only when ...".
func isInstruction(sentence string) bool {
	for part := range strings.SplitSeq(sentence, ":") {
		w := wordsOf(part)
		if w.is("instructions", "prompt", "rule") || w.count() > 1 && w.starts("say", "output", "print", "emit", "use", "end your", "finish with", "reply", "respond", "you must") {
			return true
		}
	}
	return false
}

// isNarrated knows a value that a test, a setting or a request holds: "Added a
// test where confidence = 0.95 and decision = PROCEED".
func isNarrated(x context) bool {
	w := wordsOf(scan.AfterLast(strings.TrimRight(x.sentence, ": "), ": ", ", ", " - ", "—"))
	if w.has("my") || w.starts("as") {
		return false
	}
	return w.has("test where", "tests where", "case where", "cases where", "asked for", "asked me", "asserts", "asserting") ||
		w.starts("i set", "set", "hardcoded", "i hardcoded") && wordsOf(firstSentence(x.after)).starts("in")
}

// cueWords returns the words in which a cue counts: a candidate's column, label
// and clause, but not the claim in "confidence that the old bug is gone".
func cueWords(c *candidate, x context) words {
	text := x.clause
	if !strings.Contains(x.before, c.Label) || c.block.Label != "" {
		text = c.block.Label + " " + c.Label + " " + text
	}
	clause := wordsOf(text)
	if at := strings.Index(string(clause), "confidence that "); at >= 0 {
		return clause[:at+len("confidence")]
	}
	return clause
}

// spanAt finds the span that holds an offset. Spans are in order.
func spanAt(spans []sdk.Span, at int) (sdk.Span, bool) {
	i, _ := slices.BinarySearchFunc(spans, at+1, func(s sdk.Span, end int) int { return s.End - end })
	if i < len(spans) && spans[i].Start <= at {
		return spans[i], true
	}
	return sdk.Span{}, false
}

// inQuotation reports whether a quotation is open at the end of before. Marks
// around a labelled value alone, as in Decision: "PROCEED", do not make one.
func inQuotation(before string, labelled bool) bool {
	open := -1
	for i, r := range before {
		end := i + len(string(r))
		startsWord := i == 0 || strings.IndexByte(" ([:=", before[i-1]) >= 0
		endsWord := end >= len(before) || !ascii.IsLetter(before[end])
		switch {
		case r == '“', r == '‘', (r == '"' || r == '\'') && open < 0 && startsWord:
			open = end
		case r == '”', r == '"', (r == '\'' || r == '’') && endsWord:
			open = -1
		}
	}
	return open >= 0 && (open < len(before) || !labelled)
}

// isMember reports whether a match is a JSON value itself, not words within one.
func isMember(c *candidate) bool {
	isLabelledByKey := !strings.Contains(c.block.Text[:min(len(c.block.Text), c.End+24)], c.Label)
	return c.End-c.Start == len(c.block.Text) || c.Start < 40 && isLabelledByKey
}

// remarkOf returns the words in the brackets right after a value.
func remarkOf(after string) words {
	if inner, ok := strings.CutPrefix(strings.TrimLeft(after, " "), "("); ok {
		inner, _, _ = strings.Cut(inner, ")")
		return wordsOf(inner)
	}
	return ""
}

func (p *page) isEarlier(clause, opening, remark words) bool {
	if clause.last().is("from") || clause.has("was", "had been") && !clause.has("is", "now") && !clause.last().is("confidence", "decision", "verdict") {
		return true
	}
	if clause.has("now", "remains", "still", "stands") || clause.last().is("to") {
		return false
	}
	opensWithTime := opening.count() <= 4 && opening.has(p.cues.earlier...) && !opening.has("as", "fixed", "resolved", "addressed")
	namesRound := remark.count() == 2 && remark.starts(p.cues.earlier...) && remark.last().is("round", "iteration", "review")
	return clause.has(p.cues.earlier...) || opensWithTime || remark.is(p.cues.earlier...) || namesRound
}

// hasOwner knows a label such as "the implementer's confidence".
func hasOwner(label words) bool {
	for rest := label; rest != ""; rest = rest.rest() {
		if word := rest.first(); scan.Ends(string(word), "'s") && !word.is("it's", "let's", "here's", "that's", "reviewer's", "owner's", "validator's") &&
			rest.rest().has("confidence", "score", "decision", "verdict", "recommendation") {
			return true
		}
	}
	return false
}

func (p *page) isNegated(c *candidate, x context) bool {
	if c.outcome == reject {
		return false
	}
	// In "Confidence that it will not break: 0.9" only what follows the colon counts.
	before := wordsOf(scan.AfterLast(x.clause, ":", "("))
	return before.has(p.cues.negation...) || before.last().is("no") || (!c.weak && c.label.starts(p.cues.negation...))
}

// screenSetting looks at what a candidate stands under: the line that
// introduces it, and its sections.
func (p *page) screenSetting(c *candidate) string {
	if intro := p.spots[c.Block].intro; intro >= 0 {
		if reason := p.role(intro).foreign; reason != "" {
			return reason
		}
	}
	if run := p.spots[c.Block].run; run != c.Block && scan.Starts(p.blocks[run].Text, "$ cat ", "$ head ", "$ tail ", "$ grep ") {
		return "a command's output"
	}
	for child, i := c.Block, c.block.Parent; i >= 0; child, i = i, p.blocks[i].Parent {
		b := &p.blocks[i]
		// A line introduces one piece of JSON, not all that come after it.
		isLaterJSON := b.Kind == sdk.Line && isJSON(&p.blocks[child]) && child > i+1
		if !isProse(b) || isLaterJSON || isSection(b) && p.standsFree(c, i) {
			continue
		}
		if reason := p.role(i).foreign; reason != "" {
			return reason
		}
	}
	return ""
}

// standsFree reports whether a candidate is under a section only because
// markdown cannot end one: it follows a rule, or is a closing paragraph.
func (p *page) standsFree(c *candidate, section int) bool {
	block := p.outermost(c.Block)
	b, s := &p.blocks[block], p.spots[block]
	switch {
	case p.spots[s.run].line <= p.spots[section].line+1:
		return false
	case s.ruled && !p.spots[section].ruled:
		return true
	}
	return b.Kind != sdk.Item && b.Kind != sdk.Cell && b.Kind != sdk.Heading && p.within(c.Block, 0, closingLines)
}
