package findings

import (
	"slices"

	"github.com/verdict/verdict/core/result"
)

// choose returns the open findings, most severe first. Repeats are reworded and
// cannot be merged, so for each severity one listing counts: the fullest.
func (r *review) choose() []*finding {
	var chosen []*finding
	for _, severity := range severities {
		counts := r.listing(severity)
		for _, f := range r.findings {
			switch {
			case f.mark.severity != severity:
			case f.status == closed:
				f.mark.settle(result.Dropped, "closed")
			case f.repeat:
				f.mark.settle(result.Lost, "repeats another finding")
			case counts(f):
				f.mark.settle(result.Won, string(severity))
				chosen = append(chosen, f)
			default:
				f.mark.settle(result.Lost, "the review lists these findings elsewhere")
			}
		}
	}
	return chosen
}

// listing returns the test for the findings of one severity that count.
func (r *review) listing(severity result.Severity) func(*finding) bool {
	var size [tierHint + 1][styles]int
	listed := false // the review has a list, of any severity
	for _, f := range r.findings {
		listed = listed || f.tier < tierPlan
		if f.mark.severity != severity || f.past || f.mark.custom && f.tier == tierList {
			continue
		}
		size[f.tier][f.style]++
	}
	best, most := [2]int{-1, -1}, 0
	for t := tierList; t <= tierHint; t++ {
		if t >= tierPlan && (most > 0 || listed && (severity != result.Critical || t == tierHint || r.deniesCritical())) {
			break
		}
		for s, n := range size[t] {
			if n > most {
				best, most = [2]int{int(t), s}, n
			}
		}
	}
	if best[0] >= 0 { // what repeats the others is counted in the listing that wins
		for _, f := range r.findings {
			if f.mark.severity == severity && [2]int{int(f.tier), int(f.style)} == best && f.repeat && f.twin.mark.severity == severity &&
				f.twin.status != closed && (f.twin.tier != f.tier || f.twin.style != f.style) && !r.adds(f.twin, best) {
				f.repeat = false
			}
		}
	}
	// A closed listing says nothing about an open finding that is listed in another way.
	allClosed := best[0] >= 0 && !slices.ContainsFunc(r.findings, func(f *finding) bool {
		return f.mark.severity == severity && [2]int{int(f.tier), int(f.style)} == best && f.status != closed
	})
	return func(f *finding) bool {
		return [2]int{int(f.tier), int(f.style)} == best || r.adds(f, best) || allClosed && (f.tier == tierList && f.style != styleTable || f.status == open)
	}
}

// adds reports whether a finding counts beside the chosen listing. A short
// reply has no room to repeat itself, except as JSON.
func (r *review) adds(f *finding, best [2]int) bool {
	if f.tier != tierList {
		return false
	}
	return f.mark.custom || r.short && best[0] == int(tierList) && f.style != styleJSON && best[1] != int(styleJSON)
}
