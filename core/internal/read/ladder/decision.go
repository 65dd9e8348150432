package ladder

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// outcome is what a decision candidate says. The three decisions are in order of caution.
type outcome int

const (
	none outcome = iota
	proceed
	iterate
	abort
	reject // an objection
)

func (o outcome) String() string {
	return [...]string{"", "PROCEED", "ITERATE", "ABORT", "objection"}[o]
}

func outcomeOf(value string) outcome {
	switch wordsOf(strings.ToLower(head(value))) {
	case "proceed":
		return proceed
	case "iterate":
		return iterate
	case "abort":
		return abort
	case "reject", "rejected", "fail", "failed", "request changes", "changes requested":
		return reject
	}
	return none
}

func isOutcomeWord(w words) bool {
	return w.starts("proceed", "iterate", "abort", "reject", "defer", "escalate")
}

func (p *page) readDecision(reading *result.Reading, all []*candidate) {
	for _, c := range all {
		c.outcome = outcomeOf(c.Value)
	}
	menus := p.menus(all)
	unknown := 0
	for _, c := range all {
		x := contextOf(c)
		if c.drop(p.screen(c, &x)); menus[c.order] {
			c.drop("in a menu of options")
		}
		if c.fate == "" {
			c.drop(p.screenOutcome(c, x))
		}
		if c.fate == "" {
			c.drop(p.place(c, x))
		}
		if c.fate == "" && c.outcome == none {
			if c.drop("not a decision"); unknown < maxWarnings {
				unknown++
				reading.Warnings = append(reading.Warnings, fmt.Sprintf("line %d: pattern %q gave %q, which is not PROCEED, ITERATE, ABORT or REJECT: map it with values", c.line, c.plugin, head(c.Value)))
			}
		}
	}
	p.dropParts(all)
	shareFates(all)
	revise(running(all))
	best, objection := rankDecisions(running(all))
	if best != nil && best.outcome == proceed {
		if line := p.withdrawal(best); line > 0 {
			best.lose(fmt.Sprintf("withdrawn on line %d", line))
			best = nil
		}
	}
	if objection != nil {
		reading.Objection = &result.Objection{Plugin: objection.plugin, Line: objection.line, Text: statement(objection)}
	}
	if best == nil {
		return
	}
	d := &result.Decision{Value: result.Outcome(best.outcome.String()), Weak: best.weak, Plugin: best.plugin, Line: best.line, Text: statement(best)}
	if best.condition != "" {
		d.Condition = &best.condition
		best.detail += ", since it has a condition"
	}
	if reasoning := p.reasoning(best); reasoning != "" {
		d.Reasoning = &reasoning
	}
	d.Deliverables = p.deliverables(best)
	reading.Decision = d
}

// statement returns the line that states a decision.
func statement(c *candidate) string {
	if b := c.block; b.Label != "" {
		return b.Label + ": " + b.Text
	}
	return c.block.Text
}

// screenOutcome says why a decision word decides nothing, if it does not. It
// makes a conditional PROCEED an ITERATE.
func (p *page) screenOutcome(c *candidate, x context) string {
	rest := firstSentence(x.after)
	next := wordsOf(rest)
	clause, _, _ := strings.Cut(rest, ",")
	for _, mark := range [...]string{" - ", "—", ";", ":", "("} {
		clause, _, _ = strings.Cut(clause, mark)
	}
	labelled := c.label != "" && !c.weak
	switch {
	case isAlternative(x):
		return "in a menu of options"
	case strings.HasSuffix(clause, "?"), !labelled && strings.HasSuffix(rest, "?") && c.outcome == proceed:
		return "asked"
	case hasPrefix(strings.TrimLeft(x.after, " "), "→", "->", "=>") && isOutcomeWord(next):
		return "an earlier round's"
	case c.outcome != reject && (wordsOf(clause).starts("is not", "isn't", "would be", "would not", "was", "cannot", "is premature", "is off") ||
		next.is("no", "not yet", "false", "denied", "not recommended", "not needed", "n a")):
		return "negated"
	case c.outcome == proceed && isDenied(c, next, wordsOf(clause)):
		return "negated"
	case c.outcome == proceed && c.label.has("likely", "probable", "anticipated", "predicted", "tentative", "provisional", "preliminary"),
		c.outcome == proceed && c.weak && wordsOf(afterLast(x.lead, ". ", "! ", "? ")).starts("please", "let me know", "tell me", "provide", "confirm", "send"):
		return "not decided yet"
	case c.weak && c.outcome != reject && wordsOf(clause).starts("and") && isOutcomeWord(wordsOf(clause).rest()),
		c.weak && wordsOf(x.before).last().is("and") && isOutcomeWord(wordsOf(strings.TrimSuffix(x.before, " and ")).last()):
		return "in a menu of options"
	}
	premise := wordsOf(lastSentence(x.lead))
	supposed := premise.starts(p.cues.condition...) && !premise.starts("conditional", "conditionally", "once again") || premise.has("if", "otherwise") || premise.starts("when", "whenever") ||
		c.label.has("if", "whether")
	if c.outcome != proceed {
		if supposed || (!labelled && wordsOf(clause).starts("if", "when", "only if")) {
			return "hypothetical"
		}
		return ""
	}
	if supposed && (labelled || premise.starts("when", "whenever", "otherwise")) && !c.label.starts("my") {
		return "hypothetical"
	}
	// "Fix the tests, then proceed."
	supposed = supposed || c.weak && (c.label.is("then") || c.label == "" && premise.last().is("and"))
	if c.condition = p.conditionOf(c, x, supposed); c.condition != "" {
		c.outcome = iterate
	}
	return ""
}

