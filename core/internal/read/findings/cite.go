package findings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// closeCited closes the findings that another line or row cites as closed, by
// id or by number: "WR-01: fixed", "| Issue 2 | Resolved | ... |".
func (r *review) closeCited(main listing) {
	byID := r.byNumber(main)
	for _, f := range slices.Backward(r.findings) { // the first with an id keeps it
		if f.id != "" {
			byID[f.id] = f
		}
	}
	for i := range r.blocks {
		n, isRow := &r.nodes[i], r.blocks[i].Kind == sdk.Row
		id := n.id
		if isRow && n.end > i+1 {
			_, id = numbering(r.blocks[i+1].Text)
		}
		f := byID[id]
		if f == nil || f.status != unstated || n.hidden || r.isEarlierRound(i) {
			continue
		}
		// A table of statuses may stand above the list, but a critical finding keeps the last word.
		mayPrecede := isRow && i < f.body.from && f.mark.severity != result.Critical
		if (i >= f.body.to || mayPrecede) && r.cites(i, f) {
			f.status = r.statusOf(span{i, n.end})
		}
	}
}

// byNumber returns a listing's findings under the ids that [numbering] gives to
// "Issue 2" and "Finding 2". It returns none if a number is used twice.
func (r *review) byNumber(l listing) map[string]*finding {
	byID := map[string]*finding{}
	for _, f := range r.findings {
		number := strconv.Itoa(r.numberOf(f.block))
		if f.listing() != l || f.id != "" || number == "0" {
			continue
		}
		if byID["ISSUE"+number] != nil {
			return map[string]*finding{}
		}
		byID["ISSUE"+number], byID["FINDING"+number] = f, f
	}
	return byID
}

// numberOf returns the number that a row, item or title is listed under, or 0.
func (r *review) numberOf(i int) int {
	b := &r.blocks[i]
	if b.Kind == sdk.Row && r.nodes[i].end > i+1 {
		b = &r.blocks[i+1]
	}
	return max(leadingNumber(b.Marker), leadingNumber(strings.TrimPrefix(b.Text, "#")))
}

// cites reports whether a block with a finding's id is about that finding.
// Rounds reuse ids, so any words beside the id and the status must agree too.
func (r *review) cites(i int, f *finding) bool {
	text := r.blocks[i].Text
	_, rest, _ := strings.Cut(text, " ")
	isBare := r.statement(strings.TrimLeft(rest, separators)) != unstated
	if r.blocks[i].Kind == sdk.Row {
		if f.id == "" { // a table with a row for each finding is hardly another round's
			shared := sharedWords(r.rowText(i), f.text)
			return shared > 1 || shared == 1 && r.hasRowForEach(r.nodes[i].parent, f.listing())
		}
		isBare = r.nodes[i].end <= i+3 && len(r.blocks[i+1].Text) < 12
		text, _ = r.recordTitle(i, f.mark)
	}
	return isBare && f.id != "" || sharedWords(text, strings.TrimPrefix(f.text, firstWord(text))) > 1
}

func (r *review) hasRowForEach(table int, l listing) bool {
	rows := len(slices.Collect(r.children(table)))
	for _, f := range r.findings {
		if f.listing() == l {
			rows--
		}
	}
	return rows == 0
}

// sharedWords counts the keywords that two texts have in common.
func sharedWords(a, b string) int {
	theirs := keywords(b)
	return len(slices.DeleteFunc(keywords(a), func(word string) bool { return !slices.Contains(theirs, word) }))
}

// isEarlierRound reports whether a block is in a section on an earlier review, whose ids are its own.
func (r *review) isEarlierRound(i int) bool {
	for depth := 0; i >= 0 && depth < 4; i, depth = r.nodes[i].parent, depth+1 {
		if r.nodes[i].rank < rankLeaf && anyOf(plain(clip(r.blocks[i].Text, 80)), " previous prior earlier last ") {
			return true
		}
	}
	return false
}

// keywords returns the stems of the first telling words of a finding.
func keywords(text string) []string {
	words := make([]string, 0, 10)
	for word := range strings.SplitSeq(plain(clip(text, 160)), " ") {
		if len(word) < 3 && strings.Trim(word, "0123456789") != "" || oneOf(word, " the and for with not are from that this when fix add use issue finding ") {
			continue
		}
		if word = clip(strings.TrimSuffix(word, "s"), 6); len(words) < cap(words) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
