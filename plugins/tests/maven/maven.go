// Package maven reads what Maven prints when Surefire or Failsafe runs tests.
package maven

import (
	"cmp"
	"context"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin names only the failures; Surefire's JUnit XML names every test.
var Plugin = &sdk.Adapter{
	Name:  "maven",
	Doc:   "Maven's console output",
	Parse: parse,
}

// failure is "adds(shop.CartTest)", "shop.CartTest.adds" or "adds", by Surefire's version, and then a time.
var failure = scan.Regexp(`^(.+?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)

type reader struct {
	runlog.Console
	building bool       // a build has begun, and has not said how it ended
	class    string     // whose results are being printed
	failures []sdk.Test // those of this module
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	var r reader
	r.Read(output.Text, r.line, "Tests run: ", "[INFO] Scanning for projects", "[INFO] BUILD ", "[ERROR] Failed to execute goal")
	r.Add(&sdk.Run{Tests: r.failures})
	return r.Result(), nil
}

func (r *reader) line(whole string) {
	line, isError := whole, strings.HasPrefix(whole, "[ERROR] ")
	if isError || scan.Starts(whole, "[INFO] ", "[WARNING] ") {
		_, line, _ = strings.Cut(whole, " ")
	}
	switch {
	case whole == "[INFO] Scanning for projects...":
		r.Begin()
		r.building = true
	case whole == "[INFO] BUILD SUCCESS" || whole == "[INFO] BUILD FAILURE":
		r.building = false
		r.Close()
	case strings.HasPrefix(line, "Tests run: ") && strings.Contains(line, ", Errors: "):
		r.totals(line)
	case strings.HasSuffix(line, "!") && failure().MatchString(line):
		r.failure(failure().FindStringSubmatch(line)[1], r.Rest())
	case isError, strings.HasPrefix(line, "The forked VM terminated"): // with failures ignored, the build still succeeds
		r.errorLine(line)
	case strings.HasPrefix(whole, "[INFO] ") && strings.HasSuffix(line, ". SKIPPED") && len(r.Errors) == 0:
		r.Fault(sdk.CutOff, "Maven did not build "+strings.TrimRight(strings.TrimSuffix(line, "SKIPPED"), ". "))
	}
}

func (r *reader) errorLine(line string) {
	switch {
	case strings.HasPrefix(line, "COMPILATION ERROR"):
		r.Fault(sdk.BuildError, "the code did not compile:", errorLines(r.Rest()))
		r.Claim()
	case runlog.Has(line, "The forked VM terminated", "There was a timeout", "There was an error in the forked process"):
		r.crash(line)
	case strings.HasPrefix(line, "There are test failures") && !r.Red():
		r.crash("Surefire failed outside the tests:\n" + runlog.Head(r.Rest(), 3))
	case scan.Starts(line, "Failed to execute goal ", "The build could not read "):
		r.goalFailed(line)
	}
}

// errorLines returns the first errors in the text.
func errorLines(text string) string {
	var lines []string
	for _, line := range runlog.Lines(runlog.Until(text, func(line string) bool { return runlog.Has(line, "BUILD FAILURE", "[Help 1]") })) {
		if rest, ok := strings.CutPrefix(line, "[ERROR] "); ok {
			lines = append(lines, rest)
		}
	}
	return runlog.Head(strings.Join(lines, "\n"), 10)
}

// totals reads a class's line, which has a time, or a module's, which has none.
func (r *reader) totals(line string) {
	if _, rest, isClass := strings.Cut(line, "Time elapsed: "); isClass {
		_, class, _ := strings.Cut(rest, "- in ")
		r.class = runlog.Title(class)
		r.Claim()
		return
	}
	counts := runlog.Fields(line)
	failed, skipped := counts["failures"]+counts["errors"], counts["skipped"]
	if failed == 0 && counts["flakes"] > 0 { // they passed when they were run again
		r.failures = nil
	}
	r.Add(&sdk.Run{Passed: max(0, counts["tests run"]-failed-skipped), Failed: failed, Skipped: skipped, Tests: r.failures})
	r.Claim()
	r.failures, r.Open = nil, r.building
}

func (r *reader) failure(id, rest string) {
	test := sdk.Test{Suite: r.class, Name: strings.TrimPrefix(id, r.class+".")}
	if name, class, ok := strings.Cut(strings.TrimSuffix(id, ")"), "("); ok && class == cmp.Or(r.class, class) && class != "" {
		test.Suite, test.Name = class, name
	}
	for _, earlier := range r.failures[max(0, len(r.failures)-20):] {
		if earlier.Suite == test.Suite && earlier.Name == test.Name { // a rerun
			return
		}
	}
	trace := runlog.UntilAny(rest, "", "[INFO]", "[ERROR]")
	message, _, _ := strings.Cut(trace, "\tat ")
	test.Message = runlog.Message(message)
	_, frame, _ := strings.Cut(trace, "at "+test.Suite+".")
	test.File, test.Line, _ = runlog.CutPlace(runlog.Between(frame, "(", ")"))
	r.failures = append(r.failures, test)
}

func (r *reader) crash(line string) {
	if len(r.Errors) == 0 {
		r.Fault(sdk.Crash, line)
	}
	if !r.building {
		r.Close()
	}
}

// goalFailed records why a build failed, unless its tests or an earlier error explain it.
func (r *reader) goalFailed(line string) {
	r.Close()
	switch {
	case len(r.Errors) > 0 || r.Failed > 0 && runlog.Has(line, "surefire", "failsafe"):
	case strings.Contains(line, "Coverage checks have not been met"):
		r.Fault(sdk.CoverageError, line)
	default:
		r.Fault(sdk.BuildError, cmp.Or(errorLines(r.Here()), line))
	}
}
