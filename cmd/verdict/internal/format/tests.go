package format

import (
	"fmt"
	"strings"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/ascii"
)

// TestRun prints a run's counts, and what keeps it from being green.
func TestRun(out *screen.Screen, run *result.TestRun) {
	state := screen.Red.On("NOT GREEN")
	if run.Green {
		state = screen.Green.On("GREEN")
	}
	details := run.Adapters
	if run.Coverage != nil && run.Coverage.Lines != nil {
		details = append(details[:len(details):len(details)], fmt.Sprintf("%g%% of lines covered", *run.Coverage.Lines))
	}
	out.Printf("%s  %s", state, run.Summary())
	if len(details) > 0 {
		out.Printf("  %s", screen.Dim.On("("+strings.Join(details, ", ")+")"))
	}
	out.Printf("\n")
	var errors []result.Reason
	for _, e := range run.Errors {
		errors = append(errors, result.Reason{Code: e.Kind, Message: e.Kind + ": " + e.Message})
	}
	list(out, "Errors", messages(result.CondenseReasons(errors)))
	list(out, "Failing tests", failures(run.Failures))
}

// Baseline prints what begin recorded. taskID is the one that was given, if any.
func Baseline(out *screen.Screen, b *result.Baseline, taskID string) {
	out.Printf("%s %s\n", screen.Bold.On("Baseline recorded for"), ascii.OneLine(b.Workspace)+kind(b.Kind))
	for _, suite := range b.Tests {
		title := strings.Join(suite.Command, " ")
		if len(b.Tests) > 1 {
			title = suite.Name + ": " + title
		}
		out.Printf("  %s: %s\n", ascii.OneLine(title), suite.Summary())
	}
	for i, words := range b.Criteria {
		out.Printf("  criterion %d: %s\n", i+1, fitWidth(ascii.OneLine(words), 200))
	}
	var warnings []string
	for _, w := range b.Warnings {
		warnings = append(warnings, w.Message+"\n"+w.Fix)
	}
	list(out, "Warnings", warnings)
	if taskID != "" {
		taskID = " --task-id " + taskID
	}
	if len(b.Criteria) > 0 {
		out.Printf("\nGive the agent the output of: verdict context%s\nLet it work, then run: verdict judge%[1]s --report FILE\n", taskID)
		return
	}
	out.Printf("\nLet the agent work, then run: verdict judge%s\n", taskID)
}
