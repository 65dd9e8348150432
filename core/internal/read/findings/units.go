package findings

import (
	"slices"
	"strings"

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
	unitLine
	noUnit
)

// units returns the blocks beneath i that are one finding each.
func (r *review) units(i int) (unit, []int) {
	var found [noUnit][]int
	var parts []int
	r.gather(i, &found, &parts)
	// A lone title or unnumbered heading after a list is a remark on that list.
	for kind := unitHeading; kind <= unitTitle; kind++ {
		for _, list := range found[unitItem:unitLine] {
			if len(found[kind]) > 0 && len(list) > 0 && list[0] < found[kind][0] && !r.nodes[found[kind][0]].numbered && r.nodes[found[kind][0]].own == nil {
				found[kind] = nil
			}
		}
	}
	// Bullets after a finding's parts belong to them.
	if len(parts) > 0 && len(found[unitItem]) > 0 && parts[0] < found[unitItem][0] && r.blocks[parts[0]].Kind != sdk.Item {
		found[unitItem] = nil
	}
	if lines := found[unitLine]; len(lines) > 1 && len(found[unitItem]) > 0 && lines[0] == r.firstChild(i) && r.blocks[lines[0]].Lead > 0 {
		found[unitItem] = nil
	}
	for kind, list := range found {
		if len(list) == 0 {
			continue
		}
		if unit(kind) <= unitTitle && slices.ContainsFunc(list, func(u int) bool { return r.nodes[u].numbered }) {
			list = slices.DeleteFunc(list, func(u int) bool {
				n := &r.nodes[u]
				return !n.numbered && n.own == nil && (unit(kind) == unitTitle || !r.hasDetail(u))
			})
		}
		if unit(kind) == unitItem && r.blocks[list[0]].Kind == sdk.Item && isDigit(r.blocks[list[0]].Marker[0]) {
			// Bullets among numbered items are details that were not indented.
			list = slices.DeleteFunc(list, func(u int) bool { return r.blocks[u].Marker == "" || !isDigit(r.blocks[u].Marker[0]) })
		}
		return unit(kind), list
	}
	// Findings with no titles: each starts with the same label.
	if len(parts) > 1 {
		label := r.nodes[parts[0]].label
		if parts = slices.DeleteFunc(parts, func(p int) bool { return r.nodes[p].label != label }); len(parts) > 1 {
			for k, p := range parts[:len(parts)-1] {
				r.nodes[p].body = span{p, parts[k+1]}
			}
			last := parts[len(parts)-1]
			r.nodes[last].body = span{last, r.nodes[i].end}
			return unitLine, parts
		}
	}
	return noUnit, nil
}

// gather sorts the blocks beneath i by kind, looking through tables and
// through lines that only introduce a list.
func (r *review) gather(i int, found *[noUnit][]int, parts *[]int) {
	for c := range r.children(i) {
		b, n := &r.blocks[c], &r.nodes[c]
		kind := noUnit
		switch {
		case n.body.to > 0 && n.own != nil:
			kind = unitTitle
		case n.detail && n.own == nil && n.group == nil && (n.value == "" || b.Kind != sdk.Heading), n.isField:
			*parts = append(*parts, c)
		case b.Kind == sdk.Heading:
			kind = unitHeading
		case n.rank == rankTitle && (n.own == nil || b.Lead > 0 || n.numbered):
			kind = unitTitle
		case b.Kind == sdk.Table, b.Kind == sdk.Array && r.blocks[i].Kind == sdk.Object:
			r.gather(c, found, parts)
		case n.rank == rankLabel || n.rank == rankIntro:
			if within := r.enter(c, setting{}); !within.other && !within.closed && within.tier != tierPlan && len(*parts) == 0 {
				before := len(found[unitItem]) + len(found[unitRow])
				if r.gather(c, found, parts); before == len(found[unitItem])+len(found[unitRow]) && n.rank == rankLabel {
					kind = unitTitle
				}
			}
		case b.Kind == sdk.Item, b.Kind >= sdk.Object && r.blocks[i].Kind == sdk.Array:
			kind = unitItem
		case b.Kind == sdk.Row && !r.isPartRow(c):
			kind = unitRow
		case b.Kind <= sdk.Title && n.group == nil && r.startsFinding(c, i):
			kind = unitLine
		}
		if kind != noUnit {
			found[kind] = append(found[kind], c)
		}
	}
}

// isPartRow reports whether a row is a field of one finding: "| File | a.go |".
func (r *review) isPartRow(row int) bool {
	return r.nodes[row].end == row+3 && r.isDetail(plain(clip(r.blocks[row+1].Text, 40)))
}

// startsFinding reports whether a line of prose in a group is a finding of its
// own, as one is that opens in bold, with an emoji or with a place.
func (r *review) startsFinding(i, group int) bool {
	b := &r.blocks[i]
	if r.nodes[i].own != nil || b.Lead > 0 || b.Emoji != "" {
		return true
	}
	if file, _ := findPlace(firstWord(b.Text)); file != "" {
		return true
	}
	// Under a label with no markup, each short line is an entry.
	return r.blocks[group].Kind == sdk.Line && len(b.Text) < 70 && isUpper(b.Text[0]) && !strings.Contains(b.Text, ": ") && r.nodes[i].label == ""
}

// isCategory reports whether a unit only sorts findings, by topic, file or status.
func (r *review) isCategory(i int, within, around setting) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	if n.end == i+1 || b.Kind > sdk.Item {
		return false
	}
	title := strings.TrimSuffix(b.Text, ":")
	words := strings.Count(title, " ") + 1
	if n.rank <= rankTitle && !n.numbered && words <= 4 && (within.other != around.other || within.closed != around.closed) {
		return true
	}
	if r.hasDetail(i) {
		return false
	}
	unit, units := r.units(i)
	if len(units) == 0 {
		return false
	}
	first := &r.nodes[units[0]]
	if unit == unitHeading || (n.holds && !n.numbered) {
		return n.holds || (first.numbered && (!n.numbered || units[0] == i+1))
	}
	file, line := findPlace(title)
	topic := (file != "" && line == 0 && words <= 2) || (words <= 2 && !n.numbered && file == "" && n.value == "")
	if b.Kind == sdk.Item {
		return topic && !isDigit(b.Marker[0]) && (file != "" || words == 1) && units[0] == i+1
	}
	if unit == unitTitle {
		return !n.numbered && first.numbered
	}
	return !n.numbered && units[0] <= i+2 && r.blocks[i+1].Kind >= sdk.Item && (topic || first.id != "" || first.own != nil || anyOf(plain(title), listNouns))
}
