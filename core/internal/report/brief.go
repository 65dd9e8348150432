package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// BriefLimit is the size in bytes that Brief stays under. Claude Code cuts a hook's
// output at 10,000 characters.
const BriefLimit = 9800

// section is a list of which as much is shown as fits.
type section struct {
	title string
	share int // the most that it may take while later sections have items
	items []string
}

// Brief says what went wrong and what to do, the most useful first.
func Brief(j *result.Judgement) string { return render(j, BriefLimit) }

func render(j *result.Judgement, limit int) string {
	var out strings.Builder
	out.WriteString(headline(j) + "\n")
	sections := []section{
		{"What must change", 3500, reasons(result.CondenseReasons(j.Reasons), forAgent)},
		{"Failing tests", 3200, failures(result.CondenseFailures(j.Feedback.FailingTests))},
		{"Open review findings", 2200, findings(j.Feedback.Findings)},
		{"Why changes were asked for, in the reviewers' words", 2000, quotedReasons(j.Agents)},
		{"Claims that the evidence contradicts", 400, contradicted(j.NotableClaims())},
		{"Reviewers' recommendations", 0, recommendations(j.Agents)},
		{"Warnings", 0, reasons(j.Notable(), forAgent)},
		{"Also in the way, but not yours to mend", 0, reasons(j.Reasons, forOperator)},
	}
	const more = 30 // room for the line that counts what was left out
	for i, s := range sections {
		room := limit - out.Len() - more
		for _, later := range sections[i+1:] {
			room -= min(later.share*limit/BriefLimit, len(strings.Join(later.items, "\n- "))+len(later.title)+more) * min(len(later.items), 1)
		}
		text := "\n" + s.title + ":\n"
		shown := 0
		for _, item := range s.items {
			item = "- " + strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n    ") + "\n"
			if len(text)+len(item) > room {
				break
			}
			text += item
			shown++
		}
		if shown < len(s.items) {
			text += fmt.Sprintf("- and %d more\n", len(s.items)-shown)
		}
		if shown > 0 {
			out.WriteString(text)
		}
	}
	return out.String()
}

func headline(j *result.Judgement) string {
	round := "the last round"
	if j.Iteration != nil {
		round = fmt.Sprintf("round %d of %d", *j.Iteration, j.MaxIterations)
	}
	line := fmt.Sprintf("verdict judged %s: %s.", round, j.Decision)
	if j.Decision == result.Iterate {
		line += " The work is not done yet."
	}
	return line
}

// Clip shortens a message to about size bytes and the given number of lines.
func Clip(message string, size, lines int) string {
	all := strings.SplitN(strings.TrimSpace(message), "\n", lines+1)
	clipped := strings.Join(all[:min(len(all), lines)], "\n")
	if len(clipped) <= size && len(all) <= lines {
		return clipped
	}
	return text.Clip(clipped, size) + " ..."
}

// audience is who can act on a reason.
type audience int

const (
	forAgent audience = iota
	forOperator
)

func audienceOf(r result.Reason) audience {
	switch r.Code {
	case "reviewer_failed", "review_unscored", "review_unclear", "default_score", "no_quorum", "owner_failed", "owner_unclear", "implementer_failed",
		"head_moved", "project_unrunnable", "base_unused", "submodule_unread", "unchecked":
		return forOperator
	}
	return forAgent
}

// reasons lists one audience's reasons. Advice to the operator is left out,
// since an agent would try to follow it. So is advice that was just given.
func reasons(all []result.Reason, to audience) (items []string) {
	advice := ""
	for _, r := range all {
		if audienceOf(r) != to {
			continue
		}
		item := Clip(r.Located(), 1200, 20)
		if to == forAgent && r.Fix != advice {
			advice = r.Fix
			item += "\nTo do: " + Clip(r.Fix, 300, 1)
		}
		items = append(items, item)
	}
	return items
}

// quotedReasons quotes each reviewer and owner that asks for changes. They share the room.
func quotedReasons(agents []result.Agent) (items []string) {
	asking := slices.DeleteFunc(slices.Clone(agents), func(a result.Agent) bool {
		return a.Role == "implementer" || a.Reading == nil || a.Reading.Stance == nil || len(a.Reading.Stance.Reasons) == 0
	})
	for _, a := range asking {
		size := max(1500/len(asking), 300)
		words := Clip(strings.Join(a.Reading.Stance.Reasons, "\n"), size, size/50)
		items = append(items, fmt.Sprintf("%s %s:\n> %s", a.Role, Clip(a.Name, 100, 1), strings.ReplaceAll(words, "\n", "\n> ")))
	}
	return items
}

// Place writes " (file:line)", or as much of it as is known.
func Place(file *string, line *int) string {
	if file == nil {
		return ""
	}
	return " (" + text.Place(Clip(ascii.OneLine(*file), 200, 1), line) + ")"
}

func failures(tests []result.Test) (items []string) {
	size := max(2400/max(len(tests), 1), 160)
	for _, t := range tests {
		item := Clip(ascii.OneLine(t.Name), 200, 1) + Place(t.File, t.Line)
		if t.Message != nil {
			item += "\n" + Clip(*t.Message, min(size, 900), 12)
		}
		items = append(items, item)
	}
	return items
}

func findings(all []result.Finding) (items []string) {
	for _, f := range all {
		item := fmt.Sprintf("%s: %s", f.Severity, Clip(f.Text, 500, 4))
		if f.File != nil && !strings.Contains(item, *f.File) {
			item += Place(f.File, f.FileLine)
		}
		items = append(items, item)
	}
	return items
}

func contradicted(claims []result.Claim) (items []string) {
	for _, c := range claims {
		items = append(items, fmt.Sprintf("%q: %s", Clip(c.Text, 150, 1), ascii.OneLine(c.Evidence)))
	}
	return items
}

func recommendations(agents []result.Agent) (items []string) {
	for _, a := range agents {
		if a.Role == "reviewer" && a.Reading != nil {
			for _, text := range a.Reading.Recommendations {
				items = append(items, Clip(text, 300, 2))
			}
		}
	}
	return items
}
