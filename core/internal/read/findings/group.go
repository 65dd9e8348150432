package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// isGroupTitle tells "P0: crashes and data loss" over a list of findings from
// "P0: the lock is kept" over its details.
func (r *review) isGroupTitle(i int) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	isTitle := n.rank <= rankTitle && b.Kind != sdk.Line && n.id == ""
	if !isTitle || !n.stated() || n.own.Scope != sdk.ScopeBlock || r.hasDetail(i) {
		return false
	}
	unit, units := r.units(i)
	if len(units) == 0 {
		return false
	}
	first := units[0]
	leads, follows := !n.numbered && n.own.Start == 0, first == r.firstChild(i)
	switch unit {
	case unitRow:
		return len(units) > 1 && r.nodes[first].end > first+3
	case unitItem:
		namesTopic := b.Kind == sdk.Heading && strings.Count(plain(b.Text), " ") < 2
		listsTitles := r.blocks[first].Lead > 0 && r.nodes[first].label == ""
		return leads && follows && (namesTopic || listsTitles)
	}
	return r.nodes[first].numbered && (leads || follows)
}

// visitGroup adds the findings beneath a block that gives them a severity.
func (r *review) visitGroup(i int, m *mark, in setting) {
	style := r.styleOf(i)
	if n := &r.nodes[i]; n.advice != nil && n.rank >= rankGroup && r.blocks[i].Kind != sdk.Title && !r.grouped {
		m.settle(result.Lost, "read as recommendations")
		return
	}
	before := len(r.findings)
	if !r.addUnits(i, m, in, style) && len(r.findings) == before {
		r.addWhole(i, m, in, style)
	}
	if len(r.findings) > before && !slices.ContainsFunc(r.findings[before:], func(f *finding) bool { return f.mark == m }) {
		m.settle(result.Lost, "its findings state their own severity")
	}
}

// addUnits adds the units beneath i, and reports whether it has any.
func (r *review) addUnits(i int, m *mark, in setting, style style) bool {
	unit, units := r.units(i)
	if first := r.firstChild(i); first >= 0 && r.blocks[first].Kind <= sdk.Title && unit > unitTitle && r.saysNone(first) {
		m.settle(result.Dropped, "a placeholder")
		return true
	}
	for _, u := range units {
		n := &r.nodes[u]
		if n.group != nil || n.stated() || n.taken {
			continue
		}
		r.add(u, m, in, style)
	}
	for c := range r.children(i) {
		r.visitWithin(c, in, style)
	}
	return len(units) > 0
}

// visitWithin visits what is left of a group. What it lists is in the group's style.
func (r *review) visitWithin(i int, in setting, style style) {
	before := len(r.findings)
	r.visit(i, in)
	for _, f := range r.findings[before:] {
		f.style = style
	}
}

// addWhole adds a group that has prose or details but no list, as one finding.
func (r *review) addWhole(i int, m *mark, in setting, style style) {
	first := r.firstChild(i)
	b, n := &r.blocks[i], &r.nodes[i]
	counted := m.Text != "" // its total is checked later
	switch {
	case first >= 0 && r.saysNone(first):
		m.settle(result.Dropped, "a placeholder")
	case first >= 0:
		if !counted || n.rank < rankGroup {
			r.add(i, m, in, style)
		}
	case counted:
	case b.Kind <= sdk.Title && len(after(b.Text, m.End)) > 24:
		r.add(i, m, in, style) // "Critical issues: the token is logged"
	case announces(b):
		r.totals = append(r.totals, total{mark: m, count: 1, vague: true})
	case n.end > i+1 && r.blocks[i+1].Quoted && !r.isNone(r.blocks[i+1].Text):
		r.totals = append(r.totals, total{mark: m, count: 1})
	default:
		m.settle(result.Dropped, "nothing is listed")
	}
}

// announces tells a statement, such as "Critical issues found" or one with a count, from a title or a question.
func announces(b *sdk.Block) bool {
	if b.Kind == sdk.Heading || b.Unchecked || scan.Ends(b.Text, ":", "?") {
		return false
	}
	return anyOf(plain(b.Text), foundWords) || strings.HasSuffix(b.Text, ".") && strings.ContainsAny(b.Text, "123456789")
}

// after returns what follows the first colon or dash beyond an offset.
func after(text string, from int) string {
	for _, sep := range [...]string{": ", " — ", " – ", " - "} {
		if _, rest, ok := strings.Cut(text[from:], sep); ok {
			return rest
		}
	}
	return ""
}
