package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

func (p *page) readConfidence(reading *result.Reading, all []*candidate) {
	for _, c := range all {
		x := contextOf(c)
		if c.drop(p.screen(c, &x)); c.fate == "" {
			c.drop(p.screenNumber(c, x))
		}
		if c.fate == "" {
			c.value, c.fault = valueOf(c, x)
			c.drop(p.place(c, x))
		}
	}
	p.dropParts(all)
	p.dropProspects(running(all))
	shareFates(all)
	supersede(running(all))
	open := running(all)
	if len(open) == 0 {
		return
	}
	best := slices.MinFunc(open, p.compareConfidences)
	lowest := best.value
	for _, c := range open {
		switch {
		case c.fault != "":
			c.drop(c.fault)
			p.warn(reading, c, "confidence %q is %s: state it from 0 to 1, or with its scale", head(c.text()), c.fault)
		case best.fault != "":
			// What the writer meant cannot be read, and a lesser rung must not speak for it.
			c.lose(fmt.Sprintf("line %d outranks it", best.line))
		case c != best:
			if c.lose(whyOutranked(c, best)); !c.weak {
				lowest = min(lowest, c.value)
			}
		}
	}
	if best.fault == "" {
		best.fate, best.detail = result.Won, strconv.FormatFloat(best.value, 'f', -1, 64)
		reading.Confidence = &result.Confidence{Value: best.value, Lowest: lowest, Weak: best.weak, Plugin: best.plugin, Line: best.line, Text: best.text()}
	}
}

// screenNumber says why a number is not a stated confidence, if it is not.
func (p *page) screenNumber(c *candidate, x context) string {
	before, after := strings.TrimRight(x.before, " "), strings.TrimLeft(x.after, " ")
	clause := cueWords(c, x)
	var next words
	if after != "" && ascii.IsLetter(after[0]) {
		next = wordsOf(after)
	}
	switch {
	case isBound(c, x, clause.last(), next), scan.Starts(x.after, "+") && !p.isFloor(c):
		return "a bound, not a value"
	case scan.Ends(x.before, "+", "-", "−", "±") && !ascii.IsDigit(x.before[max(len(x.before)-2, 0)]):
		return "a change, not a value"
	case clause.has(p.cues.target...), next.starts("threshold", "target", "minimum", "required", "is required", "is needed", "needed"), remarkOf(after).is(p.cues.target...), after == "" && p.isCriterion(c):
		return "a target or threshold"
	case scan.Starts(after, "?"):
		return "asked"
	case wordsOf(x.sentence).starts("if", "unless", "once", "assuming"), wordsOf(scan.AfterLast(x.clause, ":")).has("if", "when") && !c.label.has("that"), next.starts("if", "once"),
		scan.Ends(before, "→", "->", "=>") && next.starts("with"):
		return "hypothetical"
	case isReplaced(after):
		return "an earlier round's"
	case isScale(c, x):
		return "a scale, not a value"
	case p.measuresOther(c, next):
		return "a measure of something else"
	}
	return ""
}

// isBound takes the word before a number and those after it.
func isBound(c *candidate, x context, last, next words) bool {
	before := strings.TrimRight(x.before, " ")
	inTag := strings.HasSuffix(before, c.Label+">") && strings.HasSuffix(x.lead, "<")
	isCompared := scan.Ends(before, ">=", "<=", "≥", "≤", "<", ">") && !inTag && !scan.Ends(before, "->", "=>")
	return isCompared || last.is("above", "below", "over", "under", "least", "than", "exceeds") || next.starts("or higher", "or above", "or more", "or better", "or less", "or lower")
}

