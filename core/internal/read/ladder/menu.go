package ladder

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// isAlternative knows a word of "PROCEED | ITERATE" or "proceed or abort".
func isAlternative(x context) bool {
	after := strings.TrimLeft(x.after, " \"'”)]>")
	before := strings.TrimRight(x.before, " \"'“([<")
	follows := scan.Ends(before, "/", "|", " or", " OR", ",") && isOutcomeWord(wordsOf(strings.TrimSuffix(strings.ToLower(before), " or")).last())
	option := scan.After(after, "/", "|", "or ", "OR ", ", or ", ",", "vs")
	word, _, _ := strings.Cut(option, " ")
	isLoud := len(word) > 1 && ascii.IsUpper(word[0]) && scan.IsCapitals(word)
	switch {
	case follows, wordsOf(option).is("not"):
		return true
	case strings.HasPrefix(after, ","): // which also opens a remark
		return isOutcomeWord(wordsOf(option)) && (isLoud || strings.HasPrefix(after, ", or "))
	}
	return isOutcomeWord(wordsOf(option)) || isLoud && !strings.ContainsAny(word, ":=")
}

// isPaired knows a word of "proceed and iterate".
func isPaired(x context) bool {
	before, follows := strings.CutSuffix(x.before, " and ")
	after, precedes := strings.CutPrefix(x.after, " and ")
	return follows && isOutcomeWord(wordsOf(before).last()) || precedes && isOutcomeWord(wordsOf(after))
}

// menus marks, by order, the candidates that are options: side by side in a
// line, or opening neighbouring lines with different decisions.
func (p *page) menus(all []*candidate) []bool {
	marked := make([]bool, len(all))
	for i := 1; i < len(all); i++ {
		if areSideBySide(all[i-1], all[i]) {
			marked[i-1], marked[i] = true, true
		}
	}
	lines := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		isBox := c.block.Checked || c.block.Unchecked
		return c.weak || isBox || !isProse(c.block) || !isOwn(c.block)
	})
	for rest := lines; len(rest) > 0; {
		run := p.differingLines(rest)
		// Two labelled lines that differ are a conflict, which caution settles.
		isMenu := len(run) > 2 || len(run) == 2 && looksLikeOption(run[0]) && looksLikeOption(run[1])
		for _, c := range run {
			marked[c.order] = marked[c.order] || isMenu
		}
		rest = rest[len(run):]
	}
	markHeadings(lines, marked)
	return marked
}

func areSideBySide(a, b *candidate) bool {
	isNear := a.Block == b.Block && a.End < b.Start && b.Start-a.End < 6
	return isNear && a.Value != b.Value && slices.Contains([]string{"/", "|", "or"}, strings.TrimSpace(a.block.Text[a.End:b.Start]))
}

// differingLines returns the first candidates, as long as each is on the next line, laid out alike, and says something new.
func (p *page) differingLines(lines []*candidate) []*candidate {
	seen := 0
	for i, b := range lines[1:] {
		a := lines[i]
		seen |= 1 << a.outcome
		isAligned := p.spots[b.Block].line == p.spots[a.Block].line+1 && a.block.Kind == b.block.Kind && a.Start == b.Start
		if !isAligned || seen&(1<<b.outcome) != 0 {
			return lines[:i+1]
		}
	}
	return lines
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

// looksLikeOption knows a word that opens a list item, or a line with its gloss: "ITERATE: more work is needed", "ABORT if it cannot be done".
func looksLikeOption(c *candidate) bool {
	return c.Start == 0 && (c.block.Kind == sdk.Item || scan.Starts(strings.TrimLeft(c.block.Text[c.End:], " "), ":", "-", "—", "–", "=", "if ", "when "))
}
