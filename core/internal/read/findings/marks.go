package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// mark is a match, and what became of it.
type mark struct {
	sdk.Match
	plugin   string
	severity result.Severity
	fate     result.Fate
	reason   string
}

// implied reports whether no word states the severity: an emoji or an id hints at it.
func (m *mark) implied() bool { return m.Start == m.End && m.Label == "" }

// settle records a fate. A group's mark is settled once for each finding in
// it, and keeps the best.
func (m *mark) settle(fate result.Fate, reason string) {
	if m.fate == "" || (m.fate != result.Won && fate != result.Dropped && fate != m.fate) {
		m.fate, m.reason = fate, reason
	}
}

func collect(cfg *config.Config, matches map[string][]sdk.Match) []mark {
	var marks []mark
	for _, format := range cfg.Formats {
		for _, m := range matches[format] {
			marks = append(marks, mark{Match: m, plugin: format, severity: result.Severity(strings.ToUpper(m.Value))})
		}
	}
	return marks
}

func (r *review) candidate(m *mark) result.Candidate {
	m.settle(result.Dropped, "a detail of a finding")
	b := &r.blocks[m.Block]
	text := cmp.Or(b.Text[m.Start:m.End], b.Label, b.Emoji, clip(b.Text, 20), m.Value)
	return result.Candidate{Kind: string(sdk.Feedback), Plugin: m.plugin, Line: b.Line, Text: text, Fate: m.fate, Detail: m.reason}
}

// sortMarks gives each block its marks, and sets aside those that can be no finding.
func (r *review) sortMarks() {
	for i := range r.marks {
		m := &r.marks[i]
		b, n := &r.blocks[m.Block], &r.nodes[m.Block]
		t, counted := parseTotal(m)
		switch reason := whyNoFinding(m, b, counted); {
		case reason != "":
			m.settle(result.Dropped, reason)
		case counted:
			r.totals = append(r.totals, t)
			introduces := strings.HasSuffix(b.Text, ":") || (t.exact && (b.Kind == sdk.Heading || b.Kind == sdk.Title))
			if introduces && t.count > 0 && !n.hidden {
				n.group = m
			}
		case m.severity == recommendation:
			keep(&n.advice, m)
		case m.Scope == sdk.ScopeSection:
			keep(&n.group, m)
		case m.Scope == sdk.ScopeParent:
			n.isField = n.isField || !m.implied()
		default:
			keep(&n.own, m)
		}
		r.grouped = r.grouped || (n.group == m && m.severity != result.Suggestion)
	}
}

// whyNoFinding says why a mark can be no finding, if it cannot. A total counts in code and front matter too.
func whyNoFinding(m *mark, b *sdk.Block, isTotal bool) string {
	isRecord := m.Label == "severity" && m.Text != "" // the field of a finding that it also words
	switch {
	case m.severity != recommendation && !slices.Contains(severities[:], m.severity):
		return "not a severity"
	case b.Aside:
		return "not part of the answer"
	case b.Quoted:
		return "quoted"
	case isTotal:
	case b.Kind == sdk.Code && !isRecord:
		return "in code"
	case b.FrontMatter:
		return "in front matter"
	}
	return ""
}

// keep puts the better of two marks in a slot: a stated one, else the first.
func keep(slot **mark, m *mark) {
	if old := *slot; old != nil {
		if !old.implied() || m.implied() {
			old, m = m, old
		}
		old.settle(result.Lost, "also read by "+m.plugin)
	}
	*slot = m
}
