package findings

import (
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// finding is one mention of a problem. Several may be about the same one.
type finding struct {
	block  int
	body   span
	mark   *mark
	text   string
	id     string
	tier   tier
	style  style
	source int // the group, table or section that lists it
	status status
	past   bool // closed by its section, as an earlier round's
	repeat bool
	twin   *finding // what it repeats
	words  []string // for comparing titles
}

// tier is how directly a part of the review lists its findings.
type tier uint8

const (
	tierList tier = iota
	tierSummary
	tierPlan
	tierHint // no word states the severity
)

// style is how a finding got its severity. A review keeps to one style in its
// list, so a second style is usually a second listing.
type style uint8

const (
	styleJSON    style = iota
	styleHeading       // its own heading, or a heading over its group
	styleLabel         // its own bold title, or a label over its group
	styleInline
	styleTable
	styles
)

// setting is what the sections around a block say about it.
type setting struct {
	tier   tier
	closed bool
	other  bool // no place for findings
	listed bool // under a title such as "Findings"
	source int
}

const listNouns = " findings issues problems concerns bugs defects vulnerabilities "

func (r *review) walk() {
	for c := range r.children(-1) {
		r.visit(c, setting{source: -1})
	}
}

func (r *review) visit(i int, in setting) {
	n := &r.nodes[i]
	switch {
	case n.taken:
	case n.group != nil && (n.own == nil || n.own.implied()):
		r.visitGroup(i, n.group, r.enter(i, in))
	case n.own != nil && r.isGroupTitle(i):
		r.visitGroup(i, n.own, r.enter(i, in))
	case n.own != nil && !r.isContainer(i) && (!n.own.implied() || r.trustsHint(i, in)):
		r.add(i, n.own, in, r.styleOf(i))
	default:
		if n.own != nil {
			r.setAside(i)
		}
		if n.end > i+1 {
			in = r.enter(i, in)
			for c := range r.children(i) {
				r.visit(c, in)
			}
		}
	}
}

// setAside explains the severity of a block that is no finding.
func (r *review) setAside(i int) {
	m := r.nodes[i].own
	if m.implied() {
		m.settle(result.Dropped, "only implied, and not in a list of findings")
		return
	}
	r.totals = append(r.totals, total{mark: m, count: 1})
}

// isContainer reports whether a block with a severity holds the real findings.
func (r *review) isContainer(i int) bool {
	n := &r.nodes[i]
	if n.own.implied() && r.blocks[i].Kind == sdk.Object {
		return false
	}
	if !n.holds || n.rank >= rankGroup {
		return false
	}
	for j := i + 1; j < n.end; j++ {
		if d := &r.nodes[j]; !d.detail && (d.rank < rankGroup || !n.numbered && d.rank == rankTitle && n.own.Scope == sdk.ScopeParent) && (d.own != nil && !d.own.implied() || d.group != nil && !n.numbered) {
			return true
		}
	}
	return false
}

// isGroupTitle tells "P0: crashes and data loss" over a list of findings from
// "P0: the lock is kept" over its details.
func (r *review) isGroupTitle(i int) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	if n.own.Scope != sdk.ScopeBlock || n.own.implied() || n.rank > rankTitle || n.numbered || n.own.Start > 0 {
		return false
	}
	unit, units := r.units(i)
	first := r.firstChild(i)
	switch {
	case len(units) == 0, b.Kind == sdk.Line:
		return false
	case unit == unitHeading:
		return r.nodes[units[0]].numbered && !r.hasDetail(i) || units[0] == first
	case unit == unitTitle:
		return r.nodes[units[0]].numbered && units[0] == first
	case unit == unitRow:
		return len(units) > 1 && r.blocks[first].Kind == sdk.Table && len(r.blocks) > units[0]+2 && r.nodes[units[0]].end > units[0]+3
	}
	item := &r.blocks[units[0]]
	return unit == unitItem && units[0] == first && !r.hasDetail(i) && (r.nodes[first].id != "" || (item.Lead > 0 && (isDigit(item.Marker[0]) || r.nodes[first].label == "")))
}

func (r *review) hasDetail(i int) bool {
	for c := range r.children(i) {
		if r.nodes[c].detail {
			return true
		}
	}
	return false
}

// trustsHint reports whether an implied severity is on something like a finding.
func (r *review) trustsHint(i int, in setting) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	if n.detail || b.Kind == sdk.Heading && b.Level == 1 || n.holds {
		return false
	}
	return b.Kind >= sdk.Row || in.listed || (r.short && n.label == "") || (n.id != "" && b.Kind != sdk.Item) || (n.rank <= rankTitle && r.hasDetail(i) && n.numbered)
}

func (r *review) styleOf(i int) style {
	switch b := &r.blocks[i]; {
	case b.Kind >= sdk.Object:
		return styleJSON
	case b.Kind == sdk.Row || b.Kind == sdk.Cell:
		return styleTable
	case b.Kind == sdk.Heading, r.nodes[i].own != nil && r.nodes[i].own.Scope == sdk.ScopeParent:
		return styleHeading
	case b.Kind == sdk.Title, r.nodes[i].group != nil:
		return styleLabel
	}
	return styleInline
}

