package findings

import (
	"iter"
	"strings"

	"github.com/verdict/verdict/core/result"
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
	holds              bool // a heading or title beneath it has a severity of its own
	taken              bool // part of a finding
}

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
			for len(open) > 0 && r.ends(i, open) {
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
	return b.Kind > sdk.Title || (b.Aside && b.Text == "") || (b.Parent >= 0 && r.nodes[i].rank == rankLeaf && r.blocks[b.Parent].Kind == sdk.Item)
}

// rankOf ranks a block of running text. open holds the blocks that it may go beneath.
func (r *review) rankOf(i int, open []int) rank {
	b, n := &r.blocks[i], &r.nodes[i]
	colon := strings.HasSuffix(b.Text, ":") || strings.HasSuffix(b.Text, "：")
	if n.detail && b.Kind != sdk.Heading && len(open) > 0 && r.isPart(i, open[len(open)-1]) {
		r.demote(i)
	}
	switch {
	case b.Kind == sdk.Heading:
		return rank(b.Level)
	case b.Kind > sdk.Title:
		return rankLeaf
	case n.group != nil || n.advice != nil && n.advice.Scope == sdk.ScopeSection && !n.detail:
		return rankGroup
	case n.own != nil && !n.own.implied():
		return rankTitle
	case n.detail || n.isField:
		if b.Kind == sdk.Title || colon {
			return rankLabel
		}
		return rankLeaf
	case n.numbered && (b.Lead > 0 || !isDigit(b.Text[0])):
		return rankTitle
	case (b.Kind == sdk.Title || colon || r.isBareTitle(i)) && len(b.Text) <= 40 && r.endsGroups(plain(b.Text)):
		return rankGroup
	case b.Kind == sdk.Title && !colon, n.own != nil:
		return rankTitle
	case b.Kind == sdk.Title:
		return rankLabel
	case colon:
		return rankIntro
	}
	return rankLeaf
}

// isPart reports whether a label that is both a severity and a detail, such as
// "Suggestion:", follows other details and so is one too.
func (r *review) isPart(i, parent int) bool {
	if label := r.nodes[i].label; label == "" || isUpper(r.blocks[i].Text[1%len(r.blocks[i].Text)]) {
		return false
	}
	if r.nodes[parent].rank == rankTitle && r.blocks[parent].Lead > 0 && r.nodes[parent].label == "" {
		return true
	}
	for j := i - 1; j >= max(parent, i-6); j-- {
		if n := &r.nodes[j]; n.detail && n.own == nil && n.group == nil {
			return true
		}
	}
	return false
}

func (r *review) demote(i int) {
	if n := &r.nodes[i]; n.own == nil || !n.own.custom {
		n.own, n.group, n.advice = nil, nil, nil
	}
}

// isBareTitle reports whether a line with no markup stands alone as a title does.
func (r *review) isBareTitle(i int) bool {
	b := &r.blocks[i]
	return !b.Continues && strings.Count(b.Text, " ") < 3 && !strings.ContainsAny(b.Text, ".:,")
}

// endsGroups reports whether a title names a part of the review, not of a finding.
func (r *review) endsGroups(title string) bool {
	return strings.Count(title, " ") < 4 && (r.cues.ends(title, cueSummary|cueOther) || r.cues.is(title, cuePlan) ||
		r.cues.opens(title, cueSummary) || r.isClosedSection(title) || oneOf(title, listNouns))
}

// ends reports whether block i ends the innermost open block.
func (r *review) ends(i int, open []int) bool {
	top := open[len(open)-1]
	b, n, t := &r.blocks[i], &r.nodes[i], &r.nodes[top]
	switch {
	case b.Kind == sdk.Rule:
		return t.rank > rankGroup || (t.rank == rankGroup && !r.holdsTitles(top))
	case t.rank < rankGroup:
		// "## Critical", then "## 1. Lock is kept" at the same level.
		adopts := n.rank == t.rank && t.group != nil && !t.numbered && n.numbered && n.group == nil &&
			top+1 <= i && r.blocks[top+1].Kind == sdk.Heading && r.blocks[top+1].Level == b.Level && t.group.Text != "0"
		return n.rank <= t.rank && !adopts
	case n.rank <= t.rank:
		return true
	case b.Kind > sdk.Title:
		return false
	case t.rank == rankGroup:
		// A label over a list ends with the list; one over titles goes on.
		if top+1 == i || r.holdsTitles(top) || n.detail {
			return false
		}
		return !b.Continues && (r.blocks[top+1].Kind > sdk.Title || b.Kind == sdk.Title || n.rank < rankLeaf || b.Lead == 0 || n.label != "" && r.blocks[top+1].Lead == 0)
	case t.rank == rankTitle:
		// A tagged line holds its list and its details, but not the next paragraph.
		return r.blocks[top].Lead == 0 && !t.numbered && !n.detail && !n.isField && !b.Continues
	}
	return top+1 != i && (!b.Continues || n.label != "") || n.detail || n.isField && t.label != "severity"
}

func (r *review) holdsTitles(i int) bool {
	return i+1 < len(r.nodes) && r.nodes[i+1].rank == rankTitle
}

// describe notes what a block's own text shows.
func (r *review) describe(i int) {
	b, n := &r.blocks[i], &r.nodes[i]
	n.hidden = b.Aside || b.Quoted || b.FrontMatter
	switch {
	case n.hidden:
	case b.Kind >= sdk.Cell:
		n.label, n.value = plain(clip(b.Label, 60)), b.Text
	case b.Kind <= sdk.Item && b.Text != "":
		n.numbered, n.id = numbering(b.Text)
		label, value, ok := cutLabel(b)
		if ok || b.Kind == sdk.Heading || b.Kind == sdk.Title {
			label, _, _ = strings.Cut(label, " (")
			name := plain(clip(label, 60))
			if n.detail = r.isDetail(name); ok || n.detail {
				n.label, n.value = name, value
			}
		}
	}
}

