// Package vitest reads vitest's output.
package vitest

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/jestjson"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names a test by its file and its full name.
var Plugin = &sdk.Adapter{
	Name:  "vitest",
	Doc:   "vitest: the default, verbose, dot and json reporters",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	machine, err := jestjson.Parse(output.Text, "vitest")
	r := reader{listed: map[string]bool{}}
	r.Follow(output.Text, r.line, "RUN  v", "Test Files ", "⎯⎯")
	r.endBlock()
	r.addSummary()
	if r.Seen && !r.Open && !r.Cut {
		r.Uncaught(r.Text[r.Last:])
	}
	return runlog.Both(machine, runlog.Istanbul(r.Result(), r.Text)), err
}

type reader struct {
	runlog.Console
	headed    bool // a run's first line was seen, so this is no excerpt
	console   bool // in what a test printed
	fullNames bool // under a file, tests have their full names, as before version 4
	file      string

	section   string   // the latest "⎯⎯ title ⎯⎯"
	failing   []string // the "FAIL" lines that share the error being read
	bodyStart int
	listed    map[string]bool

	files, tests map[string]int // the latest summary, not yet added
}

// line reports whether the line is surely vitest's.
func (r *reader) line(line string) bool {
	indent, body := runlog.Indent(line)
	r.console = scan.Starts(line, "stdout | ", "stderr | ") || r.console && body != "" && !scan.Starts(line, " ✓ ", " ❯ ", "⎯")
	switch {
	case body == "" || r.console:
	case indent <= 1 && scan.Starts(body, "⎯", "FAIL ", "RUN  v", "DEV  v"):
		return r.heading(body)
	case r.Open && strings.HasPrefix(line, "No test files found"):
		r.Open = false
		return true
	case r.summaryLine(body):
		return true
	case r.Open && r.section == "":
		r.treeLine(indent, body)
	}
	return false
}

// heading reads a line that starts a run, a section or a failure.
func (r *reader) heading(body string) (isOwn bool) {
	switch failure, isFailure := strings.CutPrefix(body, "FAIL "); {
	case strings.HasPrefix(body, "⎯"):
		r.endBlock()
		if title := strings.Trim(body, "⎯ "); title != "" && title[0] != '[' {
			r.section, r.bodyStart = title, r.End
			return scan.Starts(title, "Failed ", "Unhandled ", "Startup Error")
		}
	case !isFailure:
		r.endBlock()
		r.addSummary()
		r.Begin()
		r.headed, r.fullNames, r.section = true, runlog.Int(body[len("RUN  v"):]) < 4, ""
		clear(r.listed)
	case strings.HasPrefix(r.section, "Failed "):
		if len(r.failing) > 0 && r.At > r.bodyStart+1 {
			r.endBlock()
		}
		r.failing, r.bodyStart = append(r.failing, strings.TrimSpace(failure)), r.End
	}
	return false
}

// treeLine lists passed and skipped tests. Failures are listed with their details.
func (r *reader) treeLine(indent int, body string) {
	mark, title, _ := strings.Cut(body, " ")
	test := sdk.Test{Status: sdk.Passed}
	switch mark {
	case "↓", "□":
		test.Status = sdk.Skipped
	case "✓", "❯":
	default:
		return
	}
	if mark == "✓" && r.Full() {
		return
	}
	title = untimed(title)
	if file, name, ok := strings.Cut(title, " > "); indent <= 1 && ok {
		test.Suite, test.Name = file, name
	} else if indent <= 1 {
		r.file, _, _ = strings.Cut(title, " (")
	} else if r.fullNames {
		test.Suite, test.Name = r.file, title
	}
	if test.Name != "" && mark != "❯" {
		test.Suite = withoutProject(test.Suite)
		r.List(test)
	}
}

func untimed(title string) string {
	for _, note := range [...]string{" (retry x", " (repeat x"} {
		if i := strings.LastIndex(title, note); i >= 0 && strings.HasSuffix(title, ")") {
			title = title[:i]
		}
	}
	if i := strings.LastIndexByte(title, ' '); i >= 0 && strings.HasSuffix(title, "ms") {
		if _, ok := runlog.Duration(title[i+1:]); ok {
			return title[:i]
		}
	}
	return title
}

// withoutProject unwraps "|web| a.test.js", which a terminal shows without the bars.
func withoutProject(file string) string {
	if !strings.HasPrefix(file, "|") {
		return strings.TrimSpace(file)
	}
	return strings.Replace(file[1:], "|", "", 1)
}

// endBlock handles the error that ends before the line that is being read.
func (r *reader) endBlock() {
	body := r.Text[min(r.bodyStart, r.At):r.At]
	if scan.Starts(r.section, "Unhandled ", "Uncaught ", "Startup Error") {
		if r.section == "Startup Error" {
			r.Fault(sdk.BuildError, "vitest did not start:", runlog.Cause(body))
		} else if r.section != "Unhandled Errors" {
			r.Fault(sdk.Crash, strings.ToLower(r.section)+":", runlog.Head(runlog.Cause(body), 5))
		}
		r.section = "other"
	}
	var shared sdk.Test
	for i, title := range r.failing {
		file, name, _ := strings.Cut(title, " > ")
		file, _, _ = strings.Cut(withoutProject(file), " [ ")
		if i == 0 {
			shared = sdk.Test{Suite: file, File: file}
			runlog.Explain(&shared, body)
		}
		switch {
		case r.listed[title]:
		case name == "":
			r.Fault(sdk.BuildError, file+" failed to run:", shared.Message)
		case strings.HasPrefix(r.section, "Failed Suites"):
			r.Fault(sdk.Crash, title+" failed outside its tests:", shared.Message)
		default:
			shared.Suite, shared.Name = file, name
			r.List(shared)
		}
		r.listed[title] = true
	}
	r.failing, r.bodyStart = nil, r.At
}
