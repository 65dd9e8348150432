// Package rspec reads RSpec's output.
package rspec

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names an example by its file and full description. A pending one is skipped.
var Plugin = &sdk.Adapter{
	Name:  "rspec",
	Doc:   "RSpec: progress, documentation and json",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	isReport := func(object string) bool { return runlog.Has(object, `"full_description"`, `"example_count"`) }
	machine, err := runlog.JSONReports(output.Text, "RSpec's JSON", `"examples"`, isReport, (*report).read)
	var r reader
	r.Read(output.Text, r.line, " example, ", " examples, ", "(files took ", "Failure/Error: ")
	return runlog.Both(machine, r.Result()), err
}

type reader struct {
	runlog.Console
	section  string
	details  []string // the text of each failure, in the order of "Failed examples:"
	loadText string   // the first error outside the examples
}

func (r *reader) line(line string) {
	switch {
	case line == "Failures:" && strings.HasPrefix(r.Rest(), "\n  1) "):
		r.section, r.details = line, nil
		r.Claim()
	case line == "Failed examples:":
		r.section = line
	case strings.Contains(line, "Finished in ") && strings.Contains(line, "(files took "):
		marks, elapsed, _ := strings.Cut(line, "Finished in ") // they run into a line that a test prints
		r.Dots(marks)
		r.Took(strings.NewReplacer("minutes", "m", "minute", "m", "seconds", "s", "second", "s").Replace(runlog.Between(elapsed, "", " (")))
		r.section = ""
		r.Claim()
	case r.section == "Failures:" && isNumbered(line):
		r.details = append(r.details, runlog.Until(r.Rest(), endsDetail))
	case r.section == "Failed examples:" && strings.HasPrefix(line, "rspec "):
		r.failedExample(line)
	case isOutsideError(line) && r.loadText == "":
		r.loadText = runlog.Head(runlog.UntilAny(r.Here(), "# ", "Finished in "), 10)
	case strings.HasPrefix(line, "RSpec is shutting down"):
		r.Fault(sdk.CutOff, "RSpec was interrupted")
	case !r.summary(line):
		r.Dots(line)
		r.SimpleCov(line)
	}
}

func isNumbered(line string) bool {
	indent, rest := runlog.Indent(line)
	_, rest, ok := runlog.Number(rest)
	return indent == 2 && ok && strings.HasPrefix(rest, ") ")
}

func endsDetail(line string) bool { return isNumbered(line) || strings.HasPrefix(line, "Finished in ") }

func isOutsideError(line string) bool {
	return scan.Starts(line, "An error occurred while loading ", "An error occurred in a", "While loading ")
}

func outsideError(run *runlog.Run, text string) {
	kind := sdk.Crash
	if strings.Contains(text, "hile loading ") {
		kind = sdk.BuildError
	}
	run.Fault(kind, "an error occurred outside the examples", text)
}

// summary reads "3 examples, 1 failure, 1 pending", and reports whether the line is that.
func (r *reader) summary(line string) bool {
	if line == "" || line[0]-'0' > 9 {
		return false
	}
	counts := runlog.Counts(strings.ReplaceAll(line, "s,", ",")+" ", ",")
	total, hasTotal := counts["example"]
	_, hasFailure := counts["failure"]
	_, hasFailures := counts["failures"]
	if !hasTotal || !hasFailure && !hasFailures {
		return false
	}
	failed, pending := counts["failure"]+counts["failures"], counts["pending"]
	if strings.HasSuffix(line, "outside of examples") {
		outsideError(&r.Run, r.loadText)
	}
	r.Sum(total-failed-pending, failed, pending)
	r.loadText = ""
	r.Close()
	return true
}

// failedExample reads "rspec ./spec/cart_spec.rb:4 # Cart adds".
func (r *reader) failedExample(line string) {
	location, description, _ := strings.Cut(strings.TrimPrefix(line, "rspec "), " # ")
	location = strings.Trim(location, `'"`)
	test := sdk.Test{Suite: fileOf(location), Name: nameOf(description)}
	if _, line, ok := runlog.CutPlace(location); ok && !strings.Contains(location, "[") {
		test.File, test.Line = test.Suite, line
	}
	if len(r.details) > 0 {
		message, stack, _ := strings.Cut(r.details[0], "     # ")
		explain(&test, message, strings.Split(stack, "     # "))
		r.details = r.details[1:]
	}
	r.List(test)
}

// fileOf takes the file from "./spec/a_spec.rb:4" or "./spec/a_spec.rb[1:2]".
func fileOf(location string) string {
	if i := strings.LastIndex(location, ".rb"); i >= 0 {
		location = location[:i+len(".rb")]
	}
	return strings.TrimPrefix(location, "./")
}

// nameOf drops the position by which RSpec names an example that has no description.
func nameOf(description string) string {
	if i := strings.LastIndex(description, "example at ./"); i >= 0 {
		return description[:i] + "example"
	}
	return strings.TrimSpace(description)
}

// explain takes the place from the first frame in the example's own file.
func explain(test *sdk.Test, message string, stack []string) {
	test.Message = runlog.Message(message)
	for _, frame := range stack {
		if file, line, ok := runlog.CutPlace(frame); ok && test.Suite != "" && strings.HasSuffix(file, test.Suite) {
			test.File, test.Line = test.Suite, line
			return
		}
	}
}
