package findings

import (
	"slices"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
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
	status status
	past   bool // closed by its section, as an earlier round's
	reply  bool // answers a finding that the review made elsewhere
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

// walk collects the findings. JSON speaks for itself wherever it stands, so it
// is read first, and is no part of the prose around it.
func (r *review) walk() {
	for i := range r.blocks {
		if b, n := &r.blocks[i], &r.nodes[i]; b.Kind >= sdk.Object && !n.hidden && (b.Parent < 0 || r.blocks[b.Parent].Kind < sdk.Object) {
			r.visit(i, setting{})
			n.hidden = true
		}
	}
	for c := range r.children(-1) {
		r.visit(c, setting{})
	}
	slices.SortStableFunc(r.findings, func(a, b *finding) int { return a.block - b.block })
}

func (r *review) visit(i int, in setting) {
	n := &r.nodes[i]
	switch {
	case n.taken:
	case n.group != nil && (n.own == nil || n.own.implied()):
		r.visitGroup(i, n.group, r.enter(i, in))
	case n.own != nil && r.isGroupTitle(i):
		r.visitGroup(i, n.own, r.enter(i, in))
	case n.own != nil && r.isFinding(i, in):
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

// isContainer reports whether a heading with a severity holds the real findings.
func (r *review) isContainer(i int) bool {
	n := &r.nodes[i]
	ranksReport := n.own.Scope == sdk.ScopeParent && r.isReportTitle(i)
	return n.rank < rankGroup && slices.ContainsFunc(r.nodes[i+1:n.end], func(d node) bool {
		return d.stated() && (d.rank < rankGroup || ranksReport && d.own.Scope == sdk.ScopeParent)
	})
}

func (r *review) hasDetail(i int) bool {
	for c := range r.children(i) {
		if r.nodes[c].detail {
			return true
		}
	}
	return false
}

// isFinding reports whether a block with a severity of its own is a finding.
// An implied severity must be on something that looks like one.
func (r *review) isFinding(i int, in setting) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	switch {
	case r.isContainer(i):
		return false
	case n.stated(): // but not "Approved — all P0 fixed"
		return n.own.Scope != sdk.ScopeBlock || !r.saysAllClosed(b.Text[n.own.Start:n.own.End])
	case n.detail, b.Kind == sdk.Heading && b.Level == 1, r.citesRule(i):
		return false
	}
	isNamed := n.id != "" && b.Kind != sdk.Item || n.numbered && r.hasDetail(i)
	isInReply := r.short && n.label == ""
	return b.Kind >= sdk.Row || in.listed || isNamed || isInReply
}

// citesRule reports whether an id that hints at a critical finding is rather a constraint's, as "C-001",
// or a linter's, as "C901". That takes a long review that approves, and a line with no mark or details.
func (r *review) citesRule(i int) bool {
	id, b := r.nodes[i].id, &r.blocks[i]
	isRule := len(id) == len("C001") && id[0] == 'C' && ascii.IsDigit(id[1])
	isPlain := b.Kind != sdk.Heading && !strings.ContainsAny(b.Emoji, "🔴🟥🚨⛔🛑") && !r.hasDetail(i)
	return r.approves && !r.short && isRule && isPlain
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

// add records the finding at block i, unless it is a placeholder or out of place.
func (r *review) add(i int, m *mark, in setting, style style) {
	n := &r.nodes[i]
	f := &finding{block: i, body: span{i, n.end}, mark: m, tier: in.tier, style: style}
	if n.body.to > 0 {
		f.body = n.body
	}
	n.taken = true
	f.text, f.id = r.title(f)
	// Praise may have a severity word in it, but nobody tags praise as critical.
	taggedCritical := m == n.own && !m.implied() && m.severity == result.Critical
	switch {
	case in.legend, in.other && !taggedCritical:
		m.settle(result.Dropped, "in a section that holds no findings")
	case r.isPlaceholder(f):
		m.settle(result.Dropped, "a placeholder")
	default:
		r.classify(f, in)
		r.findings = append(r.findings, f)
	}
	r.takeBody(f, in)
}

// isPlaceholder knows "None", "Issue 1: none found" and "Security blockers: none", but not "Input checks: none".
func (r *review) isPlaceholder(f *finding) bool {
	n := &r.nodes[f.block]
	isNumbered := f.id != "" && strings.ContainsAny(n.label, "0123456789")
	namesFindings := oneOf(n.label[strings.LastIndexByte(n.label, ' ')+1:], listNouns+"blockers ")
	if n.value != "" && (isNumbered || namesFindings) && r.isNone(n.value) {
		return true
	}
	return f.text == "" || r.isNone(f.text)
}

// classify sets a finding's tier and status.
func (r *review) classify(f *finding, in setting) {
	isHint := f.mark.implied() && f.style != styleJSON || f.mark.Scope == sdk.ScopeParent && r.isReportTitle(f.block)
	switch {
	case isHint && !r.short:
		f.tier = tierHint
	case f.tier == tierList && (in.reply || isReply(f.text)):
		f.tier, f.reply = tierSummary, true
	}
	switch f.status = r.statusOf(f.body); {
	case f.status != unstated:
	case in.closed:
		f.status, f.past = closed, true
	case r.tellsRepair(f), r.opensWithRepair(f):
		f.status = closed
	}
}

// takeBody keeps a finding's details from being findings. A detail that opens
// with a tag is one all the same if it is critical and the finding is not, or
// if it merely follows a tagged line.
func (r *review) takeBody(f *finding, in setting) {
	in.closed = in.closed || f.status == closed
	for j := f.body.from; j < f.body.to; j++ {
		d := &r.nodes[j]
		if d.taken || (d.own != nil && d.body.to > 0) {
			continue
		}
		if d.stated() && d.own.Scope == sdk.ScopeBlock && d.own.Start <= 1 && !d.detail {
			worse := d.own.severity == result.Critical && f.mark.severity != result.Critical
			if worse || (d.parent == f.block && r.blocks[f.block].Kind == sdk.Line) {
				r.add(j, d.own, in, f.style)
			}
		}
		d.taken = true
	}
}