// measuresOther reports whether a number's label, its column or the words after it give it to something else than the work.
func (p *page) measuresOther(c *candidate, next words) bool {
	isOfModel := c.label.has("prediction", "classifier", "classification", "ocr", "statistical") || p.isLong() && c.label.has("model confidence")
	switch {
	case isOfModel && !c.label.has("in", "that", "my", "i"),
		c.label.has("risk", "cvss", "severity", "complexity", "interval") && !c.label.has("in", "that"),
		c.label.has("coverage") && !c.label.has("confidence"),
		wordsOf(c.block.Label).is("weight", "delta", "change"):
		return true
	case next.starts("confidence"):
		return next.rest().starts("interval", "intervals", "threshold", "findings", "issues", "scores", "results", "matches", "predictions")
	}
	return next.starts("of", "tests", "test", "coverage", "passing", "passed", "pass", "files", "checks", "cases", "lines", "issues", "findings", "complete") && !startsWithDigit(string(next.rest()))
}

// isFloor knows a long report's own "Confidence: 95%+". In a list or a table it is a requirement.
func (p *page) isFloor(c *candidate) bool {
	name, _ := fieldOf(c.block)
	isField := (c.block.Kind == sdk.Line || isSection(c.block)) && name == c.label
	return p.isLong() && isField && strings.HasSuffix(c.text(), "%") && !p.isCriterion(c)
}

// isReplaced knows the first number of "0.6 → 0.9", unless the second is only a prospect.
func isReplaced(after string) bool {
	rest := scan.After(after, "→", "->", "=>")
	return startsWithDigit(rest) && !wordsOf(strings.TrimLeft(rest, " 0123456789.,%/")).starts("if", "once", "with")
}

// isScale knows either end of "0.0-1.0" or "1 to 10", as a template has it.
func isScale(c *candidate, x context) bool {
	isBottom := func(number string) bool {
		return number == "1" || strings.Trim(number, "0.%") == "" && hasDigit(number)
	}
	joints := []string{"-", "–", "to ", "and ", ".."}
	return isBottom(c.text()) && startsWithDigit(scan.After(strings.TrimLeft(x.after, " "), joints...)) || slices.ContainsFunc(joints, func(joint string) bool {
		rest, ok := strings.CutSuffix(x.before, joint)
		return ok && isBottom(scan.AfterLast(strings.TrimRight(rest, " "), " ", "(", "[", "<"))
	})
}

// supersede lets a final or revised value take the place of those before it.
// From a lesser rung it can only lower the answer.
func supersede(open []*candidate) {
	var last [2]*candidate // a score does not revise a confidence
	for _, c := range slices.Backward(open) {
		family := 0
		if c.label.has("confidence", "confident") {
			family = 1
		}
		switch final := last[family]; {
		case final != nil && (final.rung <= c.rung || final.value < c.value):
			c.lose(fmt.Sprintf("revised on line %d", final.line))
		case c.final && !c.weak && final == nil:
			last[family] = c
		}
	}
}

func (p *page) compareConfidences(a, b *candidate) int {
	inHeader := func(c *candidate) bool {
		return p.isLong() && p.title >= 0 && c.block.Parent == p.title && p.within(c.Block, headLines, 0)
	}
	// The upper end of "0.8 to 0.9" is a second match on the line: the lower counts.
	isRange := a.Block == b.Block && a.rung == b.rung && a.label == b.label
	if isRange && a.fault == "" && b.fault == "" && a.value != b.value {
		return cmp.Compare(a.value, b.value)
	}
	return cmp.Or(a.rung-b.rung, prefer(a.final, b.final), prefer(a.overall, b.overall), prefer(a.fault == "", b.fault == ""),
		prefer(inHeader(a), inHeader(b)), b.order-a.order)
}

func whyOutranked(c, best *candidate) string {
	switch {
	case c.weak && !best.weak:
		return "a weak rung"
	case c.rung != best.rung:
		return fmt.Sprintf("%s is a better rung", best.plugin)
	case best.final && !c.final, best.overall && !c.overall:
		return fmt.Sprintf("line %d is final or overall", best.line)
	}
	return fmt.Sprintf("line %d is better placed", best.line)
}
