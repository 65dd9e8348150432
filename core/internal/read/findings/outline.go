package findings

import (
	"iter"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// node is a block's place in the outline. Markdown gives every bold line the
// same level, but a reader sees "**Critical**", "**1. Leak**" and "**Fix:**" as
// three, so the outline nests prose again by what each line is.
type node struct {
	parent, end int // its descendants are the blocks before end
	rank        rank
	hidden      bool // not the reviewer's own words

	label, value string // of a "label: value" block, a cell or a JSON member; label is plain
	detail       bool   // the label is one of a finding's parts
	numbered     bool   // has a number or an id
	id           string // an id that names it throughout the review

	own, group, advice *mark
	fields             []*mark // the severity fields that belong to it
	isField            bool
	body               span // the lines of a finding that has a field but no title
	taken              bool // part of a finding
}

// stated reports whether a word gives the block a severity of its own.
func (n *node) stated() bool { return n.own != nil && !n.own.implied() }

// rank orders what can hold the blocks that follow it. A heading's is its level.
type rank uint8

const (
	rankGroup rank = 7 + iota // "**Critical:**"
	rankTitle                 // "**1. Lock is kept**"
	rankLabel                 // "**Fix:**"
	rankIntro                 // "These remain:"
	rankLeaf
)

func (r *review) children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		end := len(r.nodes)
		if i >= 0 {
			end = r.nodes[i].end
		}
		for c := i + 1; c < end; c = r.nodes[c].end {
			if !r.nodes[c].hidden && r.blocks[c].Kind != sdk.Rule && !yield(c) {
				return
			}
		}
	}
}

// firstChild returns -1 if there is none.
func (r *review) firstChild(i int) int {
	for c := range r.children(i) {
		return c
	}
	return -1
}

func (r *review) buildOutline() {
	r.nodes = make([]node, len(r.blocks))
	size := 0
	r.firstHeading = slices.IndexFunc(r.blocks, func(b sdk.Block) bool { return b.Kind == sdk.Heading })
	for i := range r.blocks {
		r.describe(i)
		if !r.nodes[i].hidden && r.blocks[i].Kind < sdk.Cell {
			size++
		}
	}
	r.short = size <= shortReply
	r.sortMarks()
	var open []int
	for i := range r.blocks {
		b, n := &r.blocks[i], &r.nodes[i]
		n.parent, n.end, n.rank = b.Parent, i+1, rankLeaf
		if p := b.Parent; p >= 0 && (r.nested(p) || r.blocks[p].Line == b.Line) {
			continue
		}
		if !n.hidden {
			n.rank = r.rankOf(i, open)
			for len(open) > 0 && r.ends(i, open[len(open)-1]) {
				open = open[:len(open)-1]
			}
		}
		n.parent = -1
		if len(open) > 0 {
			n.parent = open[len(open)-1]
		}
		if n.rank < rankLeaf {
			open = append(open, i)
		}
	}
	for i := len(r.nodes) - 1; i >= 0; i-- {
		if p := r.nodes[i].parent; p >= 0 {
			r.nodes[p].end = max(r.nodes[p].end, r.nodes[i].end)
		}
	}
}

// nested reports whether the blocks beneath i keep their place.
func (r *review) nested(i int) bool {
	b := &r.blocks[i]
	isInItem := b.Parent >= 0 && r.nodes[i].rank == rankLeaf && r.blocks[b.Parent].Kind == sdk.Item
	return b.Kind > sdk.Title || isInItem || b.Aside && b.Text == ""
}

// rankOf ranks a block of running text. open holds the blocks that it may go beneath.
func (r *review) rankOf(i int, open []int) rank {
	b, n := &r.blocks[i], &r.nodes[i]
	if b.Kind != sdk.Heading && r.isPart(i, open) {
		n.own, n.group, n.advice, n.detail = nil, nil, nil, true
	}
	titlesAdvice := n.advice != nil && n.advice.Scope == sdk.ScopeSection && !n.detail
	switch {
	case b.Kind == sdk.Heading:
		return rank(b.Level)
	case b.Kind > sdk.Title:
		return rankLeaf
	case n.group != nil, titlesAdvice:
		return rankGroup
	case n.stated():
		return rankTitle
	}
	return r.rankByLook(b, n)
}

