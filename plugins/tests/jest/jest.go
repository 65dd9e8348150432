// Package jest reads jest's output.
package jest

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
	Name:  "jest",
	Doc:   "jest: the default reporter, --verbose and --json",
	Parse: parse,
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	machine, err := jestjson.Parse(output.Text, "jest")
	return runlog.Both(machine, runlog.Istanbul(readText(output.Text), output.Text)), err
}

type reader struct {
	runlog.Console             // Open says that files have been reported since the last summary
	isCrowded      func() bool // the log has more than a lone "Tests:" line to go by
	live           bool        // a terminal's progress display is in the log

	file       string
	failedFile string
	tree       []string // the describe blocks above the current line
	inTree     bool
	crossed    []sdk.Test         // the tree's failures, in case their details never come
	detailed   map[[2]string]bool // jest repeats failures at the end of a long run
	title      string             // of the "●" block being read
	titleEnd   int

	summary *summary // the latest, not yet added
}

func readText(text string) *sdk.Run {
	r := reader{isCrowded: runlog.Crowded(text), detailed: map[[2]string]bool{}}
	r.Follow(text, r.line, " total", "● ", "No tests found", "\nPASS ", "\n PASS ")
	r.endBlock()
	r.endFile()
	r.addSummary()
	if r.Seen && !r.Open {
		r.Uncaught(text[r.Last:])
	}
	if r.failedFile != "" && !r.Red() {
		r.Fault(sdk.Crash, r.failedFile+" failed")
	}
	return r.Result()
}

// line reports whether the line is surely jest's.
func (r *reader) line(line string) bool {
	indent, body := runlog.Indent(line)
	switch {
	case body == "":
		r.inTree = false
		return false
	case indent <= 2 && strings.HasPrefix(body, "● "):
		r.endBlock()
		r.title, r.titleEnd, r.inTree = strings.TrimSpace(body[len("● "):]), r.End, false
		return r.fault()
	case indent >= 2:
		if r.inTree {
			r.treeLine(indent, body)
		}
		return false
	}
	r.endBlock()
	r.inTree = false
	if file, ok := fileLine(body); ok {
		r.endFile()
		r.file, r.tree, r.inTree, r.Open = file, r.tree[:0], true, true
		if body[0] == 'F' {
			r.failedFile = file
		}
		return true
	}
	switch {
	case strings.HasPrefix(body, "RUNS "):
		r.live = true
	case scan.Starts(body, "No tests found, exiting", "No tests found related to"):
		return true
	case strings.Contains(body, "Jest: Got error running global"), strings.HasPrefix(body, "ReferenceError: You are trying to"):
		r.Fault(sdk.Crash, body)
		return true
	}
	return r.summaryLine(body)
}

// fileLine reads "PASS path", with any project name before the path and time after it.
func fileLine(line string) (string, bool) {
	if !scan.Starts(line, "PASS ", "FAIL ") || runlog.Has(line, " > ", " [ ") { // those are vitest's
		return "", false
	}
	file := strings.TrimSpace(line[len("PASS "):])
	if i := strings.LastIndex(file, " ("); i >= 0 && strings.HasSuffix(file, ")") {
		file = file[:i]
	}
	if !runlog.IsScript(file) && !runlog.Has(file, ".test.", ".spec.") {
		return "", false
	}
	return strings.TrimPrefix(file, "./"), true
}

func (r *reader) treeLine(indent int, body string) {
	r.tree = r.tree[:min(len(r.tree), indent/2-1)]
	mark, title, _ := strings.Cut(body, " ")
	test := sdk.Test{Suite: r.file}
	switch mark {
	case "✓", "√":
		if r.Full() {
			return
		}
		test.Status = sdk.Passed
	case "○":
		test.Status, title = sdk.Skipped, strings.TrimPrefix(title, "skipped ")
	case "✎":
		test.Status, title = sdk.Skipped, strings.TrimPrefix(title, "todo ")
	case "✕", "×":
	default:
		r.tree = append(r.tree, runlog.Title(body))
		return
	}
	if test.Status != sdk.Skipped {
		title, _ = runlog.Untimed(title)
	}
	if test.Name = strings.Join(append(r.tree, title), " › "); test.Status == sdk.Failed {
		r.crossed = append(r.crossed, test)
	} else {
		r.List(test)
	}
}

// fault handles the "●" titles that are not about a test, and reports whether the title is jest's own.
func (r *reader) fault() bool {
	title := r.title
	r.title = ""
	switch {
	case scan.Starts(title, "Validation Error", "Multiple configs found", "Unrecognized CLI Parameter"):
		r.Fault(sdk.BuildError, runlog.Head(r.Here(), 4))
	case scan.Starts(title, "process.exit called with", "Cannot log after tests are done"):
		r.Fault(sdk.Crash, title)
	case title == "Console" || scan.Starts(title, "Validation Warning", "Deprecation Warning") || !r.Open || r.file != r.failedFile:
		return false
	default:
		r.title = title
	}
	return true
}

func (r *reader) endBlock() {
	title, key := r.title, [2]string{r.file, r.title}
	if title == "" {
		return
	}
	r.title, r.crossed = "", nil
	if r.detailed[key] {
		return
	}
	r.detailed[key] = true
	body := r.Text[r.titleEnd:r.At]
	if title == "Test suite failed to run" {
		jestjson.SuiteFault(&r.Run, r.file, body, false)
		return
	}
	test := sdk.Test{Suite: r.file, Name: title, File: r.file}
	runlog.Explain(&test, body)
	r.List(test)
}

func (r *reader) endFile() {
	r.Add(&sdk.Run{Tests: r.crossed})
	r.crossed = nil
}
