package findings

import (
	"strings"

	"github.com/verdict/verdict/sdk"
)

// isReplyTitle tells "Author's response" and "Reply to the review" from "API
// response" and "Response handling".
func isReplyTitle(title string) bool {
	const (
		replies = " response responses reply replies rebuttal "
		parties = " author authors developer implementer maintainer my our s to the review reviewer reviewers findings comments feedback "
	)
	if !strings.Contains(title, "espons") && !strings.Contains(title, "epl") && !strings.Contains(title, "ebuttal") {
		return false
	}
	words := plain(withoutRemark(title, 0))
	for word := range strings.SplitSeq(words, " ") {
		if !oneOf(word, replies) && !oneOf(word, parties) {
			return false
		}
	}
	return anyOf(words, replies)
}

// takesSide reports whether a title is a stance on a finding made elsewhere:
// "Disputed: the lock is kept", "Ana — agree".
func takesSide(title string) bool {
	const stances = " agree agreed disagree disagreed disputed concur "
	for _, sep := range [...]string{": ", " — ", " – ", " - "} {
		if head, tail, ok := strings.Cut(clip(title, 40), sep); ok && !strings.Contains(head, " ") {
			return oneOf(strings.ToLower(head), stances) || oneOf(strings.ToLower(tail), stances)
		}
	}
	return false
}

// closeByNumber reads a later table of statuses that cites the main listing's
// findings by their numbers: "| Issue 2 | Resolved | ... |".
func (r *review) closeByNumber(main listing) {
	byNumber := map[int]*finding{}
	last := 0
	for _, f := range r.findings {
		if f.listing() != main {
			continue
		}
		number := r.numberOf(f.block)
		if number == 0 || byNumber[number] != nil { // the numbers do not tell the findings apart
			return
		}
		byNumber[number], last = f, f.block
	}
	for table := last; table < len(r.blocks) && len(byNumber) > 0; table++ {
		if r.blocks[table].Kind != sdk.Table || r.nodes[table].hidden || r.isEarlierRound(table) {
			continue
		}
		rows := 0
		for range r.children(table) {
			rows++
		}
		for row := range r.children(table) {
			f := byNumber[r.citedNumber(row)]
			if f == nil || f.status != unstated {
				continue
			}
			// Another round has the same numbers, so the words must agree too: less so with a row for each finding.
			text := ""
			for _, cell := range r.blocks[row+2 : r.nodes[row].end] {
				if len(cell.Text) > len(text) {
					text = cell.Text
				}
			}
			if shared := sharedWords(text, f.text); shared > 1 || (shared == 1 && rows == len(byNumber)) {
				f.status = r.statusOf(span{row, r.nodes[row].end})
			}
		}
	}
}

// numberOf returns the number that a row, item or title is listed under, or 0.
func (r *review) numberOf(i int) int {
	switch b, n := &r.blocks[i], &r.nodes[i]; {
	case b.Kind == sdk.Row && n.end > i+1:
		return leadingNumber(strings.TrimPrefix(r.blocks[i+1].Text, "#"))
	case n.numbered:
		return leadingNumber(strings.TrimPrefix(b.Text, "#"))
	default:
		return leadingNumber(b.Marker)
	}
}

// citedNumber returns the number of the finding that a row's first cell names, or 0.
func (r *review) citedNumber(row int) int {
	if r.nodes[row].end == row+1 {
		return 0
	}
	noun, number, ok := strings.Cut(plain(clip(r.blocks[row+1].Text, 24)), " ")
	if !ok {
		noun, number = r.nodes[row+1].label, noun
	}
	if !oneOf(noun, " issue finding ") || strings.Contains(number, " ") {
		return 0
	}
	return leadingNumber(number)
}
