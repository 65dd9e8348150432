package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

const nameTheTests = `add tests "unit" { command = ["PROGRAM", "ARGUMENT"] } to ` + config.FileName

// CheckupOfTests says of each suite whether its run, which is in e, would hold up every round.
func CheckupOfTests(e Evidence) (items []result.CheckupItem) {
	if len(e.Suites) == 0 {
		return []result.CheckupItem{{Topic: "tests", Status: result.CheckFailed, Detail: "no test command was found", Fix: new(nameTheTests)}}
	}
	runs := e.Suites
	anyRuns := slices.ContainsFunc(runs, func(s Suite) bool { return compare.Index(&s.Now).Whole })
	for i := range runs {
		e.Suites = runs[i : i+1]
		s, run := runs[i].Suite, &runs[i].Now
		command := strings.Join(s.Command, " ")
		item := result.CheckupItem{Topic: "tests", Name: &s.Name, Status: result.CheckPassed, Detail: command + ": " + run.Summary(), DurationMs: run.DurationMs}
		if reasons := tests(&e).Reasons; len(reasons) > 0 {
			item.Status, item.Detail, item.Fix = result.CheckFailed, command+": "+reasons[0].Message, new(adviseUser(reasons[0], run))
		}
		// A round sets such a project aside, until a change touches it.
		isAside := compare.HasError(run, result.RunNoTests) || (s.Dir != "" && !compare.Index(run).Whole)
		if isAside && anyRuns && s.Ecosystem != "" {
			item.Status = result.CheckUnchecked
		}
		items = append(items, item)
	}
	return items
}

// adviseUser rewords a reason's fix, which is meant for an agent that has changed something.
func adviseUser(reason result.Reason, run *result.Suite) string {
	const mostNames = 10
	switch reason.Code {
	case codes.TestsFailed.String():
		if len(run.Failures) > mostNames || run.Passed == 0 {
			return "install or start what the tests need, or else mend them"
		}
		quoted := list.Map(compare.Names(run.Failures), strconv.Quote)
		return fmt.Sprintf("mend that, or add gate { known_failures = [%s] } to %s", strings.Join(quoted, ", "), config.FileName)
	case codes.TestsTimedOut.String():
		return `find what hangs, or add timeouts { tests = "30m" } to ` + config.FileName
	case codes.BuildFailed.String(), codes.TestsBroken.String(), codes.NoTests.String():
		return "install what the tests need; if the command is wrong, " + nameTheTests
	}
	return reason.Fix
}
