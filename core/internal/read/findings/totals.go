package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// total is a number of findings that the review declares.
type total struct {
	mark  *mark
	count int
	exact bool // else at least count
	vague bool // running text that gives no number
}

// parseTotal reads the Text of a section's mark: "2", "2+" for at least two, or "+" for some.
func parseTotal(m *mark) (total, bool) {
	if m.Scope != sdk.ScopeSection || m.severity == recommendation || m.Text == "" {
		return total{}, false
	}
	if m.Text == "+" {
		return total{mark: m, count: 1, vague: true}, true
	}
	digits, atLeast := strings.CutSuffix(m.Text, "+")
	count, err := strconv.Atoi(digits)
	return total{mark: m, count: count, exact: !atLeast}, err == nil && count >= 0
}

// deniesCritical reports whether the review says that it has no critical finding.
func (r *review) deniesCritical() bool {
	return slices.ContainsFunc(r.totals, func(t total) bool { return t.mark.severity == result.Critical && t.count == 0 })
}

// checkTotals warns where the review declares more findings than could be
// listed. If those are critical and none is listed, it returns their stand-in.
func (r *review) checkTotals(reading *result.Reading, chosen []*finding) *result.Finding {
	listed, shut := map[result.Severity]int{}, map[result.Severity]int{}
	for _, f := range chosen {
		listed[f.mark.severity]++
	}
	for _, f := range r.findings {
		if f.status == closed {
			shut[f.mark.severity]++
		}
	}
	// In a long review that ranks its findings, running text does not overrule the ranks.
	denied := !r.short && r.deniesCritical()
	ranked := !r.short && slices.ContainsFunc(r.findings, func(f *finding) bool { return f.tier < tierPlan && f.mark.severity != result.Suggestion })
	var standIn *result.Finding
	warned := map[result.Severity]bool{}
	slices.SortStableFunc(r.totals, func(a, b total) int { return a.mark.Block - b.mark.Block })
	for _, t := range r.totals {
		m, b := t.mark, &r.blocks[t.mark.Block]
		have := listed[m.severity]
		switch {
		case t.count == 0:
			m.settle(result.Dropped, "says that there are none")
		case t.count <= have:
			m.settle(result.Lost, "a total; the listed findings count")
		case r.isClosedTotal(t, have+shut[m.severity]):
			m.settle(result.Dropped, "a total of closed findings")
		case t.isOverruled(b, ranked, denied):
			m.settle(result.Dropped, "running text, in a review that ranks its findings")
		case m.severity == result.Critical && have == 0 && standIn == nil:
			text, line := r.declaringLine(m)
			standIn = &result.Finding{Severity: result.Critical, Text: text, Plugin: m.plugin, Line: line, Unlisted: true}
			m.settle(result.Won, "CRITICAL, unlisted")
			warned[m.severity] = true
			reading.Warnings = append(reading.Warnings, fmt.Sprintf("line %d: the review declares critical findings that could not be listed: read it", line))
		default:
			m.settle(result.Lost, fmt.Sprintf("a total of %d, but %d could be listed", t.count, have))
			if !warned[m.severity] && (t.exact || t.count > 1) {
				warned[m.severity] = true
				reading.Warnings = append(reading.Warnings,
					fmt.Sprintf("line %d: the review declares %d findings of severity %s, but %d could be listed", b.Line, t.count, m.severity, have))
			}
		}
	}
	return standIn
}

// isClosedTotal reports whether a total adds no open finding to those that are known, open or closed.
func (r *review) isClosedTotal(t total, known int) bool {
	return t.count <= known && !r.saysOpen(t.mark) || r.countsClosed(t) || r.isPast(t.mark)
}

// isOverruled reports whether a total is running text that the review's ranks, or its denial of critical findings, outweigh.
func (t total) isOverruled(b *sdk.Block, ranked, denied bool) bool {
	if b.Kind == sdk.Code || b.Kind == sdk.Value {
		return false
	}
	return t.vague && ranked || !t.exact && denied
}

