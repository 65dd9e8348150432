// Package unittest reads the output of Python's unittest, and so of Django's tests.
package unittest

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin counts a test once, however many of its subtests fail. An expected
// failure is skipped, and an unexpected success has failed.
var Plugin = &sdk.Adapter{
	Name:  "unittest",
	Doc:   "Python's unittest; with -v, every test by name",
	Parse: parse,
}

var (
	// heading is "test_a (module.Class.test_a)", and before Python 3.11 "test_a (module.Class)".
	heading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\pL\pN_.\-]+) \(([\pL\pN_.<>\-]+)\)`) })
	ran     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^Ran (\d{1,9}) tests? in ([\d.]+s)\n\n?(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?(?:\n|$)`)
	})
	frame = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^  File "(.+)", line (\d+)(?:, in (.+))?`) })
)

const thickRule, thinRule = "======================================================================", "----------------------------------------------------------------------"

type reader struct {
	runlog.Console
	text    string
	session *session
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	if !runlog.Has(output.Text, "\nRan ", ") ... ", thickRule+"\nFAIL: ", thickRule+"\nERROR: ") {
		return nil, nil
	}
	r := reader{text: output.Text, session: newSession()}
	previous := ""
	for at, line := range runlog.Lines(r.text) {
		r.line(at, line, previous)
		previous = line
	}
	r.Add(r.session.unfinished())
	return r.Result(r.text), nil
}

func (r *reader) line(at int, line, previous string) {
	switch {
	case strings.HasPrefix(line, "Ran "):
		// A summary in the middle of a test is that test's output.
		if m := ran().FindStringSubmatch(r.text[at:min(len(r.text), at+300)]); m != nil && r.session.running == nil {
			r.Add(r.session.finish(readSummary(m)))
			r.session = newSession()
			r.End(at)
		}
	case strings.HasSuffix(previous, thickRule) && runlog.Starts(line, "FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: "):
		r.failure(at, line)
	case r.progress(at, line):
		r.Claim(at)
	default:
		r.session.outcome(line)
	}
}

// progress reads the lines of -v. A docstring's first line comes between a test's heading and its dots.
func (r *reader) progress(at int, line string) (found bool) {
	for strings.Contains(line, " (") {
		m := heading().FindStringSubmatch(line)
		if m == nil {
			break
		}
		rest, dotted := strings.CutPrefix(line[len(m[0]):], " ...")
		next, _, _ := strings.Cut(runlog.After(r.text, at, line), "\n")
		hasDocstring := !found && rest == "" && strings.Contains(next, " ... ")
		if !dotted && !hasDocstring {
			break
		}
		r.session.start(classOf(m[1], m[2]), m[1])
		// Before Python 3.11 a test whose subtest failed runs into the next one.
		line, found = strings.TrimPrefix(rest, " "), true
	}
	if found {
		r.session.outcome(line)
	}
	return found
}

func classOf(name, id string) string { return runlog.Title(strings.TrimSuffix(id, "."+name)) }

func (r *reader) failure(at int, line string) {
	kind, title, _ := strings.Cut(line, ": ")
	m := heading().FindStringSubmatch(title)
	if m == nil {
		return
	}
	r.Claim(at)
	test := sdk.Test{Suite: classOf(m[1], m[2]), Name: m[1], Message: "it was expected to fail, and passed"}
	if kind != "UNEXPECTED SUCCESS" {
		block := runlog.Until(runlog.After(r.text, at, line), func(line string) bool { return line == thickRule || strings.HasPrefix(line, "Ran ") })
		_, traceback, _ := strings.Cut(block, thinRule+"\n")
		explain(&test, strings.TrimSuffix(traceback, thinRule+"\n"))
		if subtest := strings.TrimSpace(title[len(m[0]):]); subtest != "" {
			test.Message = subtest + "\n" + test.Message
		}
	}
	r.session.fail(test)
}

// explain takes the place from the test's own frame, or else the first, and the message from what follows the frames.
func explain(test *sdk.Test, traceback string) {
	message, inFrames := traceback, false
	for at, line := range runlog.Lines(traceback) {
		m := frame().FindStringSubmatch(line)
		if m != nil && (test.File == "" || m[3] == test.Name) {
			test.File = m[1]
			test.Line, _, _ = runlog.Number(m[2])
		}
		if m != nil {
			inFrames = true
		} else if inFrames && !strings.HasPrefix(line, " ") {
			message, inFrames = traceback[at:], false
		}
	}
	test.Message = runlog.Head(message, runlog.MessageLines)
}
