package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// closeByID closes the findings that another line cites as closed: "WR-01: fixed".
func (r *review) closeByID() {
	byID := map[string]*finding{}
	for _, f := range r.findings {
		if _, seen := byID[f.id]; !seen && f.id != "" {
			byID[f.id] = f
		}
	}
	for i := 0; i < len(r.blocks) && len(byID) > 0; i++ {
		id := r.nodes[i].id
		if r.blocks[i].Kind == sdk.Row && r.nodes[i].end > i+1 {
			_, id = numbering(r.blocks[i+1].Text)
		}
		f := byID[id]
		if f == nil || f.status != unstated || r.nodes[i].hidden || r.isEarlierRound(i) {
			continue
		}
		// A table of statuses may stand above the list, but a critical finding keeps the last word.
		if i < f.body.to && (i >= f.body.from || r.blocks[i].Kind != sdk.Row || f.mark.severity == result.Critical) {
			continue
		}
		if s := r.statusOf(span{i, r.nodes[i].end}); s != unstated && r.cites(i, f) {
			f.status = s
		}
	}
}

// cites reports whether a block with a finding's id is about that finding:
// rounds reuse ids, so a title beside the id must have a word in common with it.
func (r *review) cites(i int, f *finding) bool {
	text := r.blocks[i].Text
	if r.blocks[i].Kind == sdk.Row {
		if text, _ = r.recordTitle(i, f.mark); r.nodes[i].end <= i+3 && len(r.blocks[i+1].Text) < 12 {
			return true
		}
	}
	_, rest, _ := strings.Cut(text, " ")
	if r.statement(text) != unstated || r.statement(strings.TrimLeft(rest, separators)) != unstated {
		return true
	}
	return sharedWords(text, strings.TrimPrefix(f.text, firstWord(text))) > 1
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
