package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// Judgement prints the decision, a line per check, the details, and what to do next.
func Judgement(out *screen.Screen, j *result.Judgement) {
	round := "no baseline"
	if j.Changes != nil {
		round += ", compared with " + j.Changes.Base
	}
	if j.Iteration != nil {
		round = fmt.Sprintf("round %d of %d", *j.Iteration, j.MaxIterations)
	}
	out.Printf("%s  %s\n\n", Decision(j.Decision), screen.Dim.On(round+", "+j.Mode+" mode"+kind(j.Kind)))
	var said []string
	for _, c := range j.Checks {
		if !isShown(c) {
			continue
		}
		const margin = 16
		lines := []string{fitWidth(ascii.OneLine(c.Detail), 300)}
		if out.Terminal() {
			lines = wrap(lines[0], out.Width()-margin)
		}
		out.Printf("  %s %-10s  %s\n", mark(c.Status), strings.ReplaceAll(c.Name, "_", " "), lines[0])
		for _, line := range lines[1:] {
			out.Printf("%s%s\n", strings.Repeat(" ", margin), line)
		}
		said = append(said, c.Detail)
	}
	isSaid := func(r result.Reason) bool {
		return isOfCriterion(r) || slices.ContainsFunc(said, func(line string) bool { return strings.Contains(line, r.Message) })
	}
	// A check's line has room for the first line of its first reason.
	var details, claims, findings, steps []string
	for _, r := range result.CondenseReasons(j.Reasons) {
		if strings.Contains(r.Message, "\n") || !isSaid(r) {
			details = append(details, r.Located())
		}
		if !slices.Contains(steps, r.Fix) {
			steps = append(steps, r.Fix)
		}
	}
	for _, c := range j.NotableClaims() {
		claims = append(claims, contradiction(c))
	}
	for _, f := range j.Feedback.Findings {
		if f.File != nil && strings.Contains(f.Text, *f.File) {
			f.File = nil
		}
		findings = append(findings, fmt.Sprintf("%s %s%s", f.Severity, f.Text, place(f.File, f.FileLine)))
	}
	criteria(out, j.Criteria)
	list(out, "Details", details)
	list(out, "Failing tests", failures(j.Feedback.FailingTests))
	list(out, "Claims that the evidence contradicts", claims)
	list(out, "Open findings", findings)
	// An unchecked check has its line above.
	list(out, "Warnings", messages(slices.DeleteFunc(j.Notable(), func(w result.Reason) bool { return w.Code == "unchecked" || isSaid(w) })))
	if j.Decision == result.Abort {
		steps = steps[max(len(steps)-1, 0):]
	}
	list(out, "Next", steps)
}

// isShown leaves out the checks that have nothing to say. The proof always has a line.
func isShown(c result.Check) bool {
	if c.Status == result.CheckPassed {
		return c.Name != "agents" && c.Detail != ""
	}
	return c.Status != result.CheckSkipped || c.Name == "proof"
}

func kind(k *result.TaskKind) string {
	switch {
	case k == nil:
		return ""
	case k.Assumed:
		return ", kind " + k.Value + " (assumed; --kind states it)"
	}
	return ", kind " + k.Value
}

// mark gives a status its sign.
func mark(status result.CheckStatus) screen.Styled {
	marks := map[result.CheckStatus]screen.Styled{result.CheckPassed: screen.Green.On("✓"), result.CheckFailed: screen.Red.On("✗"), result.CheckSkipped: screen.Dim.On("-")}
	return cmp.Or(marks[status], screen.Yellow.On("?"))
}