// cutLabel splits "label: value". Without a label it returns the whole text.
func cutLabel(b *sdk.Block) (label, value string, ok bool) {
	head := clip(b.Text, 48)
	if at := strings.IndexAny(head, ":："); at > 0 && (at+1 == len(b.Text) || !isDigit(b.Text[at+1])) {
		return b.Text[:at], strings.TrimLeft(b.Text[at:], ":： "), true
	}
	if b.Lead > 0 && b.Lead < len(head) && b.Text[b.Lead-1] == '.' {
		return b.Text[:b.Lead], strings.TrimSpace(b.Text[b.Lead:]), true
	}
	return b.Text, "", false
}

// isDetail reports whether a label names a finding's part: "fix", "suggested fix".
func (r *review) isDetail(label string) bool {
	const qualifiers = " recommended suggested proposed required preferred current expected actual affected estimated potential concrete the" +
		" attack exploit failure option options direction needed applied s "
	if r.cues.is(label, cueDetail) {
		return true
	}
	first, rest, _ := strings.Cut(label, " ")
	return (oneOf(first, qualifiers) && r.cues.is(rest, cueDetail)) || (oneOf(rest, qualifiers) && r.cues.is(first, cueDetail))
}

// numbering reports whether text opens with a number or an id, and returns an
// id that is made to be cited: "WR-01" or "Finding 3", but not "3.".
func numbering(text string) (numbered bool, id string) {
	words := strings.SplitN(clip(text, 40), " ", 3)
	word := strings.Trim(words[0], "[]():.,")
	if word == "" {
		return false, ""
	}
	if strings.Trim(word, "0123456789.#") == "" {
		return len(word) < len(words[0]) || strings.ContainsAny(word, ".#") || (len(words) > 1 && strings.Trim(words[1], "-—–") == ""), ""
	}
	if len(words) > 1 && oneOf(strings.ToLower(word), " issue finding problem bug defect concern error item gap vulnerability comment 问题 ") {
		if n := strings.Trim(words[1], "#:.)"); n != "" && len(n) < 6 && isDigit(n[len(n)-1]) {
			return true, strings.ToUpper(word) + n
		}
	}
	word = strings.TrimRight(word, "ab")
	if len(word) < 2 || !isUpper(word[0]) || !isDigit(word[len(word)-1]) || (len(word) == 2 && word[0] == 'P') ||
		strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.#") != "" {
		return false, ""
	}
	return true, strings.ReplaceAll(strings.Trim(words[0], "[]():.,"), "-", "")
}

// sortMarks gives each block its marks, and sets aside those that can be no finding.
func (r *review) sortMarks() {
	for i := range r.marks {
		m := &r.marks[i]
		b, n := &r.blocks[m.Block], &r.nodes[m.Block]
		count, exact, counted := parseTotal(m)
		switch {
		case m.severity != recommendation && m.severity != result.Critical && m.severity != result.Warning && m.severity != result.Suggestion:
			m.settle(result.Dropped, "not a severity")
		case b.Aside:
			m.settle(result.Dropped, "not part of the answer")
		case b.Quoted:
			m.settle(result.Dropped, "quoted")
		case b.Kind == sdk.Code && !counted:
			m.settle(result.Dropped, "in code")
		case counted:
			r.totals = append(r.totals, total{m, count, exact})
			introduces := strings.HasSuffix(b.Text, ":") || (exact && (b.Kind == sdk.Heading || b.Kind == sdk.Title || r.listFollows(m.Block)))
			if introduces && count > 0 && !n.hidden && !r.sharesBlock(i) {
				n.group = m
			}
		case b.FrontMatter:
			m.settle(result.Dropped, "in front matter")
		case m.severity == recommendation:
			keep(&n.advice, m)
		case m.Scope == sdk.ScopeSection:
			keep(&n.group, m)
		case m.Scope == sdk.ScopeParent:
			n.isField = n.isField || !m.implied()
		default:
			keep(&n.own, m)
		}
	}
}

// listFollows reports whether a list is indented beneath an item, or comes straight after a line.
func (r *review) listFollows(i int) bool {
	if i+1 == len(r.blocks) || r.blocks[i+1].Kind != sdk.Item {
		return false
	}
	return r.blocks[i+1].Parent == i || (r.blocks[i].Kind == sdk.Line && (!r.blocks[i].Continues || r.blocks[i+1].Line == r.blocks[i].Line+1))
}

// sharesBlock reports whether the i-th mark is one of several totals on a line.
func (r *review) sharesBlock(i int) bool {
	for _, j := range [...]int{i - 1, i + 1} {
		if j >= 0 && j < len(r.marks) && r.marks[j].Block == r.marks[i].Block && r.marks[j].plugin == r.marks[i].plugin && r.marks[j].severity != recommendation {
			return true
		}
	}
	return false
}

// keep puts the better of two marks in a slot: a stated one, a project's own, the first.
func keep(slot **mark, m *mark) {
	if old := *slot; old != nil {
		if !old.implied() && (old.custom || !m.custom) || m.implied() {
			old, m = m, old
		}
		old.settle(result.Lost, "also read by "+m.plugin)
	}
	*slot = m
}
