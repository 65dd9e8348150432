package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// roundDetails prints what the figures of each round leave out.
func roundDetails(out *screen.Screen, rounds []result.AuditRound) {
	for i, r := range rounds {
		out.Printf("\n%s  %s  %s\n", screen.Bold.On(roundName(i, r)), Decision(r.Decision), screen.Dim.On(when(r.Time)))
		if r.Task != nil {
			labelled(out, "task", *r.Task)
		}
		labelled(out, "changed", changedFiles(r.ChangedFiles))
		isProof := func(reason result.Reason) bool { return reason.Message == r.Proof.Detail }
		if r.Proof != nil && !slices.ContainsFunc(slices.Concat(r.Reasons, r.Warnings), isProof) {
			labelled(out, "proof", proofLine(r.Proof))
		}
		for _, c := range r.Criteria {
			labelled(out, "asked", ascii.OneLine(c.Summary()))
		}
		labelled(out, "reason", messages(slices.DeleteFunc(result.CondenseReasons(r.Reasons), isOfCriterion))...)
		labelled(out, "warning", messages(slices.DeleteFunc(r.Notable(), isOfCriterion))...)
		var claims []string
		for _, c := range r.NotableClaims() {
			claims = append(claims, contradiction(c))
		}
		labelled(out, "claim", claims...)
	}
}

// roundName names the round at an index of an audit.
func roundName(index int, r result.AuditRound) string {
	number := index + 1
	if r.Iteration != nil {
		number = *r.Iteration
	}
	if r.Turn > 0 {
		return fmt.Sprintf("Turn %d, round %d", r.Turn, number)
	}
	return fmt.Sprint("Round ", number)
}

// labelled prints the first line of each item after a label.
func labelled(out *screen.Screen, label string, items ...string) {
	for _, item := range items[:min(len(items), shown)] {
		line, _, _ := strings.Cut(strings.TrimSpace(item), "\n")
		out.Printf("  %s  %s\n", screen.Dim.On(fmt.Sprintf("%-7s", label)), fitWidth(line, 400))
	}
	if len(items) > shown {
		out.Printf("  %-7s  and %d more\n", "", len(items)-shown)
	}
}

func changedFiles(changes []result.Change) string {
	if len(changes) == 0 {
		return "no file"
	}
	var names []string
	for _, c := range changes[:min(len(changes), shown)] {
		name := flat(c.Path)
		if c.Status != "modified" {
			name += " (" + c.Status + ")"
		}
		names = append(names, name)
	}
	if len(changes) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(names, ", ")
}
