package findings

import (
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// setting is what the sections around a block say about it.
type setting struct {
	tier   tier
	listed bool // under a title such as "Findings"
	closed bool // under one such as "Resolved issues"
	other  bool // under one such as "Strengths"
	legend bool // under one that explains the severities
	reply  bool // under one such as "Author's response"
}

const (
	listNouns = " findings issues problems concerns bugs defects vulnerabilities "
	openWords = " new open still remain remains remaining outstanding unresolved "
)

// enter returns the setting of the blocks beneath i.
func (r *review) enter(i int, in setting) setting {
	b, n := &r.blocks[i], &r.nodes[i]
	if !r.titlesSection(i) {
		return in
	}
	written, title, group := n.label, n.label, n.group != nil
	if b.Kind <= sdk.Item {
		written, title = b.Text, strings.TrimLeft(plain(b.Text), "0123456789 ")
	}
	lists := anyOf(title, listNouns)
	in.listed = in.listed || lists
	in.reply = (in.reply && !lists) || (!group && isReply(b.Text))
	first := r.firstChild(i)
	opensWithLine := first >= 0 && r.blocks[first].Kind == sdk.Line
	switch {
	case r.isClosedSection(written, group), lists && opensWithLine && r.closesSection(first):
		in.closed = true
	case anyOf(title, openWords):
		in.closed = false
	}
	if b.Kind <= sdk.Item {
		in.other, in.legend = r.holdsNoFindings(n, title, in)
	}
	if group && b.Kind <= sdk.Item { // "High (fix in the next sprint)" says when, and is no plan
		title = plain(withoutRemark(b.Text, n.group.End))
	}
	in.tier = r.tierOf(i, title, in.tier)
	return in
}

// titlesSection reports whether a block says anything about those beneath it.
func (r *review) titlesSection(i int) bool {
	b, n := &r.blocks[i], &r.nodes[i]
	switch {
	case b.Kind > sdk.Item:
		return b.Kind != sdk.Row && (b.Kind != sdk.Object || b.Label != "")
	case len(b.Text) > 80:
		return false
	}
	isField := b.Kind == sdk.Item && n.value != ""
	return n.group != nil || !isField && !r.isReportTitle(i)
}

// holdsNoFindings reports whether a section with this plain title is one such as "Strengths", and whether it is a legend.
func (r *review) holdsNoFindings(n *node, title string, around setting) (other, legend bool) {
	lists, group := anyOf(title, listNouns), n.group != nil
	switch {
	case r.cues.ends(title, cueOther), !group && !lists && r.cues.opens(title, cueOther):
		return group || !n.detail, anyOf(title, " legend definitions severity rubric ")
	case lists, group && !around.legend:
		return false, false
	}
	return around.other, around.legend
}

// tierOf returns the tier beneath block i, which has this plain title.
func (r *review) tierOf(i int, title string, around tier) tier {
	n := &r.nodes[i]
	lists := anyOf(title, listNouns)
	switch {
	case r.blocks[i].Kind > sdk.Item:
	case !lists && r.cues.has(title, cuePlan) && (n.group == nil || !anyOf(title, " suggestions minor nits ")),
		!lists && n.group == nil && n.own == nil && firstWord(title) == "priority":
		return tierPlan
	case r.cues.has(title, cueSummary):
		return max(around, tierSummary)
	}
	return around
}

// isReportTitle reports whether a heading spans the whole review, and so says
// nothing about one part of it.
func (r *review) isReportTitle(i int) bool {
	return i == r.firstHeading && r.nodes[i].end == len(r.nodes) && (r.blocks[i].Level == 1 || !r.short)
}

// isReply knows the title of an answer to findings: "Author's response",
// "Disputed: the lock is kept" or "Ana — agree", but not "API response".
func isReply(title string) bool {
	const replies = " response responses reply replies rebuttal agree agreed disagree disagreed disputed "
	label, _, _ := strings.Cut(withoutRemark(clip(title, 40), 0), ":")
	words := plain(label)
	_, side, _ := strings.Cut(clip(title, 40), " — ")
	return oneOf(words, replies) || oneOf(plain(side), replies) || anyOf(words, replies) && anyOf(words, " author developer implementer maintainer my our review reviewer ")
}

// withoutRemark cuts a title at the first bracket or dash beyond an offset.
func withoutRemark(title string, from int) string {
	from = min(from, len(title))
	return title[:from] + scan.BeforeFirst(title[from:], " (", " — ", " – ", " - ")
}
