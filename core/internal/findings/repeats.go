package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/sdk"
)

// followUp applies what later parts of the review say about a finding: that it
// is closed, or by repeating it nothing new.
func (r *review) followUp() {
	r.closeByID()
	byTier := slices.Clone(r.findings)
	slices.SortStableFunc(byTier, func(a, b *finding) int {
		return (int(a.tier)-int(b.tier))*int(styles) + int(a.style) - int(b.style)
	})
	type tally struct{ listed, repeated int }
	sources := map[int]tally{}
	twins := make([]*finding, len(byTier))
	index := map[string][]*finding{}
	for k, f := range byTier {
		f.words = keywords(f)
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
	for k, f := range byTier {
		twin, t := twins[k], sources[f.source]
		if twin == nil {
			continue
		}
		same := likeness(f, twin) >= 0.8
		// One likeness may be chance. A list is a repeat when most of it is.
		if !same && (t.repeated*2 < t.listed || t.listed < 2) {
			continue
		}
		switch {
		case twin.status == closed && f.status != closed && (f.status == open || !same || twin.past):
		case f.status == closed && twin.status == unstated && same && f.id == twin.id && f.id != "":
			twin.status = closed
		case slices.Index(severities[:], f.mark.severity) >= slices.Index(severities[:], twin.mark.severity):
			f.repeat, f.twin = true, twin
		}
	}
}

// closeByID closes the findings that a later line cites as closed: "WR-01: fixed".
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
		if f == nil || f.status != unstated || i < f.body.to || r.nodes[i].hidden || r.isEarlierRound(i) {
			continue
		}
		f.status = r.statusOf(&finding{block: i, body: span{i, r.nodes[i].end}})
	}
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
			if other.source == f.source && other.style == f.style {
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
	case a.id != "" && a.id == b.id && shared > 1:
		return 1
	case a.id != "" && b.id != "" && a.id != b.id && a.style == b.style, shared < 2 && a.text != b.text:
		return 0
	}
	fewer, more := min(len(a.words), len(b.words)), max(len(a.words), len(b.words))
	return float64(shared) / (0.75*float64(fewer) + 0.25*float64(more))
}

// keywords returns the stems of the first telling words of a finding.
func keywords(f *finding) []string {
	words := make([]string, 0, 10)
	if f.id != "" {
		words = append(words, f.id)
	}
	for word := range strings.SplitSeq(plain(clip(f.text, 160)), " ") {
		if len(word) < 3 && strings.Trim(word, "0123456789") != "" || oneOf(word, " the and for with not are from that this when fix add use issue finding ") {
			continue
		}
		if word = clip(strings.TrimSuffix(word, "s"), 6); len(words) < cap(words) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
