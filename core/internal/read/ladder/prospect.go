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
func (p *page) dropProspects(open []*candidate) {
	var prospects []*candidate
	present := math.Inf(1)
	for _, c := range open {
		switch {
		case p.isProspect(c):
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

// isCriterion takes a value with nothing after it, and reports whether a section such as
// "Success criteria" asks for it. With a tick it is a result.
func (p *page) isCriterion(c *candidate) bool {
	b := c.block
	isPlainLine := (b.Kind == sdk.Line || b.Kind == sdk.Title) && b.Emoji == ""
	if !isPlainLine || b.Parent < 0 || b.Parent == p.title || c.isOnWhole() {
		return false
	}
	name, _ := nameOf(p.blocks[b.Parent].Text)
	return name.last().is("criteria", "targets", "goals", "thresholds") && !p.standsFree(c, b.Parent)
}
