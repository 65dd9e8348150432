package plugintest

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// answerText gives the input to the reader's plugins, and writes the outcome as a
// fixture's "want" has it.
func answerText(ctx context.Context, r *read.Reader, infos []sdk.Info, input []byte) (string, error) {
	var out strings.Builder
	if len(r.Config.Envelopes) > 0 {
		text, err := text.Decode(input)
		if err != nil {
			return "", err
		}
		message, _, err := r.Host.Unwrap(ctx, text)
		if err != nil {
			return "", err
		}
		writeMessage(&out, message)
	}
	if patterns := namesOf(infos, sdk.Confidence, sdk.Decision, sdk.Feedback, sdk.Stance, sdk.Citation); len(patterns) > 0 {
		reading, err := r.Read(ctx, input, read.Options{Explain: true})
		if err != nil {
			return "", err
		}
		writeReading(&out, reading, len(patterns) > 1)
	}
	if len(r.Config.Adapters) > 0 {
		run, err := r.Tests(ctx, input, "")
		if err != nil {
			return "", err
		}
		for i := range run.Errors {
			for _, name := range r.Config.Adapters {
				run.Errors[i].Message = strings.ReplaceAll(run.Errors[i].Message, name, shortName(name))
			}
		}
		writeRun(&out, run)
	}
	for _, format := range namesOf(infos, sdk.LintKind) {
		if err := answerLint(ctx, &out, r, format, input); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

func answerLint(ctx context.Context, out *strings.Builder, r *read.Reader, format string, input []byte) error {
	output, err := text.Decode(input)
	if err != nil {
		return err
	}
	notes, known, err := r.Host.Lint(ctx, output, format)
	if known {
		writeNotes(out, notes)
	} else {
		out.WriteString("not this format\n")
	}
	return err
}

func writeNotes(out *strings.Builder, notes []sdk.Note) {
	if len(notes) == 0 {
		out.WriteString("no notes\n")
	}
	for _, n := range notes {
		weight, line := "note", &n.Line
		if n.Warning {
			weight = "warning"
		}
		if n.Line == 0 {
			line = nil
		}
		fmt.Fprintf(out, "%s: %q%s\n", strings.TrimSpace(weight+" "+n.Code), n.Message, place(text.OrNil(n.File), line))
		if n.Test != "" {
			indent(out, "test: "+n.Test)
		}
		if n.Fix != "" {
			indent(out, "fix: "+n.Fix)
		}
	}
}

func writeReading(out *strings.Builder, reading *result.Reading, several bool) {
	for _, c := range reading.Candidates {
		fmt.Fprintf(out, "%d: %q %s: %s", c.Line, c.Text, c.Fate, c.Detail)
		if several {
			fmt.Fprintf(out, " [%s]", shortName(c.Plugin))
		}
		out.WriteByte('\n')
	}
	for _, f := range reading.Findings {
		unlisted := ""
		if f.Unlisted {
			unlisted = " (unlisted)"
		}
		fmt.Fprintf(out, "finding: %s%s %q%s\n", f.Severity, unlisted, f.Text, place(f.File, f.FileLine))
	}
	for _, text := range reading.Recommendations {
		fmt.Fprintf(out, "recommendation: %q\n", text)
	}
}

func writeRun(out *strings.Builder, run *result.TestRun) {
	if len(run.Adapters) == 0 {
		out.WriteString("not this format\n")
		return
	}
	colour, uncounted := "not green", ""
	if run.Green {
		colour = "green"
	}
	if !run.Counted {
		uncounted = ", others uncounted"
	}
	fmt.Fprintf(out, "%s: %d passed, %d failed, %d skipped%s\n", colour, run.Passed, run.Failed, run.Skipped, uncounted)
	for _, t := range run.Tests {
		name := t.Name
		if t.Suite != "" {
			name = t.Suite + " > " + name
		}
		fmt.Fprintf(out, "%s: %q%s\n", t.Status, name, place(t.File, t.Line))
		if t.Message != nil {
			indent(out, *t.Message)
		}
	}
	for _, e := range run.Errors {
		fmt.Fprintf(out, "error: %s\n", e.Kind)
		indent(out, e.Message)
	}
	if c := run.Coverage; c != nil && c.Lines != nil {
		fmt.Fprintf(out, "line coverage: %g%%\n", *c.Lines)
	}
	if c := run.Coverage; c != nil && c.Branches != nil {
		fmt.Fprintf(out, "branch coverage: %g%%\n", *c.Branches)
	}
	if run.DurationMs != nil {
		fmt.Fprintf(out, "duration: %d ms\n", *run.DurationMs)
	}
}

func writeMessage(out *strings.Builder, m *sdk.Message) {
	switch {
	case m == nil:
		out.WriteString("not this format\n")
		return
	case m.Error == nil:
		out.WriteString("message:\n")
		indent(out, m.Text)
	default:
		fmt.Fprintf(out, "error: %s\n", m.Error.Kind)
		if indent(out, m.Error.Message); !m.Error.ResetsAt.IsZero() {
			fmt.Fprintf(out, "resets at: %s\n", m.Error.ResetsAt.UTC().Format(time.RFC3339))
		}
	}
	if m.InputTokens+m.OutputTokens > 0 {
		fmt.Fprintf(out, "tokens: %d in, %d out\n", m.InputTokens, m.OutputTokens)
	}
	if m.Cost > 0 {
		fmt.Fprintf(out, "cost: %g\n", m.Cost)
	}
}

func place(file *string, line *int) string {
	if file == nil {
		return ""
	}
	return " at " + text.Place(*file, line)
}

// indent also keeps a line of the text from passing for a txtar file marker.
func indent(out *strings.Builder, text string) {
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight("  "+line, " \t\n") + "\n")
	}
}
