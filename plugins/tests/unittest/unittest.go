// Package unittest reads the output of Python's unittest, and so of Django's tests.
package unittest

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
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
	heading = scan.Regexp(`^([\pL\pN_.\-]+) \(([\pL\pN_.<>\-]+)\)`)
	ran     = scan.Regexp(`^Ran (\d{1,9}) tests? in ([\d.]+s)\n\n?(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?(?:\n|$)`)
	frame   = scan.Regexp(`^  File "(.+)", line (\d+)(?:, in (.+))?`)
)

const thickRule, thinRule = "======================================================================", "----------------------------------------------------------------------"

type reader struct {
	runlog.Console
	session
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "\nRan ", ") ... ", thickRule+"\nFAIL: ", thickRule+"\nERROR: ")
	if r.running != nil {
		r.running.Status, r.running.Message = sdk.Failed, "the test never finished"
	}
	r.Add(r.counted().Done())
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case strings.HasPrefix(line, "Ran "):
		// A summary in the middle of a test is that test's output.
		if m := ran().FindStringSubmatch(r.Text[r.At:min(len(r.Text), r.At+300)]); m != nil && r.running == nil {
			r.summary(m)
			r.Close()
		}
	case scan.Starts(line, "FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: ") && strings.HasSuffix(r.Text[:r.At], thickRule+"\n"):
		r.failure(line)
	case r.progress(line):
		r.Claim()
	default:
		r.Dots(strings.TrimSuffix(line, thinRule)) // they run into a summary that a test prints
		r.outcome(line)
	}
}

// progress reads the lines of -v. A docstring's first line comes between a test's heading and its dots.
func (r *reader) progress(line string) (found bool) {
	for strings.Contains(line, " (") {
		m := heading().FindStringSubmatch(line)
		if m == nil {
			break
		}
		rest, dotted := strings.CutPrefix(line[len(m[0]):], " ...")
		next, _, _ := strings.Cut(r.Rest(), "\n")
		hasDocstring := !found && rest == "" && strings.Contains(next, " ... ")
		if !dotted && !hasDocstring {
			break
		}
		r.start(classOf(m[1], m[2]), m[1])
		// Before Python 3.11 a test whose subtest failed runs into the next one.
		line, found = strings.TrimPrefix(rest, " "), true
	}
	if found {
		r.outcome(line)
	}
	return found
}

func classOf(name, id string) string { return runlog.Title(strings.TrimSuffix(id, "."+name)) }

func (r *reader) failure(line string) {
	kind, title, _ := strings.Cut(line, ": ")
	m := heading().FindStringSubmatch(title)
	if m == nil {
		return
	}
	r.Claim()
	test := sdk.Test{Suite: classOf(m[1], m[2]), Name: m[1], Message: "it was expected to fail, and passed"}
	if kind != "UNEXPECTED SUCCESS" {
		block := runlog.UntilAny(r.Rest(), thickRule, "Ran ")
		_, traceback, _ := strings.Cut(block, thinRule+"\n")
		explain(&test, strings.TrimSuffix(traceback, thinRule+"\n"))
		if subtest := strings.TrimSpace(title[len(m[0]):]); subtest != "" {
			test.Message = subtest + "\n" + test.Message
		}
	}
	r.fail(test)
}

// explain takes the place from the test's own frame, or else the first, and the message from what follows the frames.
func explain(test *sdk.Test, traceback string) {
	message, inFrames := traceback, false
	for at, line := range runlog.Lines(traceback) {
		m := frame().FindStringSubmatch(line)
		if m != nil && (test.File == "" || m[3] == test.Name) {
			test.File, test.Line = m[1], runlog.Int(m[2])
		}
		if m != nil {
			inFrames = true
		} else if inFrames && !strings.HasPrefix(line, " ") {
			message, inFrames = traceback[at:], false
		}
	}
	test.Message = runlog.Message(message)
}
