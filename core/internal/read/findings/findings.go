// Package findings turns the blocks that feedback formats marked into a
// review's open findings. It does no I/O, and its time is linear in the report.
//
// A review lists its findings once and often repeats them, in a summary or a
// plan, in other words. So reading has four steps: put the blocks in the
// outline that a reader sees; walk it to tell groups, findings and details
// apart; choose for each severity the one listing to count; and check that
// against the totals that the review declares.
package findings

import (
	"slices"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const recommendation result.Severity = "RECOMMENDATION"

// severities is in the order that findings are reported.
var severities = [...]result.Severity{result.Critical, result.Warning, result.Suggestion}

// shortReply is the most blocks that a reply has which repeats nothing.
const shortReply = 24

// review is the state of one reading.
type review struct {
	blocks []sdk.Block
	nodes  []node // by block
	cues   *cues
	short  bool

	approves bool // so what it recalls of earlier rounds is closed

	firstHeading int
	grouped      bool // some critical findings or warnings are in groups

	marks    []mark
	totals   []total
	findings []*finding
}

// Read appends to the reading's findings, recommendations, warnings and
// candidates, from each format's matches.
func Read(reading *result.Reading, cfg *config.Config, report *sdk.Report, matches map[string][]sdk.Match) {
	r := &review{blocks: report.Blocks, marks: collect(cfg, matches)}
	r.read(reading, cfg)
}

// ReadApproval is [Read] for a review that is known to approve.
func ReadApproval(reading *result.Reading, cfg *config.Config, report *sdk.Report, matches map[string][]sdk.Match) {
	r := &review{blocks: report.Blocks, marks: collect(cfg, matches), approves: true}
	r.read(reading, cfg)
}

func (r *review) read(reading *result.Reading, cfg *config.Config) {
	if len(r.marks) == 0 && !slices.ContainsFunc(r.blocks, namesList) {
		return
	}
	r.cues = cuesOf(cfg.Cues)
	r.buildOutline()
	r.attachMarks()
	r.walk()
	open := r.choose()
	if standIn := r.checkTotals(reading, open); standIn != nil {
		reading.Findings = append(reading.Findings, *standIn)
	}
	for _, f := range open {
		file, line := r.place(f)
		reading.Findings = append(reading.Findings, result.Finding{
			Severity: f.mark.severity, Text: f.text, File: file, FileLine: line, Plugin: f.mark.plugin, Line: r.blocks[f.block].Line,
		})
	}
	reading.Recommendations = append(reading.Recommendations, r.recommendations()...)
	if len(r.findings) == 0 && len(reading.Findings) == 0 {
		reading.Warnings = append(reading.Warnings, r.unranked()...)
	}
	reading.Candidates = slices.Grow(reading.Candidates, len(r.marks))
	for i := range r.marks {
		reading.Candidates = append(reading.Candidates, r.candidate(&r.marks[i]))
	}
}
