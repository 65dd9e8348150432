package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/codes"
)

// Criterion is one thing that the task asks for, with what the agent cites for it.
type Criterion struct {
	record.Criterion
	Words string // the citation; "" if there is none
	Cited
	Unlisted []string // cited tests that are in the source, where no run says what became of them
}

// Witnesses is what running the cited tests without the change has shown.
type Witnesses struct {
	Tests   []result.Test         // they fail without it
	Doubts  map[compare.ID]string // why that is not known of a test
	Untried string                // why it is not known of any
}

func criteria(e *Evidence) (o Outcome) {
	all := slices.DeleteFunc(e.criteriaResult(), func(c result.Criterion) bool { return c.Optional })
	if len(all) == 0 {
		return o.skipped("the task's lists are only reported")
	}
	met, proven := 0, 0
	for _, c := range all {
		if c.Status == result.CriterionProven {
			proven++
		}
		if c.IsMet() {
			met++
		} else {
			o.addUnmet(e, c)
		}
	}
	o.warnOfSharedTests(all)
	o.Summary = fmt.Sprintf("%d of %d done, %d proven", met, len(all), proven)
	if met < len(all) {
		return o.unknown(o.Summary)
	}
	return o.holds(o.Summary)
}

// warnOfSharedTests finds criteria with the very same tests, since the test of one can stand in for another that was not done.
func (o *Outcome) warnOfSharedTests(all []result.Criterion) {
	var order []string
	ids := map[string][]string{}
	for _, c := range all {
		if c.IsMet() && len(c.Tests) > 0 {
			cited := text.Subject(c.Tests, "is", "are")
			if ids[cited] = append(ids[cited], fmt.Sprint(c.ID)); len(ids[cited]) == 2 {
				order = append(order, cited)
			}
		}
	}
	for _, cited := range order {
		o.warn(codes.SameTestCited, "check that this covers each of them, or give each a test of its own", "%s all that is cited for the criteria %s", cited, text.List(ids[cited]))
	}
}

func (o *Outcome) addUnmet(e *Evidence, c result.Criterion) {
	const fix = `do each one, and cite it in your report as "Criterion N: TEST", with the name of a test that fails without your change; ` +
		`or cite a changed file where no test can see the work; or write "Criterion N: not done" and why`
	reason := Reason(codes.CriterionUnmet, fix, "%s", c.Summary())
	if c.Status == result.CriterionDeclined {
		reason.Fix = "do it, or have it taken out of the task"
	}
	if isBinding := e.Terms.Binding || e.Gate.Criteria == ProofRequired; isBinding {
		o.askIf(c.Status == result.CriterionDeclined, e, reason)
	} else {
		o.addWarning(reason)
	}
}

func (e *Evidence) criteriaResult() (all []result.Criterion) {
	for i, c := range e.Criteria {
		out := result.Criterion{ID: i + 1, Text: c.Text, Optional: c.Optional, Tests: []string{}, Files: append([]string{}, c.Files...)}
		out.Status, out.Detail = e.weigh(c)
		if !c.Declined {
			out.Tests = append(out.Tests, list.Unique(slices.Concat(compare.Names(c.Tests), c.Unlisted, c.Unknown))...)
		}
		all = append(all, out)
	}
	return all
}

// weigh says what a citation shows. One that is partly false is false.
func (e *Evidence) weigh(c Criterion) (status result.CriterionStatus, detail string) {
	passing, witnesses := list.Where(c.Tests, hasPassed), list.Where(c.Tests, func(t result.Test) bool { return compare.Has(e.Witnesses.Tests, t) })
	doubt := cmp.Or(list.Map(c.Tests, func(t result.Test) string { return cmp.Or(e.Witnesses.Untried, e.Witnesses.Doubts[compare.IDOf(t)]) })...)
	switch falsehood := e.falsehoodIn(c); {
	case c.Declined:
		return result.CriterionDeclined, fmt.Sprintf("the agent says %q", text.Clip(ascii.OneLine(c.Words), 300))
	case falsehood != "":
		return result.CriterionFalse, falsehood
	case len(witnesses) > 0:
		return result.CriterionProven, subject(witnesses, "fails", "fail") + " without the change"
	case doubt != "":
		return result.CriterionUnproven, subject(passing, "passes", "pass") + ", but " + doubt
	case len(passing) > 0:
		return result.CriterionUnproven, subject(passing, "passes", "pass") + " with or without the change"
	case len(c.Unlisted) > 0:
		return result.CriterionUnproven, text.Subject(c.Unlisted, "exists", "exist") + ", but the run does not name its tests"
	case len(c.Files) > 0:
		return result.CriterionUnproven, text.List(c.Files) + " changed, and no test is cited"
	case c.Checks:
		return result.CriterionUnproven, "it asks only that checks pass, and verdict runs the tests and the config's lint blocks"
	}
	return result.CriterionUncited, "no test or file is cited"
}

// falsehoodIn says what the round contradicts of a citation, or is "".
func (e *Evidence) falsehoodIn(c Criterion) string {
	// A test may skip some of its cases.
	passed := list.Map(list.Where(c.Tests, hasPassed), parentOf)
	skipped := list.Where(c.Tests, func(t result.Test) bool { return !slices.Contains(passed, parentOf(t)) })
	unknown := text.List(list.Map(c.Unknown, func(name string) string { return `"` + text.Clip(name, 100) + `"` }))
	switch failing := list.Where(c.Tests, hasFailed); {
	case len(failing) > 0:
		return subject(failing, "fails", "fail")
	case len(skipped) > 0:
		return subject(skipped, "is", "are") + " skipped"
	case len(c.Unknown) > 0 && !list.All(e.Suites, func(s Suite) bool { return compare.Index(&s.Now).Whole }):
		return "the run is broken, and " + unknown + " did not run"
	case len(c.Unknown) > 0:
		return "no test that ran is called " + unknown
	case len(c.Unchanged) > 0:
		return text.List(c.Unchanged) + " did not change"
	case c.Checks && strings.Contains(strings.ToLower(c.Text), "test") && !e.totalRun().Green:
		return "the tests do not pass"
	}
	return c.Misplaced
}
