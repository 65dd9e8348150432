package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// markRepeats finds the findings that are plainly others over again, and
// carries a closed status from one mention to the other.
func (r *review) markRepeats(main listing) {
	if !slices.ContainsFunc(r.findings, func(f *finding) bool { return f.source != r.findings[0].source || f.style != r.findings[0].style }) {
		return
	}
	order := func(f *finding) int {
		if f.listing() == main {
			return -1
		}
		return int(f.listing())
	}
	sorted := slices.Clone(r.findings)
	slices.SortStableFunc(sorted, func(a, b *finding) int { return order(a) - order(b) })
	type tally struct{ listed, repeated int }
	sources := map[int]tally{}
	twins := make([]*finding, len(sorted))
	index := map[string][]*finding{}
	for k, f := range sorted {
		f.words = keywords(f.id, f.text)
		t := sources[f.source]
		t.listed++
		if twins[k] = twinOf(f, index); twins[k] != nil {
			t.repeated++
		}
		sources[f.source] = t
		for _, word := range f.words {
			if len(index[word]) < maxPostings {
				index[word] = append(index[word], f)
			}
		}
	}
	for k, f := range sorted {
		twin, t := twins[k], sources[f.source]
		if twin == nil {
			continue
		}
		same := likeness(f, twin) >= 0.9
		// One likeness may be chance. A list is a repeat when most of it is.
		if !same && (t.repeated*2 <= t.listed || t.listed < 2) {
			continue
		}
		switch {
		case twin.status == closed:
			f.repeat = f.status == unstated && !twin.past && (f.tier != tierList || f.style == styleTable) && !r.isEarlierRound(twin.block)
		case f.status == closed:
			if twin.status == unstated && same && !f.past && !r.isEarlierRound(f.block) {
				twin.status = closed
			}
		default:
			f.repeat = bySeverity(f.mark.severity, twin.mark.severity) >= 0 && order(twin) <= order(f) && (twin.tier < tierPlan || twin.listing() == f.listing())
		}
	}
}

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
	theirs := keywords("", b)
	return len(slices.DeleteFunc(keywords("", a), func(word string) bool { return !slices.Contains(theirs, word) }))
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

// maxPostings bounds the findings compared for one word, which keeps time linear.
const maxPostings = 8

func twinOf(f *finding, index map[string][]*finding) *finding {
	var twin *finding
	best := 0.49
	for _, word := range f.words {
		for _, other := range index[word] {
			if other.listing() == f.listing() && (other.source == f.source || other.mark.severity != f.mark.severity) {
				continue
			}
			if score := likeness(f, other); score > best {
				twin, best = other, score
			}
		}
	}
	return twin
}

// likeness is the share of two findings' keywords that both have, from 0 to 1.
func likeness(a, b *finding) float64 {
	shared := 0
	for _, word := range a.words {
		if slices.Contains(b.words, word) {
			shared++
		}
	}
	switch {
	case a.id != "" && a.id == b.id && shared > 3:
		return 1
	case a.id != "" && b.id != "" && a.id != b.id && a.style == b.style, shared < 2 && a.text != b.text:
		return 0
	}
	fewer, more := min(len(a.words), len(b.words)), max(len(a.words), len(b.words))
	return float64(shared) / (0.75*float64(fewer) + 0.25*float64(more))
}

// keywords returns the stems of the first telling words of a finding.
func keywords(id, text string) []string {
	words := make([]string, 0, 10)
	if id != "" {
		words = append(words, id)
	}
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
