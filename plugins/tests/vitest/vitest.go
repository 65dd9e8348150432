// Package vitest reads vitest's output.
package vitest

import (
	"context"
	"strings"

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
	machine, err := jestjson.Parse(output.Text, jestjson.Vitest)
	if err != nil {
		return nil, err
	}
	return runlog.Both(machine, readText(output.Text)), nil
}

type reader struct {
	runlog.Run
	text        string
	first, last int  // offsets of vitest's own lines; first is -1 until one is seen
	open, cut   bool // a run has begun and not ended; an earlier one never did
	headed      bool // a run's first line was seen, so this is no excerpt
	console     bool // in what a test printed
	fullNames   bool // under a file, tests have their full names, as before version 4
	file        string

	section   string   // the latest "⎯⎯ title ⎯⎯"
	failing   []string // the "FAIL" lines that share the error being read
	bodyStart int
	listed    map[string]bool

	files, tests map[string]int // the latest summary, not yet added
}

func readText(text string) *sdk.Run {
	if !runlog.Has(text, "RUN  v", "Test Files ", "⎯⎯") {
		return nil
	}
	r := &reader{text: text, first: -1, listed: map[string]bool{}}
	for at, line := range runlog.Lines(text) {
		if r.line(at, line) {
			if r.last = at; r.first < 0 {
				r.first = at
			}
		}
	}
	if r.first < 0 {
		return nil
	}
	r.endBlock(len(text))
	r.addSummary()
	r.Finished = !r.open && !r.cut
	r.Istanbul(text)
	if r.Finished {
		r.Uncaught(text[r.last:])
	}
	return runlog.Own(r.Done(), text, r.first, r.last)
}

// line reports whether the line is surely vitest's.
func (r *reader) line(at int, line string) bool {
	indent, body := runlog.Indent(line)
	r.console = runlog.Starts(line, "stdout | ", "stderr | ") || r.console && body != "" && !runlog.Starts(line, " ✓ ", " ❯ ", "⎯")
	switch {
	case body == "" || r.console:
	case indent <= 1 && strings.HasPrefix(body, "⎯"):
		r.endBlock(at)
		if title := strings.Trim(body, "⎯ "); title != "" && title[0] != '[' {
			r.section, r.bodyStart = title, at+len(line)
			return runlog.Starts(title, "Failed ", "Unhandled ", "Startup Error")
		}
	case indent <= 1 && strings.HasPrefix(body, "FAIL ") && strings.HasPrefix(r.section, "Failed "):
		if len(r.failing) > 0 && at > r.bodyStart+1 {
			r.endBlock(at)
		}
		r.failing, r.bodyStart = append(r.failing, strings.TrimSpace(body[len("FAIL "):])), at+len(line)
	case indent <= 1 && runlog.Starts(body, "RUN  v", "DEV  v"):
		r.endBlock(at)
		r.addSummary()
		major, _, _ := runlog.Number(body[len("RUN  v"):])
		r.cut, r.open, r.fullNames, r.section = r.cut || r.open, true, major < 4, ""
		r.headed = true
		clear(r.listed)
		return true
	case r.open && strings.HasPrefix(line, "No test files found"):
		r.open = false
		return true
	case r.summaryLine(at, body):
		return true
	case r.open && r.section == "":
		r.treeLine(indent, body)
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

// endBlock handles the error that ends at this offset.
func (r *reader) endBlock(end int) {
	body := r.text[min(r.bodyStart, end):end]
	if runlog.Starts(r.section, "Unhandled ", "Uncaught ", "Startup Error") {
		var cause sdk.Test
		runlog.Explain(&cause, body)
		if r.section == "Startup Error" {
			r.Fault(sdk.BuildError, "vitest did not start:", cause.Message)
		} else if r.section != "Unhandled Errors" {
			r.Fault(sdk.Crash, strings.ToLower(r.section)+":", runlog.Head(cause.Message, 5))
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
	r.failing, r.bodyStart = nil, end
}
