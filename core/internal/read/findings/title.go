package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/sdk"
)

// describing lists the labels of the field that says what a finding is, best first.
var describing = [...]string{"title", "text", "finding", "issue", "problem", "summary", "message", "description", "concern", "defect", "vulnerability", "comment", "what", "body", "details", "detail", "问题", "描述"}

const separators = " :-—–|·,.：*"

// title returns a finding's words, without its severity and number, and its id.
func (r *review) title(f *finding) (text, id string) {
	b, n, m := &r.blocks[f.block], &r.nodes[f.block], f.mark
	own := m.Block == f.block
	switch {
	case own && m.Scope == sdk.ScopeBlock && m.Text != "":
		return m.Text, n.id
	case b.Kind == sdk.Row, b.Kind == sdk.Object:
		return r.recordTitle(f.block, m)
	case n.body.to > 0 || n.isField:
		return cmp.Or(r.description(f.body), b.Text), ""
	case own && m.Scope == sdk.ScopeSection:
		if text = after(b.Text, m.End); len(text) <= 24 {
			text = r.description(span{f.block + 1, f.body.to})
		}
		return cmp.Or(text, b.Text), ""
	}
	return r.lineTitle(f)
}

// lineTitle is title for a finding that opens with a heading, a line or an item of its own.
func (r *review) lineTitle(f *finding) (text, id string) {
	b, m := &r.blocks[f.block], f.mark
	text, id = b.Text, r.nodes[f.block].id
	if m.Block == f.block && m.Scope == sdk.ScopeBlock && !m.implied() {
		skip := 0
		if strings.HasSuffix(text[:m.Start], ". ") && r.isNone(text[:m.Start]) { // "No nits. Critical: ..."
			skip = m.Start
		}
		text = withoutTag(text[skip:], m.Start-skip, m.End-skip)
	}
	if numbered, inner := numbering(text); inner != "" {
		id = inner
	} else if numbered && (ascii.IsDigit(text[0]) || text[0] == '#') {
		_, text, _ = strings.Cut(text, " ")
		text = strings.TrimLeft(text, separators[:len(separators)-len(".：*")])
	}
	if b.Kind == sdk.Line || b.Kind == sdk.Item {
		text = r.unwrapped(text, f.block)
	}
	if text == "" || (!strings.Contains(text, " ") && !r.isNone(text)) { // an id or a place needs the words beneath it
		if words := r.description(span{f.block + 1, f.body.to}); words != "" {
			text = strings.TrimPrefix(strings.TrimSuffix(text, ":")+": "+words, ": ")
		}
	}
	return text, id
}

// withoutTag takes a severity and its punctuation out of a title. One in the
// middle of a sentence stays.
func withoutTag(text string, start, end int) string {
	head, tail := strings.TrimRight(text[:start], " "), strings.TrimLeft(text[end:], " ")
	if strings.HasSuffix(head, ":") && strings.IndexAny(tail, ")]") == 0 { // "(Priority: high)"
		head = head[:strings.LastIndexAny(head, "([")+1]
	}
	opens, closes := scan.Ends(head, "(", "["), strings.IndexAny(tail, ")]") == 0
	if opens != closes {
		return text
	}
	if opens {
		head, tail = strings.TrimRight(head[:len(head)-1], " "), tail[1:]
	}
	if head == "" {
		tail = withoutOpeningRemark(tail)
	}
	rest := strings.TrimLeft(tail, " :-—–|·：")
	switch numbered, _ := numbering(head + " -"); {
	case strings.Trim(rest, separators) == "":
		return strings.TrimRight(head, separators)
	case strings.Trim(head, separators) == "" || oneOf(strings.ToLower(head), " issue suggestion todo question "):
		return rest
	case (numbered && len(head) < 16) || !strings.Contains(head, " "):
		if head = strings.TrimRight(head, " :-—–|·"); strings.HasPrefix(tail, ":") && !strings.HasSuffix(head, ".") {
			head += ":"
		}
		return head + " " + rest
	case opens:
		return strings.TrimSpace(head + tail)
	}
	return text
}

// withoutOpeningRemark takes "(open)" off what follows the tag in "High (open): text". A place stays.
func withoutOpeningRemark(text string) string {
	if at := strings.Index(clip(text, 24), "):"); at > 0 && text[0] == '(' && !strings.Contains(text[:at], ".") {
		return text[at+1:]
	}
	return text
}

// unwrapped appends the lines that a sentence was wrapped onto.
func (r *review) unwrapped(text string, i int) string {
	parts := []string{text}
	for j := i + 1; j < len(r.blocks) && r.blocks[j].Continues && r.blocks[j].Kind == sdk.Line; j++ {
		n := &r.nodes[j]
		startsAnew := n.label != "" || n.own != nil || n.group != nil
		if startsAnew || len(r.blocks[j-1].Text) < 50 || len(parts) > 12 {
			break
		}
		parts = append(parts, r.blocks[j].Text)
	}
	return strings.Join(parts, " ")
}

// description returns the field that says what is wrong, else the first prose.
func (r *review) description(body span) string {
	for i := body.from; i < body.to; i++ {
		b, n := &r.blocks[i], &r.nodes[i]
		switch {
		case n.hidden || b.Kind > sdk.Item || n.isField || b.Text == "":
		case describes(n.label) < len(describing):
			if n.value != "" {
				return r.unwrapped(n.value, i)
			}
		case !n.detail && (n.label == "" || i == body.from):
			return r.unwrapped(b.Text, i)
		}
	}
	return ""
}

// describes ranks a plain label by how well it names a description.
func describes(label string) int {
	if rank := slices.Index(describing[:], firstWord(label)); rank >= 0 && !strings.HasSuffix(label, " id") {
		return rank
	}
	return len(describing)
}

// recordTitle picks the cell or member that describes the finding, else the longest.
func (r *review) recordTitle(record int, m *mark) (text, id string) {
	best := len(describing) + 1
	for c := range r.children(record) {
		b := &r.blocks[c]
		words := b.Text
		if c == record+1 {
			_, id = numbering(words)
		}
		rank := describes(r.nodes[c].label)
		isID := b.Kind == sdk.Cell && c == record+1 && !strings.Contains(words, " ")
		if isID || c == m.Block && rank == len(describing) {
			rank = len(describing) + 1
		}
		isLonger := rank == best && rank >= len(describing) && len(words) > len(text)
		if words != "" && (rank < best || isLonger) {
			text, best = words, rank
		}
	}
	return text, id
}
