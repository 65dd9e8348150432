package findings

import (
	"cmp"
	"slices"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Closed is the detail of a candidate whose findings are all closed.
const Closed = "closed"

// listing is one pass that a review makes over its findings: all that it lists
// in one tier and one style. Listings are ordered best first.
type listing uint8

const (
	listings  = listing(tierHint+1) * listing(styles)
	noListing = listings
)

func (f *finding) listing() listing { return listing(f.tier)*listing(styles) + listing(f.style) }

// isWrittenOut reports whether a finding is in the list proper, not in a summary, a plan or a table.
func (f *finding) isWrittenOut() bool { return f.tier == tierList && f.style != styleTable }

func (l listing) tier() tier   { return tier(l / listing(styles)) }
func (l listing) style() style { return style(l % listing(styles)) }

// choose returns the open findings, most severe first. Repeats are reworded and
// cannot be merged, so one listing counts: the fullest. Another is used only
// for a severity that this one lacks.
func (r *review) choose() []*finding {
	main := r.fullest(tierList, tierSummary, func(f *finding) bool { return !f.past })
	r.closeCited(main)
	adds := r.additions(main)
	var chosen []*finding
	for _, severity := range severities {
		best := r.listingOf(severity, main)
		for _, f := range r.findings {
			switch {
			case f.mark.severity != severity:
			case f.status == closed:
				f.mark.settle(result.Dropped, Closed)
			case f.listing() == best || adds(f):
				f.mark.settle(result.Won, string(severity))
				chosen = append(chosen, f)
			default:
				f.mark.settle(result.Lost, "the review lists its findings elsewhere")
			}
		}
	}
	return chosen
}

// fullest returns the listing in a range of tiers with the most findings that pass a test.
func (r *review) fullest(from, to tier, counts func(*finding) bool) listing {
	var size [listings + 1]int
	for _, f := range r.findings {
		if f.tier >= from && f.tier <= to && counts(f) {
			size[f.listing()]++
		}
	}
	best := noListing
	for l := range listings {
		if size[l] > size[best] {
			best = l
		}
	}
	return best
}

// listingOf returns the listing that counts for one severity.
func (r *review) listingOf(severity result.Severity, main listing) listing {
	isOpen := func(f *finding) bool { return f.mark.severity == severity && f.status != closed }
	if slices.ContainsFunc(r.findings, func(f *finding) bool { return f.listing() == main && isOpen(f) }) {
		return main
	}
	// What the list closes, a summary or a plan does not reopen without saying so.
	listCloses := slices.ContainsFunc(r.findings, func(f *finding) bool {
		return f.mark.severity == severity && f.status == closed && !f.past && f.isWrittenOut()
	})
	stands := func(f *finding) bool {
		reopens := f.status == open || f.reply || f.isWrittenOut()
		return isOpen(f) && (!listCloses || reopens)
	}
	best := r.fullest(tierList, tierList, stands)
	if best == noListing {
		best = r.fullest(tierSummary, tierSummary, stands)
	}
	// A plan or a hint counts where there is no list, or where a critical finding would be lost.
	needed := main == noListing || (severity == result.Critical && !r.deniesCritical())
	for t := tierPlan; t <= tierHint && best == noListing && needed; t++ {
		best = r.fullest(t, t, stands)
	}
	return best
}

// additions returns the test for findings that count beside the main listing.
// A repeat keeps to the review's words, so a tag in another word is a new finding.
func (r *review) additions(main listing) func(*finding) bool {
	words := map[string]bool{}
	for _, f := range r.findings {
		if f.listing() == main {
			words[r.word(f.mark)] = true
		}
	}
	return func(f *finding) bool {
		if f.tier != tierList || main.tier() != tierList || f.style == styleJSON {
			return false
		}
		mayBeRecap := f.mark.Scope == sdk.ScopeSection && main.style() != styleInline
		isNew := !mayBeRecap && !f.mark.implied() && !words[r.word(f.mark)]
		return isNew || r.short && main.style() != styleJSON // a short reply has no room to repeat itself
	}
}

// word returns the start of the word that a mark states its severity in, since ids shorten it.
func (r *review) word(m *mark) string {
	return clip(plain(clip(r.blocks[m.Block].Text[m.Start:m.End], 24)), 3)
}

// bySeverity orders severities, the worst first.
func bySeverity(a, b result.Severity) int {
	return cmp.Compare(slices.Index(severities[:], a), slices.Index(severities[:], b))
}
