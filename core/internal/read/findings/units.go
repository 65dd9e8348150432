package findings

import (
	"slices"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/sdk"
)

// unit is the kind of block that a group has one of for each finding.
// Whatever is of a later kind, or deeper, is detail.
type unit uint8

const (
	unitHeading unit = iota
	unitTitle
	unitItem
	unitRow
	noUnit
)

// units returns the blocks beneath i that are one finding each.
func (r *review) units(i int) (unit, []int) {
	var found [noUnit][]int
	r.gather(i, &found)
	for kind, list := range found {
		if len(list) == 0 {
			continue
		}
		if unit(kind) == unitItem && r.blocks[list[0]].Kind == sdk.Item && ascii.IsDigit(r.blocks[list[0]].Marker[0]) {
			// Bullets among numbered items are details that were not indented.
			list = slices.DeleteFunc(list, func(u int) bool { return r.blocks[u].Marker == "" || !ascii.IsDigit(r.blocks[u].Marker[0]) })
		}
		return unit(kind), list
	}
	return noUnit, nil
}

// gather sorts the blocks beneath i by kind, looking through tables and
// through lines that only introduce a list.
func (r *review) gather(i int, found *[noUnit][]int) {
	inParts := false // lists after a label such as "Fix:" belong to it
	for c := range r.children(i) {
		b, n := &r.blocks[c], &r.nodes[c]
		kind := noUnit
		switch {
		case n.body.to > 0:
			kind = unitTitle
		case n.isField, r.isDetailOnly(c):
			inParts = true
		case b.Kind == sdk.Table, b.Kind == sdk.Array && r.blocks[i].Kind == sdk.Object:
			r.gather(c, found)
		case n.rank != rankLabel && n.rank != rankIntro:
			kind = r.unitOf(c, i)
		case !inParts && r.mayListFindings(c):
			before := len(found[unitItem]) + len(found[unitRow])
			if r.gather(c, found); before == len(found[unitItem])+len(found[unitRow]) && n.rank == rankLabel {
				kind = unitTitle
			}
		}
		if kind != noUnit {
			found[kind] = append(found[kind], c)
		}
	}
}

// unitOf returns the kind of unit that block c can be in a group.
func (r *review) unitOf(c, group int) unit {
	switch b, n := &r.blocks[c], &r.nodes[c]; {
	case b.Kind == sdk.Heading:
		return unitHeading
	case n.rank == rankTitle && (n.own == nil || b.Lead > 0 || n.numbered):
		return unitTitle
	case b.Kind == sdk.Item, r.blocks[group].Kind == sdk.Array:
		return unitItem
	case b.Kind == sdk.Row && !r.isPartRow(c):
		return unitRow
	}
	return noUnit
}

// isDetailOnly knows "Fix: ...", but not a heading such as "Problem: the lock is kept", nor a line with a severity.
func (r *review) isDetailOnly(c int) bool {
	n := &r.nodes[c]
	isTitle := r.blocks[c].Kind == sdk.Heading && n.value != ""
	return n.detail && !isTitle && n.own == nil && n.group == nil
}

func (r *review) mayListFindings(label int) bool {
	within := r.enter(label, setting{})
	return !within.other && !within.closed && within.tier != tierPlan
}

// isPartRow reports whether a row is a field of one finding: "| File | a.go |".
func (r *review) isPartRow(row int) bool {
	return r.nodes[row].end == row+3 && r.isDetail(plain(clip(r.blocks[row+1].Text, 40)))
}

// labelOf returns a block's plain label. In a row that is a field, the first cell is the label.
func (r *review) labelOf(i int) string {
	if row := r.nodes[i].parent; r.blocks[i].Kind == sdk.Cell && i == row+2 && r.isPartRow(row) {
		return plain(r.blocks[i-1].Text)
	}
	return r.nodes[i].label
}
