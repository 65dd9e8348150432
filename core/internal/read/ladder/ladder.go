// Package ladder screens, places and ranks confidences, decisions, stances and citations. It does no I/O.
//
// Its rules look at a match's own surroundings and never at which plugin made
// it, so every pattern gains from them. Each look is bounded or remembered, so
// time is linear in the report and its matches.
package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Read sets the reading's confidence, decision, objection, stance and citations from each
// pattern's matches, and appends to its warnings and candidates. The findings
// have been read already, and a later round's approval closes earlier ones.
func Read(reading *result.Reading, cfg *config.Config, report *sdk.Report, found map[sdk.Kind]map[string][]sdk.Match) {
	values := collect(report, sdk.Confidence, cfg.Confidence, found[sdk.Confidence])
	outcomes := collect(report, sdk.Decision, cfg.Decision, found[sdk.Decision])
	stances := collect(report, sdk.Stance, cfg.Stance, found[sdk.Stance])
	citations := collect(report, sdk.Citation, cfg.Citation, found[sdk.Citation])
	all := slices.Concat(values, outcomes, stances, citations)
	if len(all) == 0 {
		return
	}
	p := newPage(report, cfg.Cues)
	p.readConfidence(reading, values)
	p.readDecision(reading, outcomes)
	p.readStance(reading, stances, outcomes)
	readCitations(reading, citations)
	reading.Candidates = slices.Grow(reading.Candidates, len(all))
	for _, c := range all {
		reading.Candidates = append(reading.Candidates, result.Candidate{
			Kind: string(c.kind), Plugin: c.plugin, Line: c.line, Text: c.text(), Fate: c.fate, Detail: c.detail,
		})
	}
}

// candidate is a match on its way up the ladder.
type candidate struct {
	sdk.Match
	block  *sdk.Block
	kind   sdk.Kind
	plugin string
	rung   int // 0 is best
	weak   bool
	line   int
	order  int // among the candidates of its kind, in reading order

	label   words // Match.Label, or the key or column that stands for one
	overall bool  // said to be about the whole
	final   bool  // said to be the last word

	value     float64 // a confidence
	fault     string  // why the confidence has no value
	outcome   outcome // a decision
	condition string  // what made a PROCEED an ITERATE

	fate   result.Fate // empty while it is in the running
	detail string
}

func (c *candidate) text() string { return c.block.Text[c.Start:c.End] }

// isOnWhole reports whether the writer calls it overall or final.
func (c *candidate) isOnWhole() bool { return c.overall || c.final }

// drop takes a candidate out of the running, if there is a reason to.
func (c *candidate) drop(reason string) {
	if reason != "" && c.fate == "" {
		c.fate, c.detail = result.Dropped, reason
	}
}

func (c *candidate) lose(reason string) { c.fate, c.detail = result.Lost, reason }

// collect lists every pattern's matches in reading order, the best rung first
// where several start at one place.
func collect(report *sdk.Report, kind sdk.Kind, ladder config.Ladder, matches map[string][]sdk.Match) []*candidate {
	var all []*candidate
	for rung, name := range slices.Concat(ladder.Rungs, ladder.Weak) {
		for _, m := range matches[name] {
			all = append(all, &candidate{Match: m, block: &report.Blocks[m.Block], kind: kind, plugin: name, rung: rung, weak: rung >= len(ladder.Rungs)})
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Or(a.Block-b.Block, a.Start-b.Start) })
	for i, c := range all {
		from := 0
		c.order, c.line = i, c.block.Line
		if i > 0 && all[i-1].Block == c.Block {
			from, c.line = all[i-1].Start, all[i-1].line
		}
		if c.block.Kind == sdk.Code {
			c.line += strings.Count(c.block.Text[from:c.Start], "\n")
		}
	}
	return all
}

// maxWarnings keeps a report full of bad values from filling the result.
const maxWarnings = 5

// warn tells of the first few bad values of each kind.
func (p *page) warn(reading *result.Reading, c *candidate, format string, args ...any) {
	if p.warnings[c.kind]++; p.warnings[c.kind] <= maxWarnings {
		reading.Warnings = append(reading.Warnings, fmt.Sprintf("line %d: ", c.line)+fmt.Sprintf(format, args...))
	}
}

// running returns the candidates whose fate is open.
func running(all []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.fate != "" })
}

// shareFates gives a second match of the same words the fate of the first, so
// that a pattern which saw no label cannot bring back what was dropped for its label.
func shareFates(all []*candidate) {
	for i, c := range all {
		for _, other := range all[max(i-4, 0):min(i+4, len(all))] {
			isSame := other.Block == c.Block && other.Start == c.Start && other.End == c.End
			seesLess := other.rung < c.rung && (c.weak || c.label == "" && other.label != "")
			if isSame && seesLess && other.fate == result.Dropped {
				c.drop(other.detail)
			}
		}
	}
}

// prefer orders two candidates by a property: the one that has it comes first.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
