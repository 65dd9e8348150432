package experiment

import (
	"context"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
)

// confirmations is how many more times an accused test must fail, and must pass in the control.
const confirmations = 2

// confirm returns the suspects that fail in a trial each time, and pass each time in
// a control tree. The others are flaky, or fail because of the copy.
func (l *Lab) confirm(ctx context.Context, s Subject, t *trial, control mix, suspects []result.Test, out *rules.OldTests) ([]result.Test, error) {
	for range confirmations {
		if len(suspects) == 0 {
			break
		}
		again, err := l.rerun(ctx, stageOldTests+", again", s, t.mix, t.only)
		if err != nil {
			return nil, err
		}
		failsAgain := func(test result.Test) bool { return again.fails(test, t) }
		out.Flaky = append(out.Flaky, namesOf(where(suspects, func(test result.Test) bool { return !failsAgain(test) }))...)
		if suspects = where(suspects, failsAgain); len(suspects) == 0 {
			break
		}
		sound, err := l.rerun(ctx, "control", s, control, t.only)
		if err != nil {
			return nil, err
		}
		holds := func(test result.Test) bool { return sound.betterThan(t, test) }
		if doubted := where(suspects, func(test result.Test) bool { return !holds(test) }); len(doubted) > 0 {
			out.Unchecked = l.copyFault(doubted)
		}
		suspects = where(suspects, holds)
	}
	return suspects, nil
}

// fails reports whether a test does as badly in this trial as in the first.
func (t *trial) fails(test result.Test, first *trial) bool {
	if !first.Lists(test) {
		return t.Of(test).Passed == 0 && t.Failed >= first.Failed && (first.Whole || !t.Whole)
	}
	return t.Of(test).Failed >= first.Of(test).Failed && t.Of(test).Passed <= first.Of(test).Passed
}

// betterThan reports whether a test that did not pass in another trial does so in this one.
func (t *trial) betterThan(other *trial, test result.Test) bool {
	switch {
	case !t.Lists(test):
		return t.Whole && (t.Failed < other.Failed || !other.Whole)
	case other.Of(test).Failed == 0:
		return t.Of(test).Passed > 0
	}
	return t.Of(test).Failed < other.Of(test).Failed && t.Of(test).Ran() > 0
}
