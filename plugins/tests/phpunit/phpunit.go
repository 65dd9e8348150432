// Package phpunit reads what PHPUnit prints.
package phpunit

import (
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names only the failures; PHPUnit's JUnit XML names every test. An
// incomplete test is skipped, and a risky one has passed.
var Plugin = &sdk.Adapter{
	Name:  "phpunit",
	Doc:   "PHPUnit's console output",
	Parse: parse,
}

var (
	banner   = scan.Regexp(`^PHPUnit \S+ (?:\S+ )?by Sebastian Bergmann`)
	progress = scan.Regexp(` \d+ / (\d+) \( *\d+%\)$`)
	section  = scan.Regexp(`^(?:There (?:was|were) \d+ |\d+ tests? triggered )(.+):$`)
	entry    = scan.Regexp(`^\d+\) ([\pL\pN_\\]+)::([\pL\pN_]+(?: with data set (?:#\d+|"[^"]*")|#\d+|@.*)?)`)
)

type reader struct {
	runlog.Console
	planned  int
	failures bool // the list that is being read is of failures or errors
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "by Sebastian Bergmann", ", Assertions: ", "\nOK (", " Parse error: ", "PHP Fatal error: ")
	return r.Result(), nil
}

func (r *reader) line(line string) {
	if r.Open && !scan.Starts(line, "Runtime: ", "Configuration: ", "Time: ") {
		r.Dots(line)
	}
	switch {
	case strings.HasPrefix(line, "PHPUnit ") && banner().MatchString(line):
		r.Begin()
	case strings.HasPrefix(line, "Tests: ") && strings.Contains(line, ", Assertions: "):
		counts := runlog.Fields(line)
		r.summary(counts["tests"], counts["failures"]+counts["errors"], counts["skipped"]+counts["incomplete"])
	case strings.HasPrefix(line, "OK (") && strings.Contains(line, " assertion"):
		r.summary(runlog.Int(line[len("OK ("):]), 0, 0)
	case line == "No tests executed!":
		r.summary(0, 0, 0)
	case r.failsToLoad(line):
		why, _, _ := strings.Cut(runlog.Head(r.Here(), 3), "\nStack trace:")
		r.Fault(sdk.BuildError, why)
		r.Close()
	case r.Open && runlog.Has(line, "Fatal error: "):
		r.Fault(sdk.Crash, line[strings.Index(line, "Fatal error: "):])
	default:
		r.detail(line)
	}
}

// detail reads a line that neither starts a run nor ends one.
func (r *reader) detail(line string) {
	switch {
	case strings.HasSuffix(line, "%)") && progress().MatchString(line):
		r.planned = runlog.Int(progress().FindStringSubmatch(line)[1])
	case strings.HasSuffix(line, ":") && section().MatchString(line):
		kind := strings.TrimSuffix(section().FindStringSubmatch(line)[1], "s")
		r.failures = kind == "failure" || kind == "error"
	case r.failures && entry().MatchString(line):
		r.failure(line)
	case strings.HasPrefix(line, "  Lines: ") && r.Seen: // the total of --coverage-text
		r.Cover(runlog.Percent(runlog.Between(line, ":", "%")), nil)
	}
}

// failsToLoad spots an error that ends PHPUnit before its first test.
func (r *reader) failsToLoad(line string) bool {
	if strings.HasPrefix(line, "PHP Fatal error: ") && !r.Open {
		return strings.Contains(runlog.Head(r.Here(), 10), "PHPUnit")
	}
	return scan.Starts(line, "PHP Parse error: ", "Parse error: ", "An error occurred inside PHPUnit")
}

func (r *reader) summary(total, failed, skipped int) {
	if skipped == 0 { // a class that is skipped whole is among the planned tests, and not in the total
		r.Expect(total, r.planned)
	}
	r.Sum(total-failed-skipped, failed, skipped)
	r.planned, r.failures = 0, false
	r.Close()
}

// failure reads "1) CartTest::testAdds", the message and the stack.
func (r *reader) failure(line string) {
	m := entry().FindStringSubmatch(line)
	test := sdk.Test{Suite: m[1], Name: m[2]}
	detail := runlog.Until(r.Rest(), func(line string) bool {
		return line == "--" || line == "FAILURES!" || line == "ERRORS!" || entry().MatchString(line)
	})
	runlog.ExplainStack(&test, detail, func(file, _ string) bool { return strings.HasSuffix(file, ".php") }, "/vendor/")
	r.List(test)
	r.Claim()
}
