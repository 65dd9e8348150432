// Package maven reads what Maven prints when Surefire or Failsafe runs tests.
package maven

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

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
var failure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)
})

type reader struct {
	runlog.Console
	text     string
	building bool       // a build has begun, and has not said how it ended
	class    string     // whose results are being printed
	failures []sdk.Test // those of this module
}

func parse(_ context.Context, output *sdk.Output) (*sdk.Run, error) {
	if !runlog.Has(output.Text, "Tests run: ", "[INFO] Scanning for projects", "[INFO] BUILD ", "[ERROR] Failed to execute goal") {
		return nil, nil
	}
	r := reader{text: output.Text}
	for at, line := range runlog.Lines(r.text) {
		r.line(at, line)
	}
	r.Add(&sdk.Run{Tests: r.failures})
	return r.Result(r.text), nil
}

func (r *reader) line(at int, whole string) {
	line := withoutLevel(whole)
	isError := strings.HasPrefix(whole, "[ERROR] ")
	switch {
	case whole == "[INFO] Scanning for projects...":
		r.Begin(at, "Maven")
		r.building = true
	case whole == "[INFO] BUILD SUCCESS" || whole == "[INFO] BUILD FAILURE":
		r.building = false
		r.End(at)
	case strings.HasPrefix(line, "Tests run: ") && strings.Contains(line, ", Errors: "):
		r.totals(at, line)
	case strings.HasSuffix(line, "!") && failure().MatchString(line):
		r.failure(failure().FindStringSubmatch(line)[1], runlog.After(r.text, at, whole))
	case isError && strings.HasPrefix(line, "COMPILATION ERROR"):
		r.Fault(sdk.BuildError, "the code did not compile:", errorLines(runlog.After(r.text, at, whole)))
		r.Claim(at)
	case isError && runlog.Has(line, "The forked VM terminated", "There was a timeout", "There was an error in the forked process"),
		strings.HasPrefix(line, "The forked VM terminated"): // with failures ignored, the build still succeeds
		r.crash(at, line)
	case isError && strings.HasPrefix(line, "There are test failures") && !r.Red():
		r.crash(at, "Surefire failed outside the tests:\n"+runlog.Head(runlog.After(r.text, at, whole), 3))
	case isError && runlog.Starts(line, "Failed to execute goal ", "The build could not read "):
		r.goalFailed(at, line)
	case strings.HasPrefix(whole, "[INFO] ") && strings.HasSuffix(line, ". SKIPPED") && len(r.Errors) == 0:
		r.Fault(sdk.CutOff, "Maven did not build "+strings.TrimRight(strings.TrimSuffix(line, "SKIPPED"), ". "))
	}
}

func withoutLevel(line string) string {
	if runlog.Starts(line, "[INFO] ", "[WARNING] ", "[ERROR] ") {
		_, line, _ = strings.Cut(line, " ")
	}
	return line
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
func (r *reader) totals(at int, line string) {
	if _, rest, isClass := strings.Cut(line, "Time elapsed: "); isClass {
		_, class, _ := strings.Cut(rest, "- in ")
		r.class = runlog.Title(class)
		r.Claim(at)
		return
	}
	counts := runlog.Fields(line)
	failed, skipped := counts["failures"]+counts["errors"], counts["skipped"]
	if failed == 0 && counts["flakes"] > 0 { // they passed when they were run again
		r.failures = nil
	}
	r.Add(&sdk.Run{Passed: max(0, counts["tests run"]-failed-skipped), Failed: failed, Skipped: skipped, Tests: r.failures})
	if r.failures = nil; r.building {
		r.Claim(at)
	} else {
		r.End(at)
	}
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
	trace := runlog.Until(rest, func(line string) bool { return line == "" || runlog.Starts(line, "[INFO]", "[ERROR]") })
	message, _, _ := strings.Cut(trace, "\tat ")
	test.Message = runlog.Head(message, runlog.MessageLines)
	if _, frame, ok := strings.Cut(trace, "at "+test.Suite+"."); ok {
		_, place, _ := strings.Cut(frame, "(")
		place, _, _ = strings.Cut(place, ")")
		test.File, test.Line, _ = runlog.CutPlace(place)
	}
	r.failures = append(r.failures, test)
}

func (r *reader) crash(at int, line string) {
	if len(r.Errors) == 0 {
		r.Fault(sdk.Crash, line)
	}
	if !r.building {
		r.End(at)
	}
}

// goalFailed records why a build failed, unless its tests or an earlier error explain it.
func (r *reader) goalFailed(at int, line string) {
	r.End(at)
	switch {
	case len(r.Errors) > 0 || r.Failed > 0 && runlog.Has(line, "surefire", "failsafe"):
	case strings.Contains(line, "Coverage checks have not been met"):
		r.Fault(sdk.CoverageError, line)
	default:
		r.Fault(sdk.BuildError, cmp.Or(errorLines(r.text[at:]), line))
	}
}