// isDenied knows a PROCEED that is crossed out or refused, or that is the subject
// of a sentence about what it would take.
func isDenied(c *candidate, next, clause words) bool {
	crossed := strings.ContainsAny(c.block.Emoji, "❌✗✘🚫⛔🛑") && !strings.ContainsAny(c.block.Emoji, "✅✓✔🟢")
	return (crossed && next == "") ||
		next.starts("not possible", "impossible", "not warranted", "not justified", "not advised", "not an option", "ruled out") ||
		clause.starts("would", "requires", "needs", "depends", "means", "should not", "can't", "must not", "has been ruled", "is impossible", "criteria")
}

// revise lets the last final or revised decision take the place of the others.
// A final PROCEED does not silence what follows it, nor a refusal in plain words.
func revise(open []*candidate) {
	var final *candidate
	for _, c := range open {
		// ITERATE or ABORT in capitals takes back a PROCEED before it, even in prose.
		again := c.weak && (c.outcome == iterate || c.outcome == abort) && c.condition == "" && isCapitals(c.text()) && (final == nil || final.outcome == proceed)
		if again || c.final && (!c.weak || c.outcome != proceed) {
			final = c
		}
	}
	for _, c := range open {
		switch {
		case final == nil, c == final, c.outcome == final.outcome && (!c.weak || !final.weak) && (final.weak || c.rung < final.rung):
		case final.weak && (c.outcome != proceed || c.order > final.order):
		case final.outcome == proceed && c.outcome != proceed && (c.order > final.order || c.outcome == reject && c.label == ""):
		case c.outcome == reject && c.order > final.order:
		default:
			c.lose(fmt.Sprintf("line %d is final or revised", final.line))
		}
	}
}

// rankDecisions picks the decision and the objection. Either may be nil.
func rankDecisions(open []*candidate) (best, objection *candidate) {
	order := func(a, b *candidate) int {
		return cmp.Or(prefer(!a.weak, !b.weak), int(b.outcome-a.outcome), prefer(a.condition == "", b.condition == ""), a.rung-b.rung, prefer(a.overall, b.overall), a.order-b.order)
	}
	for _, c := range open {
		winner := &best
		if c.outcome == reject {
			winner = &objection
		}
		if *winner == nil || order(c, *winner) < 0 {
			*winner = c
		}
	}
	switch {
	case best == nil, objection == nil:
	case best.outcome == proceed, best.weak && !objection.weak:
		best = nil
	case objection.weak:
		objection = nil // it only gives the reason for ITERATE or ABORT
	}
	for _, c := range open {
		switch {
		case c == best, c == objection:
			c.fate, c.detail = result.Won, c.outcome.String()
		case best == nil, c.outcome == reject && objection != nil:
			c.lose(fmt.Sprintf("the objection on line %d stands", objection.line))
		case c.outcome < best.outcome && c.weak == best.weak:
			c.lose(fmt.Sprintf("line %d is more cautious", best.line))
		default:
			c.lose(whyOutranked(c, best))
		}
	}
	return best, objection
}

// withdrawal returns the line on which the writer takes a decision back, or 0.
func (p *page) withdrawal(c *candidate) int {
	line := 0
	for i := c.Block; i < len(p.blocks); i++ {
		b, text := &p.blocks[i], p.blocks[i].Text
		if i == c.Block {
			text = text[c.End:]
		}
		if isOwn(b) && isProse(b) && wordsOf(text).has("i withdraw that", "i retract that", "i take that back", "scratch that", "disregard that", "withdraw my decision", "retract my decision", "withdraw my approval") {
			line = b.Line
		}
	}
	return line
}
