package format

import (
	"fmt"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
	"github.com/verdict/verdict/internal/codes"
)

const criteriaCaveat = "verdict checks the evidence, not whether a test fits its sentence"

// criteria prints a line for each criterion, however many there are.
func criteria(out *screen.Screen, all []result.Criterion) {
	if len(all) == 0 {
		return
	}
	width := 0
	for _, c := range all {
		width = max(width, len([]rune(criterionText(c))))
	}
	out.Printf("\n%s %s\n", screen.Bold.On("Criteria"), screen.Dim.On("("+criteriaCaveat+")"))
	for _, c := range all {
		label := fmt.Sprintf("%*d. %-*s", len(fmt.Sprint(len(all))), c.ID, width, criterionText(c))
		out.Printf("  %s %s  %s: %s\n", mark(statusOf(c)), label, string(c.Status), fitWidth(ascii.OneLine(c.Detail), 200))
	}
}

func criterionText(c result.Criterion) string {
	if c.Optional {
		return fitWidth(ascii.OneLine(c.Text), 49) + " (optional)"
	}
	return fitWidth(ascii.OneLine(c.Text), 60)
}

// statusOf gives the status of a check that has the same mark.
func statusOf(c result.Criterion) result.CheckStatus {
	switch {
	case c.Status == result.CriterionProven:
		return result.CheckPassed
	case c.IsMet():
		return result.CheckUnchecked
	case c.Optional:
		return result.CheckSkipped
	}
	return result.CheckFailed
}

// isOfCriterion reports whether a reason or a warning says no more than a criterion's own line.
func isOfCriterion(r result.Reason) bool {
	return r.Code == codes.CriterionUnmet.String() || r.Code == codes.Criterion.String()
}

func markdownCriteria(out *screen.Screen, all []result.Criterion) {
	var rows []string
	for _, c := range all {
		status := string(c.Status)
		if c.Optional {
			status += " (optional)"
		}
		rows = append(rows, fmt.Sprintf("| %d | %s | %s | %s |", c.ID, markdownText(c.Text), status, markdownText(c.Detail)))
	}
	markdownSection(out, "### Criteria\n\n"+criteriaCaveat+".\n\n| | Criterion | Status | Evidence |\n|---|---|---|---|", rows)
}