// clause returns the sentence or row that a mark is in.
func (r *review) clause(m *mark) string {
	switch b := &r.blocks[m.Block]; b.Kind {
	case sdk.Code:
		return ""
	case sdk.Cell:
		return r.rowText(b.Parent)
	default:
		before := b.Text[max(m.Start-120, 0):m.Start]
		return before[strings.LastIndex(before, ". ")+1:] + r.restOfSentence(m)
	}
}

// restOfSentence returns a mark's sentence from the mark on, with the line that it was wrapped onto.
func (r *review) restOfSentence(m *mark) string {
	return sentence(r.unwrapped(r.blocks[m.Block].Text[m.Start:], m.Block))
}

// rowText returns the start of a row.
func (r *review) rowText(row int) string {
	var cells []string
	for c := row + 1; c < min(r.nodes[row].end, row+9); c++ {
		cells = append(cells, clip(r.blocks[c].Text, 80))
	}
	return strings.Join(cells, " | ")
}

func (r *review) saysOpen(m *mark) bool {
	return anyOf(r.withoutFormerState(plain(r.clause(m))), openWords)
}

// isPast reports whether a total is of findings that are closed, or is in a section that has none.
func (r *review) isPast(m *mark) bool {
	if r.recalls(m.Block) || isPassedCheck(&r.blocks[m.Block]) {
		return true
	}
	if r.saysOpen(m) {
		return false
	}
	var in setting
	for i, depth := r.nodes[m.Block].parent, 0; i >= 0 && depth < 8 && !in.closed && !in.legend; i, depth = r.nodes[i].parent, depth+1 {
		in = r.enter(i, in)
	}
	isOutOfPlace := in.legend || in.other && !r.short
	return in.closed || isOutOfPlace || r.isSaidClosed(m)
}

// declaringLine quotes the line that a mark is on.
func (r *review) declaringLine(m *mark) (string, int) {
	b := &r.blocks[m.Block]
	switch b.Kind {
	case sdk.Code:
		start := strings.LastIndexByte(b.Text[:m.Start], '\n') + 1
		text, _, _ := strings.Cut(b.Text[max(start, m.Start-80):], "\n")
		return strings.ToValidUTF8(clip(strings.TrimSpace(text), 300), ""), b.Line + strings.Count(b.Text[:start], "\n")
	case sdk.Cell:
		return r.rowText(b.Parent), b.Line
	case sdk.Value:
		return b.Label + ": " + b.Text, b.Line
	}
	return r.unwrapped(strings.TrimSpace(b.Text), m.Block), b.Line
}

// namesList reports whether a block is a title such as "Issues found".
func namesList(b sdk.Block) bool {
	titled := b.Kind == sdk.Heading || b.Kind == sdk.Title || b.Kind == sdk.Line && strings.HasSuffix(b.Text, ":")
	isOwn := !b.Aside && !b.Quoted
	return titled && isOwn && len(b.Text) <= 32 && anyOf(plain(b.Text), listNouns)
}

// unranked warns of a list of findings that have no severity, which would
// otherwise read as a clean review.
func (r *review) unranked() []string {
	marked := map[int]bool{}
	for i := range r.marks {
		marked[r.marks[i].Block] = true
	}
	for i := range r.blocks {
		if marked[i] || !namesList(r.blocks[i]) || r.enter(i, setting{}).closed || r.isReportTitle(i) {
			continue
		}
		if _, units := r.units(i); len(units) > 0 && r.nodes[units[0]].group == nil && !r.saysNone(r.firstChild(i)) && !r.isNone(r.blocks[units[0]].Text) {
			return []string{fmt.Sprintf("line %d: the review lists findings with no severity, which are not counted: ask for one on each", r.blocks[i].Line)}
		}
	}
	return nil
}
