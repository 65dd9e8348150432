package ladder

import (
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// conditionOf returns the condition that a PROCEED depends on, or "".
// Supposed says that its sentence opens with one.
func (p *page) conditionOf(c *candidate, x context, supposed bool) string {
	if supposed {
		condition, _, _ := strings.Cut(x.sentence, ",")
		return trimCondition(condition)
	}
	after := x.after
	if below := p.below(c); below.Continues && len(after) < window && goesOn(head(below.Text)) {
		after += " " + head(below.Text)
	}
	sentence := firstSentence(after)
	if condition := p.conditionIn(sentence); condition != "" {
		return condition
	}
	if following := firstSentence(strings.TrimSpace(after[len(sentence):])); opensCondition(wordsOf(following)) {
		return trimCondition(following)
	}
	if condition := p.conditionBelow(c); condition != "" {
		return condition
	}
	if wordsOf(scan.AfterLast(x.clause, ":")).has(p.cues.condition...) || c.label.has("conditional") {
		return trimCondition(x.sentence + c.text() + sentence)
	}
	return ""
}

// goesOn reports whether a line is the rest of a sentence that was wrapped.
func goesOn(line string) bool {
	return line != "" && (ascii.IsLower(line[0]) || line[0] == '(') && !strings.Contains(firstSentence(line), ":")
}

// conditionIn finds a condition in the rest of a decision's sentence. Past the
// first clause one must open its own, since a reason may hold an "if" too.
func (p *page) conditionIn(text string) string {
	first, opens := true, true
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(",;:(", text[i]) >= 0 || scan.Starts(text[i:], " - ", "—", "–") {
			first, opens = false, true
		}
		if !ascii.IsLetter(text[i]) || (i > 0 && ascii.IsLetter(text[i-1])) {
			continue
		}
		if first || opens {
			w := wordsOf(text[i:])
			if w.starts("because", "since", "as", "given", "no", "nothing", "without") && !w.starts(p.cues.condition...) {
				first, opens = false, false
				continue
			}
			if p.isCondition(w) || (first && isOutstanding(w)) {
				return trimCondition(text[i:])
			}
		}
		opens = false
	}
	return ""
}

func (p *page) isCondition(w words) bool {
	if w.starts("but", "though", "however") {
		if w.has("first", "before", "must", "not until") {
			return true
		}
		w = w.rest()
	}
	if w.starts("only") {
		w = w.rest()
	}
	if isTheMergeItself(w) {
		return false
	}
	if w.starts("after", "following") && !w.starts("following the") {
		// What is done already is a reason.
		done := w.rest().starts("reviewing", "review", "careful", "a careful", "a thorough", "thorough", "checking", "verifying", "my", "our") || w.rest().is("all")
		return !done && (w.has("is", "are", "has", "have") || !w.has("passed", "was", "were"))
	}
	return w.starts(p.cues.condition...) && !w.starts("once again", "once more") || w.starts("when", "upon", "until", "not until", "blocked until", "blocked on", "blocked by", "so long as", "with the condition", "with one condition", "with the following conditions",
		"with another iteration", "with another round", "to another", "to fix")
}

// isTheMergeItself knows "once this patch is merged", which asks for nothing but what is approved.
func isTheMergeItself(w words) bool {
	event := w.rest()
	if event.starts("this pr", "this patch", "this change", "this branch") {
		event = event.rest()
	}
	if event != w.rest() || event.starts("this", "it") {
		event = event.rest()
	}
	return w.starts("once", "after", "when") && event.is("is merged", "merged", "lands", "merge", "merging")
}

// isOutstanding knows work that must come first: "with fixes required before merge".
// So is another round to mend things: "to iteration 2 to address the failures".
func isOutstanding(w words) bool {
	if w.starts("with remediation", "to remediation", "with fixing", "with rework", "to rework") ||
		w.starts("to", "with") && w.has("iteration", "round") && w.has("to address", "to fix", "to resolve", "for fixes", "for remediation") {
		return true
	}
	return w.starts("with") && !w.has("no", "not", "nothing", "none") && w.has("required", "before merge", "before merging", "before release", "before deployment", "first")
}

// opensCondition knows a sentence that only qualifies the one before it.
func opensCondition(w words) bool {
	return w.starts("only if", "only after", "only once", "but only", "but first", "provided", "assuming", "conditional on", "contingent", "subject to", "on condition", "as long as", "this is conditional", "this is contingent")
}

// conditionBelow finds a "Conditions:" field, or a qualifying line, right beneath a decision.
func (p *page) conditionBelow(c *candidate) string {
	block := c.Block
	if c.block.Kind == sdk.Value && c.block.Parent >= 0 {
		block = c.block.Parent
	}
	if _, known := p.conditions[block]; !known {
		p.conditions[block] = p.conditionsAt(block)
	}
	return p.conditions[block]
}

func (p *page) conditionsAt(block int) string {
	if isJSON(&p.blocks[block]) {
		return strings.Join(p.member(block, "condition", "conditions"), "; ")
	}
	for i, seen := block+1, 0; i < len(p.blocks) && seen < 3; i++ {
		b := &p.blocks[i]
		if !isOwn(b) {
			continue
		}
		if seen++; seen == 1 && opensCondition(wordsOf(b.Text)) {
			return trimCondition(firstSentence(head(b.Text)))
		}
		if name, _ := nameOf(b.Text); isProse(b) && name.is("condition", "conditions", "conditions for approval") {
			return strings.Join(p.listAt(i, false), "; ")
		}
	}
	return ""
}

func trimCondition(text string) string {
	text = strings.Trim(text, " .,;")
	if !strings.Contains(text, "(") {
		text = strings.TrimRight(text, ")")
	}
	return strings.ToValidUTF8(text, "")
}
