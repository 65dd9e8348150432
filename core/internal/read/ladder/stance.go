package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/read/findings"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// A stance shares the decisions' screens, so it borrows two of their outcomes.
const (
	approve = proceed
	changes = reject
)

// readStance sets the reading's stance. Its findings and decisions have been read.
func (p *page) readStance(reading *result.Reading, all, decisions []*candidate) {
	p.screenStances(reading, all)
	open := running(all)
	for _, d := range decisions {
		if d.fate == result.Won && (d.outcome != proceed || !d.weak) {
			open = append(open, asStance(d))
		}
	}
	latest := p.keepLatestRound(open)
	reviseStance(running(open))
	hasCritical := slices.ContainsFunc(reading.Findings, func(f result.Finding) bool {
		return f.Severity == result.Critical && !latest.isEarlier(f.Line)
	})
	for _, c := range running(open) {
		isRunningText := c.label == "" && c.Start > 0
		if hasCritical && p.isLong() && c.outcome == approve && isRunningText {
			c.lose("running text, beside an open critical finding")
		}
	}
	best := rankStances(running(open), hasCritical)
	if best == nil || p.isWithdrawn(best) {
		return
	}
	reading.Stance = &result.Stance{Value: result.Approve, Plugin: best.plugin, Line: best.line, Text: statement(best)}
	if best.outcome == changes {
		reading.Stance.Value, reading.Stance.Reasons = result.ChangesRequested, p.reasons(reading, best)
		return
	}
	latest.closeEarlierFindings(reading)
}

// asStance lets a decision that won speak as a stance.
func asStance(decision *candidate) *candidate {
	c := *decision
	c.fate, c.weak = "", false
	if c.outcome != proceed {
		c.outcome = changes
	}
	return &c
}

// screenStances drops what is not the reviewer's word on the work as a whole. A
// request for changes to one part stays as a weak candidate.
func (p *page) screenStances(reading *result.Reading, all []*candidate) {
	labels := map[string]int{}
	for _, c := range all {
		c.outcome = map[string]outcome{"APPROVE": approve, "CHANGES": changes}[strings.ToUpper(head(c.Value))]
		labels[c.Label]++
	}
	inMenu := map[[2]int]bool{} // by block and offset, since patterns can share a match
	for order, marked := range p.menus(all) {
		if marked {
			inMenu[[2]int{all[order].Block, all[order].Start}] = true
		}
	}
	closed := map[int]bool{} // by line
	for _, c := range reading.Candidates {
		if c.Detail == findings.Closed {
			closed[c.Line] = true
		}
	}
	for _, c := range all {
		x := contextOf(c)
		if c.drop(p.screen(c, &x)); inMenu[[2]int{c.Block, c.Start}] {
			c.drop("in a menu of options")
		}
		if c.outcome == changes && c.label == "" && closed[c.line] {
			c.drop("its findings are closed")
		}
		switch {
		case c.fate != "":
		case c.outcome != none:
			p.weighStance(c, x, labels[c.Label] == 1)
		default:
			c.drop("not a stance")
			p.warn(reading, c, "pattern %q gave %q, which is not APPROVE or CHANGES: map it with values", c.plugin, head(c.Value))
		}
	}
}

// weighStance drops an approval that is not of the whole work, and weakens such
// a request for changes. Unique says that no other stance has its label.
func (p *page) weighStance(c *candidate, x context, unique bool) {
	whole := p.isAboutWhole(c, unique)
	c.drop(p.screenStance(c, x))
	switch {
	case c.outcome == changes && c.condition == "":
		c.weak = c.weak || !whole
	case c.weak:
		c.drop("a weak rung cannot approve")
	case !whole:
		c.drop(aboutPart)
	case c.outcome == approve && acceptsOther(c):
		c.drop("a heading or a status may accept a finding, a risk or a proposal")
	}
}

// acceptsOther knows "ACCEPTED" at the end of a heading, or as a status such as a design record has, unless it is called the review's verdict.
func acceptsOther(c *candidate) bool {
	isTitle := c.block.Kind == sdk.Heading || c.block.Kind == sdk.Title && c.label == "" && c.Start > 0
	isStatus := c.label.has("status", "state") && !c.label.has("review", "approval")
	return (isTitle || isStatus) && wordsOf(c.text()).is("accepted") && !c.label.has("verdict", "stance", "vote")
}

// screenStance says why stance words state none, if they do not. It makes a
// conditional or denied approval a request for changes.
func (p *page) screenStance(c *candidate, x context) string {
	rest := firstSentence(x.after)
	if c.block.Continues && c.label == "" && x.sentence == x.before {
		x.sentence = lastSentence(tail(p.blocks[c.Block-1].Text)+" ") + x.sentence // a sentence can wrap
	}
	before := wordsOf(x.sentence)
	switch {
	case strings.HasSuffix(rest, "?") && !strings.ContainsAny(rest, ",;:—("):
		return "asked"
	case scan.Starts(strings.TrimLeft(x.after, " "), "→", "->") && c.outcome == changes && wordsOf(rest).starts("approved", "approve", "pass", "passed"):
		return "an earlier round's"
	case c.outcome == changes && before.starts("if", "unless") && c.label != "":
		return "hypothetical"
	case c.outcome == changes:
		return ""
	case c.label.has("if", "after", "once", "post", "likely", "expected", "tentative", "provisional", "preliminary"):
		return "hypothetical"
	case isDenied(c, wordsOf(rest), ""), wordsOf(rest).is("no", "not", "not yet", "false"):
		c.outcome = changes
		return ""
	}
	supposed := before.has(p.cues.condition...) || before.has("when", "then", "otherwise", "will", "would be", "with these", "with those", "with that") ||
		before.starts("after", "by", "fix", "address") && !before.has("reviewing", "review", "checking", "reading")
	if c.condition = cmp.Or(p.conditionOf(c, x, supposed), reservation(x.after), p.reservationBelow(c)); c.condition != "" {
		c.outcome = changes
	}
	return ""
}

