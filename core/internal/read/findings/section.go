package findings

import (
	"strings"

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
	if b.Kind == sdk.Row || (b.Kind == sdk.Object && b.Label == "") {
		return in
	}
	title, group := n.label, n.group != nil
	if b.Kind <= sdk.Item {
		if len(b.Text) > 80 || (!group && r.isReportTitle(i)) || (b.Kind == sdk.Item && n.value != "" && !group) {
			return in
		}
		title = strings.TrimLeft(plain(b.Text), "0123456789 ")
	}
	lists := anyOf(title, listNouns)
	in.listed = in.listed || lists
	in.reply = (in.reply && !lists) || (b.Kind == sdk.Heading && !group && isReplyTitle(b.Text))
	switch first := r.firstChild(i); {
	case r.isClosedSection(title, group), lists && first >= 0 && r.blocks[first].Kind == sdk.Line && r.saysAllClosed(r.blocks[first].Text):
		in.closed = true
	case anyOf(title, openWords):
		in.closed = false
	}
	switch {
	case b.Kind > sdk.Item:
	case r.cues.ends(title, cueOther), !group && !lists && r.cues.opens(title, cueOther):
		in.other = group || !n.detail
		in.legend = anyOf(title, " legend definitions severity rubric ")
	case lists || (group && !in.legend):
		in.other, in.legend = false, false
	}
	if group && b.Kind <= sdk.Item { // "High (fix in the next sprint)" says when, and is no plan
		title = plain(withoutRemark(b.Text, n.group.End))
	}
	in.tier = r.tierOf(i, title, in.tier)
	return in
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
	b := &r.blocks[i]
	return b.Kind == sdk.Heading && r.nodes[i].parent < 0 && r.nodes[i].end == len(r.nodes) && i == r.firstHeading && (b.Level == 1 || !r.short)
}

// isClosedSection reports whether a plain title says that what it lists is
// closed. The status must be about findings: "Fixed the login bug" is a subject.
func (r *review) isClosedSection(title string, group bool) bool {
	about := group || anyOf(title, listNouns+"items comments ")
	status := r.cues.has(title, cueClosed) || (about && !group && anyOf(title, " rejected "))
	if !status || r.cues.has(title, cueOpen) || anyOf(title, " must should to new ") {
		return false
	}
	rest, _ := r.cues.cut(title, cueClosed)
	return about || rest == "" || oneOf(firstWord(rest), " in since from during ") || (r.cues.ends(title, cueClosed) && strings.Count(title, " ") < 3)
}

// saysAllClosed reads "All earlier findings are resolved."
func (r *review) saysAllClosed(text string) bool {
	words := plain(sentence(text))
	return anyOf(words, " all both ") && r.cues.has(words, cueClosed) && !r.cues.has(words, cueOpen) && !anyOf(plain(clip(text, 200)), " new following below but however ")
}

// withoutRemark cuts a title at the first bracket or dash beyond an offset.
func withoutRemark(title string, from int) string {
	for _, sep := range [...]string{" (", " — ", " – ", " - "} {
		if at := strings.Index(title[min(from, len(title)):], sep); at >= 0 {
			title = title[:from+at]
		}
	}
	return title
}