// rankByLook ranks a line that states no severity, by its bold type, its number and its colon.
func (r *review) rankByLook(b *sdk.Block, n *node) rank {
	isBold, isField := b.Kind == sdk.Title, n.detail || n.isField
	colon := scan.Ends(b.Text, ":", "：")
	introduces := isBold || colon
	switch {
	case isField && introduces:
		return rankLabel
	case isField:
		return rankLeaf
	case n.numbered && (b.Lead > 0 || !ascii.IsDigit(b.Text[0]) && n.label != ""):
		return rankTitle
	case introduces && len(b.Text) <= 40 && r.endsGroups(plain(b.Text)):
		return rankGroup
	case isBold && !colon, n.own != nil:
		return rankTitle
	case isBold:
		return rankLabel
	case colon:
		return rankIntro
	}
	return rankLeaf
}

// isPart reports whether "Suggestion:" labels the fix of the numbered or titled
// finding above it, and is no finding of its own.
func (r *review) isPart(i int, open []int) bool {
	if !oneOf(r.nodes[i].label, " suggestion recommendation ") || isLoud(r.blocks[i].Text) {
		return false
	}
	followsDetail := i > 0 && r.nodes[i-1].detail && r.nodes[i-1].own == nil
	return followsDetail || slices.ContainsFunc(open, func(p int) bool {
		return r.nodes[p].numbered || r.nodes[p].rank == rankTitle && r.blocks[p].Lead > 0 && r.nodes[p].label == ""
	})
}

// endsGroups reports whether a title names a part of the review, not of a finding.
// "Remaining issues" does so, but "Security issues" is a topic within its group.
func (r *review) endsGroups(title string) bool {
	namesList := oneOf(title, listNouns+openWords) || oneOf(firstWord(title), openWords) && anyOf(title, listNouns)
	return namesList || strings.Count(title, " ") < 4 && (r.cues.ends(title, cueSummary|cueOther) || r.isClosedSection(title, false))
}

// ends reports whether block i ends top, the innermost open block.
func (r *review) ends(i, top int) bool {
	b, n, t := &r.blocks[i], &r.nodes[i], &r.nodes[top]
	switch {
	case b.Kind == sdk.Rule:
		return t.rank > rankGroup || (t.rank == rankGroup && !r.holdsTitles(top))
	case n.rank <= t.rank:
		return !r.adopts(top, i)
	case t.rank < rankGroup, b.Kind > sdk.Title, top+1 == i && n.label == "":
		return false
	case t.rank == rankGroup:
		return !r.holdsTitles(top) && r.endsGroup(i, top)
	case t.rank == rankTitle:
		// A tagged line holds its list and its details, but not the next paragraph.
		isTaggedLine := r.blocks[top].Lead == 0 && !t.numbered
		return isTaggedLine && !n.detail && !n.isField && !b.Continues
	}
	isNewParagraph := top+1 != i && (!b.Continues || n.label != "")
	return isNewParagraph || n.detail || n.isField && t.label != "severity"
}

// adopts knows "## Critical" over "## 1. Lock is kept", which is at the same level.
func (r *review) adopts(top, i int) bool {
	t, n, first := &r.nodes[top], &r.nodes[i], &r.blocks[top+1]
	areLevel := first.Kind == sdk.Heading && rank(first.Level) == t.rank && n.rank == t.rank
	isGroup, isFinding := t.group != nil && !t.numbered, n.group == nil && n.numbered
	return areLevel && isGroup && isFinding
}

// endsGroup reports whether line i ends a label such as "Critical:". One over a list ends with
// the list, and one over prose with the paragraph, unless the next opens in bold as the first did.
func (r *review) endsGroup(i, top int) bool {
	b, n, first := &r.blocks[i], &r.nodes[i], &r.blocks[top+1]
	switch {
	case n.detail && n.label != "confidence":
		return false
	case top+1 == i, b.Continues:
		return n.label == "confidence" || r.cues.is(n.label, cueSummary)
	}
	isLikeFirst := b.Lead > 0 && (n.label == "" || first.Lead > 0)
	return first.Kind > sdk.Title || n.rank < rankLeaf || !isLikeFirst
}

// holdsTitles reports whether a label is over titles, which run on past paragraphs and rules.
func (r *review) holdsTitles(i int) bool {
	return r.nodes[i+1].rank == rankTitle && (r.blocks[i+1].Lead > 0 || r.nodes[i+1].numbered)
}