// enter returns the setting of the blocks beneath i.
func (r *review) enter(i int, in setting) setting {
	b, n := &r.blocks[i], &r.nodes[i]
	if b.Kind == sdk.Row || b.Kind == sdk.Object && b.Label == "" {
		return in
	}
	in.source = i
	title := n.label
	if b.Kind <= sdk.Item {
		if len(b.Text) > 80 || (n.group == nil && r.isReportTitle(i)) || (b.Kind == sdk.Item && n.value != "") {
			return in
		}
		title = strings.TrimLeft(plain(b.Text), "0123456789 ")
	}
	lists := anyOf(title, listNouns)
	in.listed = in.listed || lists
	switch {
	case r.isClosedSection(title):
		in.closed = true
	case lists && anyOf(title, " new open remaining outstanding unresolved "):
		in.closed = false
	}
	switch {
	case r.cues.ends(title, cueOther), n.group == nil && !lists && r.cues.opens(title, cueOther):
		in.other = b.Kind <= sdk.Item && (n.group != nil || !r.cues.is(title, cueDetail))
	case lists || n.group != nil && n.rank < rankGroup && r.nodes[i].parent >= 0 && r.nodes[n.parent].rank >= rankGroup:
		in.other = false
	}
	switch {
	case n.group != nil && n.rank >= rankGroup && !r.cues.has(title, cuePlan):
	case !lists && r.cues.has(title, cuePlan) && b.Kind <= sdk.Item && (n.group == nil || !anyOf(title, " suggestions minor nits ")):
		in.tier = tierPlan
	case r.cues.has(title, cueSummary) && n.group == nil:
		in.tier = max(in.tier, tierSummary)
	case lists && n.group == nil && n.rank < rankGroup && in.tier == tierSummary:
		in.tier = tierList
	}
	return in
}

// isReportTitle reports whether a heading spans the whole review, and so says
// nothing about one part of it.
func (r *review) isReportTitle(i int) bool {
	return r.blocks[i].Kind == sdk.Heading && r.nodes[i].parent < 0 && i < 4 && r.nodes[i].end == len(r.nodes) && !r.short
}

// visitGroup adds the findings beneath a block that gives them a severity.
func (r *review) visitGroup(i int, m *mark, in setting) {
	style := r.styleOf(i)
	if n := &r.nodes[i]; n.advice != nil && n.rank >= rankGroup && r.blocks[i].Kind != sdk.Title && !r.hasOtherGroups() {
		m.settle(result.Lost, "read as recommendations")
		return
	}
	before := len(r.findings)
	if !r.addUnits(i, m, in, style) && len(r.findings) == before {
		r.addWhole(i, m, in, style)
	}
	if len(r.findings) > before {
		m.settle(result.Lost, "its findings state their own severity")
	}
}

// hasOtherGroups reports whether "Suggestions:" is one of a review's severities.
func (r *review) hasOtherGroups() bool {
	for i := range r.marks {
		if m := &r.marks[i]; m.Scope == sdk.ScopeSection && (m.severity == result.Critical || m.severity == result.Warning) && r.nodes[m.Block].group == m {
			return true
		}
	}
	return false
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
		if n.group != nil || (n.own != nil && !n.own.implied()) {
			continue
		}
		if within := r.enter(u, in); r.isCategory(u, within, in) {
			within.source = in.source
			if !within.other && r.addUnits(u, m, within, style) {
				n.taken = true
			}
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
	switch {
	case first >= 0 && r.saysNone(first):
		m.settle(result.Dropped, "a placeholder")
	case first >= 0 && (r.nodes[first].group == nil || r.blocks[first].Kind == sdk.Line) && r.blocks[first].Kind != sdk.Heading || first >= 0 && r.nodes[first].detail:
		if m.Text == "" || !r.nodes[first].hidden && n.rank < rankGroup {
			r.add(i, m, in, style)
		}
	case first < 0 && m.Text == "" && b.Kind <= sdk.Title && len(after(b.Text, m.End)) > 24 && !in.closed:
		r.add(i, m, in, style) // "Critical issues: the token is logged"
	case first < 0 && n.end > i+1 && m.Text == "" && r.blocks[i+1].Quoted && !r.isNone(r.blocks[i+1].Text):
		r.totals = append(r.totals, total{mark: m, count: 1})
	case m.Text == "":
		m.settle(result.Dropped, "nothing is listed")
	}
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

// add records the finding at block i, unless it is a placeholder or out of place.
func (r *review) add(i int, m *mark, in setting, style style) {
	n := &r.nodes[i]
	f := &finding{block: i, body: span{i, n.end}, mark: m, tier: in.tier, style: style, source: in.source}
	if n.body.to > 0 {
		f.body = n.body
	}
	for j := f.body.from; j < f.body.to; j++ {
		r.nodes[j].taken = r.nodes[j].taken || j == i || r.nodes[j].body.to == 0 && (n.body.to == 0 || r.nodes[j].own == nil)
	}
	f.text, f.id = r.title(f)
	switch {
	case in.other:
		m.settle(result.Dropped, "in a section that holds no findings")
		return
	case f.text == "" || r.isNone(f.text):
		m.settle(result.Dropped, "a placeholder")
		return
	}
	if (m.implied() && !r.short && style != styleJSON) || (m.Scope == sdk.ScopeParent && !r.short && r.isReportTitle(i)) {
		f.tier = tierHint
	}
	if f.status = r.statusOf(f); f.status == unstated && in.closed {
		f.status, f.past = closed, true
	}
	r.findings = append(r.findings, f)
}
