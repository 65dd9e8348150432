package rules

import (
	"testing"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// passingRound is a green round that changed cart.go.
func passingRound(tests ...result.Test) *Evidence {
	run := result.TestRun{Green: true, Counted: true, PassRate: 1, Passed: 1, Tests: append(tests, result.Test{Name: "TestOld", Status: result.Passed})}
	return &Evidence{
		Gate: config.Gate{StallRounds: 1}, Thresholds: config.Mode{PassRate: 1, MaxIterations: 8}, Iteration: 1,
		Suites:  []Suite{{Runs: Runs{Now: result.Suite{TestRun: run}, Before: &result.Suite{TestRun: run}}}},
		Changes: &result.Changes{Files: []result.Change{{Path: "cart.go"}}},
	}
}

func withSlip(line int) *Evidence {
	e := passingRound()
	e.Hook, e.Notes = true, []Notes{{Check: "slips", Notes: []sdk.Note{{Code: "debug_print", Message: "a print was added", File: "cart.go", Line: line}}}}
	return e
}

func TestASlipGoesBackOnce(t *testing.T) {
	first, mark := Decide(withSlip(3))
	if first.Decision != result.Iterate || len(first.Reasons) != 1 || len(first.Warnings) != 0 || first.AsksUser {
		t.Fatalf("the first stop: %s, with %v and the warnings %v", first.Decision, first.Reasons, first.Warnings)
	}
	for name, alter := range map[string]func(*Evidence){
		"it was told, and its line has moved": func(e *Evidence) { e.ToldSlips, e.Earlier = mark.Slips, []record.Mark{mark} },
		"outside a hook":                      func(e *Evidence) { e.Hook = false },
		"the rounds are nearly used up":       func(e *Evidence) { e.Iteration = 7 },
	} {
		e := withSlip(9)
		alter(e)
		if j, _ := Decide(e); j.Decision != result.Proceed || len(j.Warnings) != 1 {
			t.Errorf("%s: %s, with %v and the warnings %v", name, j.Decision, j.Reasons, j.Warnings)
		}
	}
}
