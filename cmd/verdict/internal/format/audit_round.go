package format

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// roundDetails prints what the figures of each round leave out.
func roundDetails(out *screen.Screen, rounds []result.AuditRound) {
	for i, r := range rounds {
		number := i + 1
		if r.Iteration != nil {
			number = *r.Iteration
		}
		out.Printf("\n%s  %s  %s\n", screen.Bold.On(fmt.Sprint("Round ", number)), Decision(r.Decision), screen.Dim.On(when(r.Time)))
		if r.Task != nil {
			labelled(out, "task", *r.Task)
		}
		labelled(out, "changed", changedFiles(r.ChangedFiles))
		if r.Proof != nil {
			labelled(out, "proof", proofLine(r.Proof))
		}
		labelled(out, "reason", messages(r.Reasons)...)
		labelled(out, "warning", messages(r.Notable())...)
		var claims []string
		for _, c := range r.ContradictedClaims {
			claims = append(claims, contradiction(c))
		}
		labelled(out, "claim", claims...)
	}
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
