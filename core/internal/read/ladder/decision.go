package ladder

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/scan"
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
	for _, c := range all {
		x := contextOf(c)
		if c.drop(p.screen(c, &x)); menus[c.order] {
			c.drop("in a menu of options")
		}
		if c.fate == "" {
			c.drop(screenOutcome(c, x))
		}
		if c.fate == "" {
			c.drop(p.weighPremise(c, x))
		}
		if c.fate == "" {
			c.drop(p.place(c, x))
		}
		if c.fate == "" && c.outcome == none {
			c.drop("not a decision")
			p.warn(reading, c, "pattern %q gave %q, which is not PROCEED, ITERATE, ABORT or REJECT: map it with values", c.plugin, head(c.Value))
		}
	}
	p.dropParts(all)
	shareFates(all)
	revise(running(all))
	best, objection := rankDecisions(running(all))
	if objection != nil {
		reading.Objection = &result.Objection{Plugin: objection.plugin, Line: objection.line, Text: statement(objection)}
	}
	if best == nil || p.isWithdrawn(best) {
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

// screenOutcome says why a decision word decides nothing, if it does not.
func screenOutcome(c *candidate, x context) string {
	rest := firstSentence(x.after)
	next, clause := wordsOf(rest), firstClause(rest)
	switch {
	case isAlternative(x), c.weak && isPaired(x):
		return "in a menu of options"
	case strings.HasSuffix(clause, "?"), !c.isLabelled() && strings.HasSuffix(rest, "?") && c.outcome == proceed:
		return "asked"
	case scan.Starts(strings.TrimLeft(x.after, " "), "→", "->", "=>") && isOutcomeWord(next):
		return "an earlier round's"
	case c.outcome == reject:
	case wordsOf(clause).starts("is not", "isn't", "would be", "would not", "was", "cannot", "is premature", "is off"),
		next.is("no", "not yet", "false", "denied", "not recommended", "not needed", "n a"),
		c.outcome == proceed && isDenied(c, next, wordsOf(clause)):
		return "negated"
	case c.outcome != proceed:
	case c.label.has("likely", "probable", "anticipated", "predicted", "tentative", "provisional", "preliminary"),
		c.weak && wordsOf(scan.AfterLast(x.lead, ". ", "! ", "? ")).starts("please", "let me know", "tell me", "provide", "confirm", "send"):
		return "not decided yet"
	}
	return ""
}

// isLabelled is for a decision. The label of a weak one is only the subject of its sentence.
func (c *candidate) isLabelled() bool { return c.label != "" && !c.weak }

// weighPremise says why a decision is only supposed, if it is. It makes a conditional PROCEED an ITERATE.
func (p *page) weighPremise(c *candidate, x context) string {
	premise := wordsOf(lastSentence(x.lead))
	opensWithCondition := premise.starts(p.cues.condition...) && !premise.starts("conditional", "conditionally", "once again")
	isRule := premise.starts("when", "whenever", "otherwise")
	supposed := opensWithCondition || isRule || premise.has("if", "otherwise") || c.label.has("if", "whether")
	if c.outcome != proceed {
		if supposed || !c.isLabelled() && wordsOf(firstClause(firstSentence(x.after))).starts("if", "when", "only if") {
			return "hypothetical"
		}
		return ""
	}
	if supposed && (c.isLabelled() || isRule) && !c.label.starts("my") {
		return "hypothetical"
	}
	followsOrder := c.weak && (c.label.is("then") || c.label == "" && premise.last().is("and")) // "Fix the tests, then proceed."
	if c.condition = p.conditionOf(c, x, supposed || followsOrder); c.condition != "" {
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
func revise(open []*candidate) {
	var final *candidate
	for _, c := range open {
		// ITERATE or ABORT in capitals takes back a PROCEED before it, even in prose.
		isLoud := c.weak && (c.outcome == iterate || c.outcome == abort) && scan.IsCapitals(c.text())
		takesBack := isLoud && c.condition == "" && (final == nil || final.outcome == proceed)
		if takesBack || c.final && (!c.weak || c.outcome != proceed) {
			final = c
		}
	}
	for _, c := range open {
		if final != nil && !outlasts(c, final) {
			c.lose(fmt.Sprintf("line %d is final or revised", final.line))
		}
	}
}

// outlasts reports whether a decision stays in the running beside the final one.
func outlasts(c, final *candidate) bool {
	isLater := c.order > final.order
	switch {
	case c == final, c.outcome == final.outcome && c.rung < final.rung:
		return true
	case final.weak: // prose only takes back a PROCEED
		return isLater || c.outcome != proceed
	case final.outcome == proceed && c.outcome != proceed: // it silences neither what follows it, nor a refusal in plain words
		return isLater || c.outcome == reject && c.label == ""
	}
	return isLater && c.outcome == reject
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

// isWithdrawn reports whether the writer takes a PROCEED or an approval back, and then lets it lose.
func (p *page) isWithdrawn(c *candidate) bool {
	for i := c.Block; i < len(p.blocks) && c.outcome == proceed; i++ {
		b, text := &p.blocks[i], p.blocks[i].Text
		if i == c.Block {
			text = text[c.End:]
		}
		mayWithdraw := isOwn(b) && isProse(b) && scan.Holds(text, "that", "That", "THAT", "my ", "My ", "MY ") // which is quicker than the words
		if mayWithdraw && wordsOf(text).has("i withdraw that", "i retract that", "i take that back", "scratch that", "disregard that", "withdraw my decision", "retract my decision", "withdraw my approval") {
			c.lose(fmt.Sprintf("withdrawn on line %d", b.Line))
			return true
		}
	}
	return false
}
