package report

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/core/result"
)

// told is how many items of each list a prompt gets.
const told = 10

// Insights writes an audit for the owner's prompt.
func Insights(a *result.Audit) string {
	var decisions, agents, concerns []string
	for _, d := range a.Decisions[max(len(a.Decisions)-told, 0):] {
		line := string(d.Decision)
		if d.Iteration != nil {
			line = fmt.Sprintf("round %d ended in %s", *d.Iteration, d.Decision)
		}
		if d.Reasoning != nil {
			line += ": " + *d.Reasoning
		}
		decisions = append(decisions, line)
	}
	for _, agent := range a.Agents {
		agents = append(agents, describe(agent))
	}
	for _, c := range a.Concerns {
		concerns = append(concerns, fmt.Sprintf("in %d rounds, the %s: %s", len(c.Iterations), c.Kind, c.Text))
	}
	return Overview(a) + titled("Earlier decisions", decisions) + titled("Each agent's record", agents) + titled("Repeating concerns", concerns)
}

// Overview counts what an audit holds, in a sentence.
func Overview(a *result.Audit) string {
	return fmt.Sprintf("Records: %d. Earlier decisions: %d. Repeating concerns: %d.", a.Records, len(a.Decisions), len(a.Concerns))
}

// Performance puts the agents' records on one line.
func Performance(a *result.Audit) string {
	if len(a.Agents) == 0 {
		return "No agent has a record yet."
	}
	var lines []string
	for _, agent := range a.Agents[:min(len(a.Agents), told)] {
		lines = append(lines, describe(agent))
	}
	return strings.Join(lines, "; ")
}

func describe(a result.AgentRecord) string {
	text := fmt.Sprintf("%s %s: answers %d", a.Role, a.Name, a.Answers)
	if a.Confidence != nil {
		text += fmt.Sprintf(", mean stated confidence %.2f", *a.Confidence)
	}
	if a.PassRate != nil {
		text += fmt.Sprintf(", mean pass rate %g", *a.PassRate)
	}
	if a.Judged > 0 {
		text += fmt.Sprintf(", rounds passed %d of %d", a.Passed, a.Judged)
	}
	for _, fault := range []struct {
		name  string
		count int
	}{{"failed rounds that it was sure of", a.Overconfident}, {"contradicted claims", a.ContradictedClaims}, {"calls that failed", a.Failures}} {
		if fault.count > 0 {
			text += fmt.Sprintf(", %s %d", fault.name, fault.count)
		}
	}
	return text
}

func titled(title string, items []string) (text string) {
	if len(items) > 0 {
		text = "\n\n" + title + ":"
	}
	for _, item := range items[:min(len(items), told)] {
		text += "\n- " + Clip(strings.Join(strings.Fields(item), " "), 400, 1)
	}
	if len(items) > told {
		text += fmt.Sprintf("\n- and %d more", len(items)-told)
	}
	return text
}
