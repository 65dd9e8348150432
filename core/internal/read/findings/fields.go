package findings

import (
	"slices"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// attachMarks gives each severity field to the finding that it belongs to.
func (r *review) attachMarks() {
	var loose []*mark
	for i := range r.marks {
		m := &r.marks[i]
		if m.Scope != sdk.ScopeParent || m.fate != "" || m.severity == recommendation {
			continue
		}
		if n := &r.nodes[m.Block]; n.isField {
			n.own, n.group = nil, nil
		}
		if owner := r.ownerOf(m.Block); owner >= 0 {
			r.nodes[owner].fields = append(r.nodes[owner].fields, m)
		} else {
			loose = append(loose, m)
		}
	}
	r.separate(r.bestFields(loose), -1)
	for i := len(r.nodes) - 1; i >= 0; i-- {
		n := &r.nodes[i]
		fields := r.bestFields(n.fields)
		n.fields = nil
		switch {
		case len(fields) == 0:
		case len(fields) > 1 && r.blocks[i].Kind <= sdk.Title, n.group != nil && r.blocks[i].Kind <= sdk.Item:
			r.separate(fields, i)
		case n.own == nil || n.own.implied() || (!fields[0].implied() && !isPriority(fields[0])):
			if n.own != nil {
				n.own.settle(result.Lost, "the finding's severity field counts")
			}
			n.own, n.fields = fields[0], fields[:1]
		}
	}
}

// ownerOf returns the block that a field describes, or -1.
func (r *review) ownerOf(field int) int {
	i := r.nodes[field].parent
	for ; i >= 0; i = r.nodes[i].parent {
		n, kind := &r.nodes[i], r.blocks[i].Kind
		part := n.detail && (n.value == "" || kind != sdk.Item && kind != sdk.Heading)
		if kind != sdk.Table && n.rank != rankLabel && n.rank != rankIntro && !part {
			break
		}
	}
	return i
}

// bestFields keeps the fields of the most telling kind: a severity, else a
// priority, else what only implies one.
func (r *review) bestFields(fields []*mark) []*mark {
	weight := func(m *mark) int {
		switch {
		case m.implied():
			return 0
		case isPriority(m) || (r.blocks[m.Block].Kind == sdk.Value && r.nodes[m.Block].label != "severity"):
			return 1
		}
		return 2
	}
	best := 0
	for _, m := range fields {
		best = max(best, weight(m))
	}
	fields = slices.DeleteFunc(fields, func(m *mark) bool { return weight(m) < best })
	slices.SortStableFunc(fields, func(a, b *mark) int {
		if r.blocks[a.Block].Kind == sdk.Value && a.severity != b.severity { // members have no order
			return bySeverity(a.severity, b.severity)
		}
		return a.Block - b.Block
	})
	if best == 0 {
		return fields[:min(len(fields), 1)]
	}
	return fields
}

func isPriority(m *mark) bool { return oneOf(plain(m.Label), " priority blocking ") }

// separate makes a finding of each field where findings have no titles. Each is
// a run of lines with its field at the same place as the first one has.
func (r *review) separate(fields []*mark, owner int) {
	if len(fields) == 0 || fields[0].implied() {
		return
	}
	lead := 0
	for j := fields[0].Block; j-1 > owner && r.blocks[j-1].Kind != sdk.Heading && r.blocks[j-1].Line+1 == r.blocks[j].Line; j-- {
		lead++
	}
	end := len(r.nodes)
	if owner >= 0 {
		end = r.nodes[owner].end
	}
	for k := len(fields) - 1; k >= 0; k-- {
		m := fields[k]
		n := &r.nodes[m.Block]
		start := m.Block - lead
		if k > 0 {
			start = max(start, fields[k-1].Block+1)
		}
		start = min(start, m.Block)
		stop := m.Block + 1
		for stop < end && r.blocks[stop].Kind != sdk.Heading && r.blocks[stop].Kind != sdk.Rule && r.nodes[stop].rank > rankGroup {
			stop++
		}
		n.own, n.body, end = m, span{start, stop}, start
	}
}

// span is a range of blocks. to is exclusive.
type span struct{ from, to int }