// reservation returns the demand in "LGTM, but the lock must be released" or "Approved. Fix the test first."
func reservation(after string) string {
	w := wordsOf(after)
	if leavesChoice(w) {
		return ""
	}
	// A "but" on the approval itself takes it back, unless it calls its point small.
	next := w
	if next.starts("this", "it", "overall") {
		next = next.rest()
	}
	if next.starts("but", "except", "modulo", "apart from", "aside from", "other than") && !next.has("minor", "small", "could", "might", "suggest", "suggestion", "suggestions", "later", "comments", "questions") {
		return trimCondition(after)
	}
	for rest := w; rest != ""; rest = rest.rest() {
		contrasts := rest.starts("but", "however", "except", "though", "apart from", "aside from", "other than", "please", "just fix", "just address", "make sure")
		if contrasts && rest.has("must", "need", "needs", "fix", "required", "requires", "broken", "fails", "failing", "bug", "missing", "address") && !rest.has("no", "nothing", "none") {
			return trimCondition(after)
		}
	}
	if w.has("fix", "address", "resolve", "add") && w.last().is("first", "beforehand") {
		return trimCondition(after)
	}
	return ""
}

// reservationBelow returns a paragraph such as "However, it must be fixed" right beneath an approval.
func (p *page) reservationBelow(c *candidate) string {
	below := head(p.below(c).Text)
	if !wordsOf(below).starts("but", "however") || !wordsOf(below).has("must", "has to", "have to", "needs to", "need to") || leavesChoice(wordsOf(below)) {
		return ""
	}
	return trimCondition(below)
}

// leavesChoice reports whether a remark leaves its point to the author.
func leavesChoice(w words) bool {
	return w.has("non blocking", "not blocking", "not a blocker", "optional", "follow up", "nit", "nits", "consider", "feel free") && !w.has("must")
}

// reviseStance lets a final or revised verdict take the place of the labelled ones before it.
func reviseStance(open []*candidate) {
	var final *candidate
	for _, c := range open {
		isLast := final == nil || c.Block > final.Block
		if isLast && c.final && !c.weak && c.label.has("verdict", "decision", "stance") {
			final = c
		}
	}
	for _, c := range open {
		if final != nil && c.Block < final.Block && c.label.is("verdict", "decision", "stance") {
			c.lose(fmt.Sprintf("line %d is final or revised", final.line))
		}
	}
}

// rankStances picks the stance, or nil. A request for changes outranks an
// approval. A weak one does so only while a critical finding is open.
func rankStances(open []*candidate, hasCritical bool) *candidate {
	if len(open) == 0 {
		return nil
	}
	standing := func(c *candidate) int {
		switch {
		case c.outcome == approve:
			return 2
		case !c.weak:
			return 0
		case hasCritical:
			return 1
		}
		return 3
	}
	best := slices.MinFunc(open, func(a, b *candidate) int {
		return cmp.Or(standing(a)-standing(b), prefer(a.kind == sdk.Stance, b.kind == sdk.Stance), a.rung-b.rung, a.order-b.order)
	})
	for _, c := range open {
		switch {
		case c == best && c.outcome == approve:
			c.fate, c.detail = result.Won, string(result.Approve)
		case c == best && c.condition != "":
			c.fate, c.detail = result.Won, "changes, since it has a condition"
		case c == best:
			c.fate, c.detail = result.Won, string(result.ChangesRequested)
		case c.outcome == approve && best.outcome == changes:
			c.lose(fmt.Sprintf("line %d asks for changes", best.line))
		default:
			c.lose(whyOutranked(c, best))
		}
	}
	return best
}

// maxReasons is the most bytes of a review that are kept as its reasons.
const maxReasons = 3000

// reasons returns the reviewer's own lines, less those that the reading holds
// already. If not all fit, those from the stance onwards come first.
func (p *page) reasons(reading *result.Reading, stance *candidate) []string {
	known := map[string]bool{"": true, stance.text(): true, statement(stance): true}
	for _, f := range reading.Findings {
		known[f.Text] = true
	}
	for _, text := range reading.Recommendations {
		known[text] = true
	}
	var before, after []string
	for n, size := 0, 0; n < len(p.blocks) && size < maxReasons; n++ {
		i := (stance.Block + n) % len(p.blocks)
		b := &p.blocks[i]
		isSentence := b.Kind == sdk.Value && strings.Contains(b.Text, " ")
		isReason := isOwn(b) && !b.FrontMatter && (isProse(b) || isSentence)
		if !isReason || known[b.Text] {
			continue
		}
		text := strings.ToValidUTF8(b.Text[:min(len(b.Text), maxReasons-size)], "")
		if size += len(text); i < stance.Block {
			before = append(before, text)
		} else {
			after = append(after, text)
		}
	}
	return append(before, after...)
}
