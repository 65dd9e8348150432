package ladder

import (
	"math"

	"github.com/verdict/verdict/sdk"
)

// isProspect reports whether a value's label, column or heading ties it to fixes.
func (p *page) isProspect(c *candidate) bool {
	names := c.label + " " + wordsOf(c.block.Label)
	if above := c.block.Parent; above >= 0 && above != p.title && isSection(&p.blocks[above]) && !p.standsFree(c, above) {
		names += " " + wordsOf(p.blocks[above].Text)
	}
	for ; names != ""; names = names.rest() {
		if names.starts("after", "post", "with", "once") && names.rest().has("fix", "fixes", "fixed", "fixing", "remediation", "mitigation", "mitigations", "improvements") {
			return true
		}
	}
	return false
}

// dropProspects drops a value "after fixes" that is above one given for the work
// as it is. On its own it stays, since the fixes may have been made.
func dropProspects(open []*candidate, isProspect func(*candidate) bool) {
	var prospects []*candidate
	present := math.Inf(1)
	for _, c := range open {
		switch {
		case isProspect(c):
			prospects = append(prospects, c)
		case !c.weak && c.fault == "":
			present = min(present, c.value)
		}
	}
	for _, c := range prospects {
		if c.value > present && !c.final {
			c.drop("hypothetical")
		}
	}
}

// isCriterion knows a bare value that a "Success criteria" section asks for.
// With a tick or a remark it is a result.
func (p *page) isCriterion(c *candidate, after string) bool {
	above := c.block.Parent
	if above < 0 || above == p.title || after != "" || c.overall || c.final || c.block.Emoji != "" || c.block.Checked || c.block.Kind != sdk.Line && c.block.Kind != sdk.Title {
		return false
	}
	name, _ := nameOf(p.blocks[above].Text)
	return name.last().is("criteria", "targets", "goals", "thresholds") && !p.standsFree(c, above)
}
