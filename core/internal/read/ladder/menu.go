package ladder

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// isAlternative knows a word of "PROCEED | ITERATE" or "proceed or abort".
func isAlternative(x context) bool {
	after := strings.TrimLeft(x.after, " \"'”)]>")
	for _, joint := range [...]string{"/", "|", "or ", "OR ", ", or ", ",", "vs"} {
		if rest, ok := strings.CutPrefix(after, joint); ok {
			word, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
			if isOutcomeWord(wordsOf(rest)) && (joint != "," || isCapitals(word)) || wordsOf(rest).is("not") ||
				(joint[0] != ',' && len(word) > 1 && ascii.IsUpper(word[0]) && isCapitals(word) && !strings.ContainsAny(word, ":=")) {
				return true
			}
		}
	}
	before := strings.TrimRight(x.before, " \"'“([<")
	for _, joint := range [...]string{"/", "|", " or", " OR", ","} {
		if rest, ok := strings.CutSuffix(before, joint); ok && isOutcomeWord(wordsOf(tail(rest)).last()) {
			return true
		}
	}
	return false
}

// menus marks, by order, the candidates that are options: side by side in a
// line, or opening neighbouring lines with different decisions.
func (p *page) menus(all []*candidate) []bool {
	marked := make([]bool, len(all))
	for i := 1; i < len(all); i++ {
		if a, b := all[i-1], all[i]; a.Block == b.Block && a.End < b.Start && b.Start-a.End < 6 && a.Value != b.Value {
			if joint := strings.TrimSpace(a.block.Text[a.End:b.Start]); joint == "/" || joint == "|" || joint == "or" {
				marked[i-1], marked[i] = true, true
			}
		}
	}
	lines := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		return c.weak || !isProse(c.block) || !isOwn(c.block) || c.block.Checked || c.block.Unchecked
	})
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		seen := 1 << lines[start].outcome
		for ; end < len(lines); end++ {
			a, b := lines[end-1], lines[end]
			if gap := p.spots[b.Block].line - p.spots[a.Block].line; gap != 1 || a.block.Kind != b.block.Kind || a.Start != b.Start || seen&(1<<b.outcome) != 0 {
				break
			}
			seen |= 1 << b.outcome
		}
		// Two labelled lines that differ are a conflict, which caution settles.
		if n := end - start; n > 2 || (n == 2 && lines[start].Start == 0 && (lines[start].block.Kind == sdk.Item || explained(lines[start]) && explained(lines[start+1]))) {
			for _, c := range lines[start:end] {
				marked[c.order] = true
			}
		}
	}
	markHeadings(lines, marked)
	return marked
}

// markHeadings marks sibling headings that are just PROCEED, ITERATE and ABORT.
func markHeadings(lines []*candidate, marked []bool) {
	const all = 1<<proceed | 1<<iterate | 1<<abort
	seen := map[int]int{} // outcomes, by parent
	headings := slices.DeleteFunc(slices.Clone(lines), func(c *candidate) bool { return !isSection(c.block) || c.Start > 0 })
	for _, c := range headings {
		seen[c.block.Parent] |= 1 << c.outcome
	}
	for _, c := range headings {
		marked[c.order] = marked[c.order] || seen[c.block.Parent]&all == all
	}
}

// explained knows an option with its gloss: "ITERATE: more work is needed", "ABORT if it cannot be done".
func explained(c *candidate) bool {
	return hasPrefix(strings.TrimLeft(c.block.Text[c.End:], " "), ":", "-", "—", "–", "=", "if ", "when ")
}
