package ladder

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// round is a part of a file that holds several rounds of one review. It runs to the next one.
type round struct{ line, number int }

// rounds are a review's rounds in reading order, and the number of the one that stands.
type rounds struct {
	all    []round
	latest int
}

// roundNumber reads a heading such as "Round 2". "Re-review" has the number 0.
func roundNumber(b *sdk.Block) (number int, ok bool) {
	if b.Kind != sdk.Heading || !isOwn(b) {
		return 0, false
	}
	name := wordsOf(b.Text)
	title := words(strings.TrimSuffix(string(name), "needs fixes")) // which is the round's verdict
	if b.Level > 1 && title.has("findings", "issues", "fixes", "feedback", "from", "since", "for", "next", "plan") {
		return 0, false
	}
	for w := name; w != ""; w = w.rest() {
		if !w.starts("round", "cycle", "iteration") {
			continue
		}
		if n, err := strconv.Atoi(string(w.rest().first())); err == nil && n < 100 {
			return n, true
		}
	}
	return 0, name.starts("re review", "rereview", "re verification", "follow up review", "second review") || b.Level == 1 && name.has("re review")
}

func (p *page) findRounds() []round {
	all := []round{{}} // what precedes the first such heading
	for i := range p.blocks {
		if number, ok := roundNumber(&p.blocks[i]); ok {
			if number == 0 {
				number = max(all[len(all)-1].number, 1) + 1
			}
			all = append(all, round{line: p.blocks[i].Line, number: number})
		}
	}
	// Text above a "Round 2" is the first round. Above a "Round 1" it is about them all.
	all[0].number = 1
	if slices.ContainsFunc(all[1:], func(r round) bool { return r.number <= 1 }) {
		all[0].number = math.MaxInt
	}
	return all
}

func (r rounds) numberAt(line int) int {
	i, _ := slices.BinarySearchFunc(r.all, line+1, func(r round, line int) int { return r.line - line })
	return r.all[max(i-1, 0)].number
}

func (r rounds) isEarlier(line int) bool { return r.numberAt(line) < r.latest }

// keepLatestRound lets the stances of earlier rounds lose. Their approvals lose
// even if the latest round states nothing.
func (p *page) keepLatestRound(open []*candidate) rounds {
	r := rounds{all: p.findRounds()}
	last := 0
	for _, each := range r.all[1:] {
		last = max(last, each.number)
	}
	if line := lineAfterLastRound(r.all, open); line > 0 {
		last++
		r.all = append(r.all, round{line: line, number: last})
	}
	if slices.ContainsFunc(open, func(c *candidate) bool { return !c.weak && r.numberAt(c.line) == last }) {
		r.latest = last
	}
	for _, c := range open {
		if r.isEarlier(c.line) || c.outcome == approve && r.numberAt(c.line) < last {
			c.lose(fmt.Sprintf("round %d is later", last))
		}
	}
	return r
}

// lineAfterLastRound returns the line of a final verdict that is a round of its
// own, since the heading of the round above it already has a verdict. Otherwise it returns 0.
func lineAfterLastRound(all []round, open []*candidate) int {
	heading := all[len(all)-1].line
	if !slices.ContainsFunc(open, func(c *candidate) bool { return c.line == heading && !c.weak }) {
		return 0
	}
	for _, c := range open {
		if c.line > heading && c.block.Kind == sdk.Heading && c.label.is("final verdict") {
			return c.line
		}
	}
	return 0
}

// closeEarlierFindings is for a review whose latest round approves.
func (r rounds) closeEarlierFindings(reading *result.Reading) {
	reading.Findings = slices.DeleteFunc(reading.Findings, func(f result.Finding) bool { return r.isEarlier(f.Line) })
	for i, c := range reading.Candidates {
		if c.Kind == string(sdk.Feedback) && c.Fate == result.Won && r.isEarlier(c.Line) {
			reading.Candidates[i].Fate, reading.Candidates[i].Detail = result.Dropped, fmt.Sprintf("round %d approves", r.latest)
		}
	}
}
