package experiment

import (
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// The stages that progress shows.
const (
	stageOldTests = "old tests"
	stageProof    = "proof"
	stageControl  = "control"
)

// outcome is a trial of a mix. Its tests have the ids that they have in the round.
type outcome struct {
	*result.Suite
	compare.Run
	trial       trial.Result
	mix         mix
	only        []sdk.Selection
	definitions []compare.Definition // of the tests in the mix's changed files
	loadErrors  string               // what it says of the files that did not build or load
	// failsUnnamed says that more fails than in the round, with no test named for
	// it. Some runners only count, and some die of a test's exception.
	failsUnnamed bool
	// unfit holds the tests that were taken out because they do not build with the mix's source.
	unfit []compare.Definition
}

func (l *lab) run(stage string, m mix, only []sdk.Selection) *outcome {
	return l.repeat(0, stage, m, only)
}

// repeat makes a trial for the nth time over.
func (l *lab) repeat(n int, stage string, m mix, only []sdk.Selection) *outcome {
	return l.outcomeOf(l.try(trial.Spec{Stage: stage, Edits: m.files(), Only: only, Repeat: n}), m, only)
}

func (l *lab) outcomeOf(r trial.Result, m mix, only []sdk.Selection) *outcome {
	run := compare.Follow(&r.Run.Suite, &l.Now)
	diedMidway := run.Passed > 0 && len(run.Failures) == 0 && r.HasError(result.RunCrash, result.RunCutOff)
	return &outcome{
		Suite: run, Run: compare.Index(run), trial: r, mix: m, only: only, definitions: l.definitions(m), loadErrors: l.loadErrors(run),
		failsUnnamed: diedMidway || (len(run.Failures) < run.Failed && run.Failed > l.Now.Failed),
	}
}

// loadErrors allows for runners that report a file which does not load as a failed test, which no other run has.
func (l *lab) loadErrors(run *result.Suite) string {
	var messages []string
	for _, e := range run.Errors {
		if e.Kind != result.RunCoverage {
			messages = append(messages, e.Message)
		}
	}
	for _, test := range run.Failures {
		isUnknown := !l.now.Lists(test) && !l.before.Lists(test)
		if isUnknown && l.now.Named && l.before.Named {
			messages = append(messages, test.Name+"\n"+text.OrEmpty(test.Message))
		}
	}
	return strings.Join(messages, "\n")
}

// wholeSuite stands for a failure that no test is named for.
func (l *lab) wholeSuite() []result.Test {
	return []result.Test{{Name: "the " + l.Suite.Name + " suite", Status: result.Failed}}
}

// cause says why a trial did not go through.
func (o *outcome) cause() string {
	if len(o.Errors) == 0 {
		return o.withObstacle("a file of tests did not load")
	}
	return o.withObstacle(text.Headline(o.Errors[0].Message))
}

func (o *outcome) withObstacle(cause string) string {
	return strings.TrimSuffix(cause+"; "+o.trial.Obstacle, "; ")
}

// copyFault says why tests that pass in the workspace did not in this trial.
func (o *outcome) copyFault(tests []result.Test) string {
	return o.withObstacle(text.Subject(compare.Names(tests), "does", "do") + " not pass in a copy of the workspace")
}

// skippedByCopy lists the tests that pass in the round, and may have skipped themselves in a trial for want of what it refused.
func (l *lab) skippedByCopy(o *outcome) []result.Test {
	return list.Where(o.Suite.Tests, func(test result.Test) bool {
		return o.trial.Obstacle != "" && test.Status == result.Skipped && l.now.Of(test).Skipped == 0 && l.now.Passed(test)
	})
}

// verify returns those of a trial's failures that the copy is not to blame for, or else why there are
// none. It runs them on the round's own tree there, unless all signs are that tests work in the copy.
func (l *lab) verify(o *outcome, failures []result.Test) (verified []result.Test, cause string) {
	inDoubt := o.trial.Doubtful || o.failsUnnamed || o.trial.HasError(result.RunTimeout)
	if len(failures) == 0 || (!inDoubt && !l.thorough) {
		return failures, ""
	}
	control := l.run(stageControl, mix{}, o.only)
	if verified = list.Where(failures, control.betterThan(o)); len(verified) == 0 {
		return nil, control.copyFault(failures)
	}
	return verified, ""
}

// failingAgain repeats a trial, and returns those of its failures that come again, or else why there are none.
func (l *lab) failingAgain(o *outcome, failures []result.Test) (_ []result.Test, cause string) {
	repeats := 1
	if l.thorough {
		repeats = confirmations
	}
	for n := 1; n <= repeats && len(failures) > 0; n++ {
		flaky, steady := list.Split(failures, l.repeat(n, stageProof+", again", o.mix, o.only).betterThan(o))
		l.flaky, failures = append(l.flaky, flaky...), steady
		if len(steady) == 0 {
			return nil, text.Subject(compare.Names(flaky), "fails", "fail") + " only at times without the change"
		}
	}
	return failures, ""
}

// failsAs tells the tests that do as badly in this trial as in the first.
func (o *outcome) failsAs(first *outcome) func(result.Test) bool {
	return func(test result.Test) bool {
		if !first.Lists(test) {
			return o.Of(test).Passed == 0 && o.Failed >= first.Failed && (first.Whole || !o.Whole)
		}
		return o.Of(test).Failed >= first.Of(test).Failed && o.Of(test).Passed <= first.Of(test).Passed
	}
}

// betterThan tells the tests that pass in this trial, of those that did not in another.
func (o *outcome) betterThan(other *outcome) func(result.Test) bool {
	return func(test result.Test) bool {
		switch {
		case !o.Lists(test):
			return o.Whole && (o.Failed < other.Failed || !other.Whole)
		case other.Of(test).Failed == 0:
			return o.Of(test).Passed > 0
		}
		return o.Of(test).Failed < other.Of(test).Failed && o.Of(test).Ran() > 0
	}
}
