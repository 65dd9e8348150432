// Package bun reads the console output of Bun's test runner.
package bun

import (
	"context"
	"maps"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes the counts from the summary, since Bun names no passed test when it thinks that an agent runs it.
var Plugin = &sdk.Adapter{
	Name:  "bun",
	Doc:   "bun test",
	Parse: parse,
}

// marks start a test's line. The symbols stand in their place where there is colour.
var marks = map[string]sdk.Status{
	"(pass)": sdk.Passed, "(fail)": sdk.Failed, "(skip)": sdk.Skipped, "(todo)": sdk.Skipped,
	"✓": sdk.Passed, "✗": sdk.Failed, "»": sdk.Skipped, "✎": sdk.Skipped,
}

type reader struct {
	runlog.Console
	file        string         // whose tests are being reported
	printed     int            // the offset of what has been printed since the last test's line
	counts      map[string]int // of the summary so far
	namesPasses bool           // which it does not under an agent
	showsDots   bool           // it does under --dots, from before the first file's name
	isRecap     bool           // a long run names its failed and skipped tests again
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "bun test v")
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasPrefix(line, "bun test v"):
		r.Begin()
		r.file, r.printed, r.counts = "", r.At, map[string]int{}
		r.namesPasses, r.showsDots, r.isRecap = false, false, false
	case r.Open || r.Seen && scan.Starts(line, "(pass) ", "(fail) "): // a test may have printed the summary
		r.Claim()
		r.runLine(line)
	}
}

// progress takes a line that may show a test's result, and reports whether it is one.
func (r *reader) progress(line string) bool {
	if i := strings.Index(line, "(pass) "); i > 0 && untimed(line) != line { // a test printed no line end
		line = line[i:]
	}
	mark, name, _ := strings.Cut(line, " ")
	r.namesPasses = r.namesPasses || mark == "(pass)" || mark == "✓" && ownTime().MatchString(line) // tests print ticks too
	r.Named(strings.Count(line, "(pass) ")+strings.Count(line, "✓ "), r.namesPasses)
	if r.showsDots = r.showsDots || r.file == "" && strings.HasPrefix(line, "."); r.showsDots {
		r.Dots(line)
	}
	status, isMark := marks[mark]
	isResult := isMark && r.file != "" && !r.isRecap
	if !isResult || status == sdk.Passed && !r.namesPasses {
		return false
	}
	r.test(name, status, r.Text[r.printed:r.At], r.Rest())
	return true
}

func (r *reader) runLine(line string) {
	file, isHeading := strings.CutSuffix(strings.TrimPrefix(line, "::group::"), ":")
	switch {
	case strings.HasPrefix(line, "Ran ") && strings.Contains(line, " across "):
		r.summary(line)
	case r.progress(line):
		r.printed = r.End
	case isHeading && runlog.IsScript(file) && !strings.Contains(file, ": "):
		r.file, r.printed = file, r.End
	case isHeading && runlog.Counts(file, ",") != nil && runlog.Has(file, " tests failed", " tests skipped", " tests todo"):
		r.isRecap = true
	case line == "# Unhandled error between tests":
		r.unhandled(r.Rest())
	case scan.Starts(line, "The following filters did not match", "No tests found", "error: 0 test files", `error: regex "`):
		r.Close()
	default:
		maps.Copy(r.counts, runlog.Counts(line, ","))
	}
}

// test explains a failure by what comes before its line. Only a time-out is explained after it.
func (r *reader) test(name string, status sdk.Status, before, after string) {
	test := sdk.Test{Suite: runlog.Title(r.file), Name: untimed(name), Status: status}
	if status == sdk.Failed {
		if note, isNoted := strings.CutPrefix(after, "  ^ "); isNoted {
			before = runlog.Head(note, 1)
		}
		test.File = r.file
		runlog.Explain(&test, pointers().ReplaceAllString(before, ""))
	}
	r.List(test)
}

// unhandled records an error outside any test. Before a file's first test it means that the file did not load.
func (r *reader) unhandled(rest string) {
	_, rest, _ = strings.Cut(rest, "\n")
	kind := sdk.BuildError
	if last := len(r.Tests) - 1; last >= 0 && r.Tests[last].Suite == r.file {
		kind = sdk.Crash
	}
	r.Fault(kind, r.file+" failed to run:", runlog.Cause(pointers().ReplaceAllString(runlog.UntilAny(rest, "-----"), "")))
}

// summary leaves the errors out of the failed tests, among which Bun counts them.
func (r *reader) summary(line string) {
	if _, isWhole := r.counts["fail"]; !isWhole {
		r.Fault(sdk.CutOff, "the run bailed out")
	}
	r.Sum(r.counts["pass"], max(0, r.counts["fail"]-r.counts["error"]-r.counts["errors"]), r.counts["skip"]+r.counts["todo"])
	r.Took(strings.Trim(line[len(untimed(line)):], " []"))
	r.Close()
}

// untimed removes a closing time, as in "adds [0.07ms]".
func untimed(line string) string {
	if at := strings.LastIndex(line, " ["); at >= 0 && strings.HasSuffix(line, "]") {
		if _, isTime := runlog.Duration(line[at+2 : len(line)-1]); isTime {
			return line[:at]
		}
	}
	return line
}

// ownTime ends the line of a test that Bun reports.
var ownTime = scan.Regexp(` \[\d+\.\d\dms\]$`)

// pointers are the lines that point into an excerpt of source, and those meant for GitHub.
var pointers = scan.Regexp(`(?m)^[ \t]*(?:\^|::error ).*\n?`)
