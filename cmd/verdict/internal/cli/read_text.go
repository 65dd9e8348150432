package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

// readingRows prints a reading as names and values.
type readingRows struct{ out *screen.Screen }

func (r readingRows) row(name string, value screen.Styled, source string) {
	if value.Style == "" {
		r.out.Printf("%-13s%s", name, value.Text)
	} else {
		r.out.Printf("%-13s%s", name, value)
	}
	if source != "" {
		r.out.Printf("  %s", screen.Dim.On("("+source+")"))
	}
	r.out.Printf("\n")
}

func (r readingRows) text(name, value, source string) {
	r.row(name, screen.Styled{Text: strings.Join(strings.Fields(value), " ")}, source)
}

func (readingRows) source(plugin string, line int, weak bool) string {
	if weak {
		return fmt.Sprintf("%s, line %d; weak, so never enough for PROCEED", plugin, line)
	}
	return fmt.Sprintf("%s, line %d", plugin, line)
}

func printReading(out *screen.Screen, file string, reading *result.Reading, explain bool) {
	r := readingRows{out}
	if file != "" {
		out.Printf("%s\n", screen.Bold.On(file))
	}
	r.envelope(reading.Envelope)
	if e := reading.AgentError; e != nil {
		r.row("Agent error", screen.Red.On(e.Kind), "nothing was read")
		r.text("  message", e.Message, "")
		if e.ResetsAt != nil {
			r.text("  resets", e.ResetsAt.Format(time.RFC3339), "")
		}
		return
	}
	r.confidence(reading.Confidence)
	r.decision(reading.Decision, reading.Objection)
	r.stance(reading.Stance, reading.Decision)
	r.findings(reading)
	for _, c := range reading.Citations {
		r.text(fmt.Sprint("Criterion ", c.Criterion), c.Text, "")
	}
	for _, recommendation := range reading.Recommendations {
		r.text("Recommended", recommendation, "")
	}
	for _, warning := range reading.Warnings {
		r.row("Warning", screen.Yellow.On(warning), "")
	}
	if explain {
		printExplanation(out, reading)
	}
}

func (r readingRows) envelope(e *result.Envelope) {
	if e == nil {
		return
	}
	var usage []string
	if e.InputTokens != nil {
		usage = append(usage, fmt.Sprintf("%d tokens in", *e.InputTokens))
	}
	if e.OutputTokens != nil {
		usage = append(usage, fmt.Sprintf("%d out", *e.OutputTokens))
	}
	if e.Cost != nil {
		usage = append(usage, fmt.Sprintf("$%.4f", *e.Cost))
	}
	r.text("Envelope", e.Plugin, strings.Join(usage, ", "))
}

func (r readingRows) confidence(c *result.Confidence) {
	if c == nil {
		r.text("Confidence", "none", "")
		return
	}
	r.row("Confidence", screen.Bold.On(strconv.FormatFloat(c.Value, 'f', -1, 64)), r.source(c.Plugin, c.Line, c.Weak))
	if c.Lowest < c.Value {
		r.text("  lowest", strconv.FormatFloat(c.Lowest, 'f', -1, 64), "a rival value; a review counts for this")
	}
}

func (r readingRows) decision(d *result.Decision, objection *result.Objection) {
	if d == nil {
		r.text("Decision", "none", "")
	} else {
		style := map[result.Outcome]screen.Style{result.Proceed: screen.Green, result.Iterate: screen.Yellow, result.Abort: screen.Red}[d.Value]
		r.row("Decision", style.On(string(d.Value)), r.source(d.Plugin, d.Line, d.Weak))
		if d.Condition != nil {
			r.text("  condition", *d.Condition, "")
		}
		if d.Reasoning != nil {
			r.text("  reasoning", *d.Reasoning, "")
		}
		if len(d.Deliverables) > 0 {
			r.text("  delivers", strings.Join(d.Deliverables, ", "), "")
		}
	}
	if objection != nil {
		r.row("Objection", screen.Red.On(strings.Join(strings.Fields(objection.Text), " ")), r.source(objection.Plugin, objection.Line, false))
	}
}

// stance prints nothing if there is none, or if it only repeats the decision.
func (r readingRows) stance(s *result.Stance, d *result.Decision) {
	if s == nil || d != nil && d.Text == s.Text {
		return
	}
	style := screen.Yellow
	if s.Value == result.Approve {
		style = screen.Green
	}
	r.row("Stance", style.On(string(s.Value)), r.source(s.Plugin, s.Line, false))
}

func (r readingRows) findings(reading *result.Reading) {
	if len(reading.Findings) == 0 {
		r.text("Findings", "none", "")
		return
	}
	r.text("Findings", fmt.Sprintf("%d critical, %d warning, %d suggestion",
		reading.Count(result.Critical), reading.Count(result.Warning), reading.Count(result.Suggestion)), "")
	styles := map[result.Severity]screen.Style{result.Critical: screen.Red, result.Warning: screen.Yellow, result.Suggestion: screen.Dim}
	for _, f := range reading.Findings {
		text, source := strings.Join(strings.Fields(f.Text), " "), r.source(f.Plugin, f.Line, false)
		if f.File != nil && !strings.Contains(text, *f.File) {
			place := *f.File
			if f.FileLine != nil {
				place += ":" + strconv.Itoa(*f.FileLine)
			}
			text = place + ": " + text
		}
		if f.Unlisted {
			source += "; stands for findings that could not be listed"
		}
		r.out.Printf("  %-11s%s  %s\n", styles[f.Severity].On(string(f.Severity)), text, screen.Dim.On("("+source+")"))
	}
}
