// Package minitest reads the output of minitest, and so of Rails' tests.
package minitest

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin drops the number that minitest/spec puts in a test's name, which is its position.
var Plugin = &sdk.Adapter{
	Name:  "minitest",
	Doc:   "minitest and rails test; with -v, every test by name",
	Parse: parse,
}

var (
	outcome   = scan.Regexp(`\d+\.\d\d s = ([.FES])$`)
	heading   = scan.Regexp(`^(?: *\d+\) )?(?:Failure|Error):$`)
	failed    = scan.Regexp(`^(.+?#test_.*?)(?: \[(.+):(\d+)\])?:$`)
	numbering = scan.Regexp(`^test_\d{4}_`)
)

var statuses = map[string]sdk.Status{".": sdk.Passed, "S": sdk.Skipped}

type reader struct {
	runlog.Console
	running  string            // the test whose outcome has not come yet
	tests    []sdk.Test        // those of this run
	failures map[[2]string]int // into tests
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	r := reader{failures: map[[2]string]int{}}
	r.Read(output.Text, r.line, " assertions, ", "\n# Running:", "Error)\n")
	if r.running != "" {
		test := testOf(r.running)
		test.Message = "the test never finished"
		r.tests = append(r.tests, test)
	}
	for _, test := range r.tests {
		r.Count(test)
	}
	return r.Result(), nil
}

func (r *reader) line(line string) {
	switch {
	case line == "# Running:" && r.running == "":
		r.Begin()
	case strings.HasSuffix(line, ":") && heading().MatchString(line):
		r.failure(r.Rest())
	case strings.Contains(line, " assertions, ") && r.running == "":
		r.summary(line)
	case strings.HasPrefix(line, "Finished in ") && r.Open:
		r.Took(runlog.Between(line, "Finished in ", ","))
	case strings.HasSuffix(line, "Interrupted. Exiting...") && r.Open:
		r.Fault(sdk.CutOff, "minitest was interrupted")
	case r.Open:
		r.progress(line)
	case isLoadError(line, r.Rest()):
		r.Fault(sdk.BuildError, "the tests did not load:", line)
		r.Close()
	default:
		r.SimpleCov(line)
	}
}

// isLoadError spots an exception that ended Ruby while it loaded a test file.
func isLoadError(line, rest string) bool {
	isException := strings.HasSuffix(line, "Error)") && strings.Contains(line, ".rb")
	return isException && runlog.Has(line+runlog.UntilAny(rest, ""), "_test.rb:", "/test_", "rake_test_loader")
}

// progress reads "CartTest#test_adds = 0.00 s = .". What a test prints comes before its time.
func (r *reader) progress(line string) {
	r.Dots(line)
	id, _, named := strings.Cut(line, " = ")
	m := outcome().FindStringSubmatch(line)
	if named && strings.Contains(id, "#test_") {
		if whole, ok := strings.CutSuffix(line, " = "+outcome().FindString(line)); ok && m != nil {
			id = whole // a name may hold " = "
		}
		r.running = id
	}
	if m == nil || r.running == "" {
		return
	}
	test := testOf(r.running)
	test.Status, r.running = statuses[m[1]], ""
	if test.Status == sdk.Failed {
		r.failures[[2]string{test.Suite, test.Name}] = len(r.tests)
	}
	r.tests = append(r.tests, test)
}

func testOf(id string) sdk.Test {
	class, name, _ := strings.Cut(id, "#test_")
	return sdk.Test{Suite: runlog.Title(class), Name: numbering().ReplaceAllString("test_"+name, "")}
}

// failure reads what follows "Failure:": "CartTest#test_adds [test/cart_test.rb:6]:" and the message.
func (r *reader) failure(text string) {
	title, rest, _ := strings.Cut(text, "\n")
	m := failed().FindStringSubmatch(title)
	if m == nil {
		return
	}
	test := testOf(m[1])
	runlog.ExplainStack(&test, runlog.UntilAny(rest, ""), func(_, line string) bool { return strings.Contains(line, ":in ") }, "/gems/")
	if m[2] != "" {
		test.File, test.Line = m[2], runlog.Int(m[3])
	}
	key := [2]string{test.Suite, test.Name}
	if i, listed := r.failures[key]; listed {
		r.tests[i] = test
		return
	}
	r.failures[key], r.tests = len(r.tests), append(r.tests, test)
}

// summary reads "3 runs, 3 assertions, 1 failures, 0 errors, 0 skips". Test::Unit's is nearly the same.
func (r *reader) summary(line string) {
	counts := runlog.Counts(line, ",")
	if _, ok := counts["errors"]; !ok {
		return
	}
	failed, skipped := counts["failures"]+counts["errors"], counts["skips"]+counts["pendings"]+counts["omissions"]
	total := counts["runs"] + counts["tests"]
	if len(r.tests) > total {
		r.Fault(sdk.CutOff, "more tests ran than the summary counts")
	}
	r.Add(&sdk.Run{Tests: r.tests})
	r.Sum(total-failed-skipped, failed, skipped)
	r.tests = nil
	clear(r.failures)
	r.Close()
}
