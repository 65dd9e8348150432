package experiment

import (
	"context"
	"maps"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

const stageOldTests = "old tests"

// OldTests runs a suite's tests as they were written on the new source, to see
// what the edits to them hide. It returns nil if the edits can hide nothing.
func (l *Lab) OldTests(ctx context.Context, s Subject) (*rules.OldTests, error) {
	s = s.indexed()
	only, needed := l.selectOld(s)
	sourceChanged := slices.ContainsFunc(l.Files, func(f project.File) bool { return f.InSource && f.Role != sdk.DocsRole })
	switch {
	case len(l.testEdits()) == 0 || !s.now.Whole:
		return nil, nil
	case s.Before == nil:
		return &rules.OldTests{Unchecked: "there is no baseline run"}, nil
	case mayBeMended(s):
		only = nil
	case !needed || !sourceChanged:
		return nil, nil
	}
	t, err := l.runOldTests(ctx, s, only)
	if err != nil {
		return nil, err
	}
	out := &rules.OldTests{Run: t.Suite, Partial: only != nil}
	bent, broken := sortFailures(s, t)
	if err := l.judgeBent(ctx, s, t, bent, out); err != nil {
		return nil, err
	}
	if err := l.judgeBroken(ctx, s, t, broken, out); err != nil {
		return nil, err
	}
	if err := l.judgeUnfit(ctx, s, t, out); err != nil {
		return nil, err
	}
	if len(out.Bent)+len(out.Weakened) > 0 {
		return out, nil
	}
	return out, l.judgeTheRest(ctx, s, t, out)
}

// runOldTests allows for renamed and moved source: a test that differs only in such a name is as it was written.
func (l *Lab) runOldTests(ctx context.Context, s Subject, only []sdk.Selection) (*trial, error) {
	n, m := l.names(), l.oldTests()
	if err := l.rename(ctx, m, l.functionRenames()); err != nil {
		return nil, err
	}
	t, err := l.run(ctx, stageOldTests, s, m, only)
	if err != nil {
		return nil, err
	}
	// Types, fields and constants are in no outline, but a compiler names them.
	complaint := t.loadErrors
	m = maps.Clone(m)
	if complaint != "" {
		if err := l.takeNewImports(ctx, m); err != nil {
			return nil, err
		}
	}
	if err := l.rename(ctx, m, l.renames(where(n.gone, func(name string) bool { return compare.IndexWord(complaint, name) >= 0 }), n.come)); err != nil {
		return nil, err
	}
	return l.runFitted(ctx, s, fitting{stage: stageOldTests, tests: m, other: mix{}, lacks: slices.Concat(n.gone, n.resigned, where(n.removed, func(name string) bool { return !l.hasMoved(name) }))}, only)
}

// sortFailures lists the tests that do not pass as they were written, though they do
// not fail in the round: those that had not passed at the baseline, and those that had.
func sortFailures(s Subject, t *trial) (bent, broken []result.Test) {
	if t.failsUnnamed(s) && mayBeMended(s) {
		return wholeSuite(s), nil
	} else if t.failsUnnamed(s) {
		return nil, wholeSuite(s)
	}
	for _, test := range t.Failures {
		switch mended := s.now.Of(test).Failed < s.before.Of(test).Failed; {
		case s.now.Of(test).Failed >= t.Of(test).Failed:
		case s.before.Passed(test) && !mended:
			broken = append(broken, test)
		case mended || !s.before.Whole:
			bent = append(bent, test)
		}
	}
	if len(bent) == 0 && t.Named {
		// To be skipped or left out as it was written is not to pass.
		bent = where(s.mended, func(test result.Test) bool { return s.now.Of(test).Passed > 0 && t.Of(test).Ran() == 0 })
	}
	return bent, broken
}

func (l *Lab) judgeBent(ctx context.Context, s Subject, t *trial, suspects []result.Test, out *rules.OldTests) error {
	// A failing test that was rewritten and no longer builds as it was has not been made to pass.
	for _, test := range s.mended {
		if s.now.Passed(test) && compare.Locate(test, t.unfit) != nil {
			out.Bent = append(out.Bent, l.located(test, nil))
		}
	}
	// One that failed at the baseline too, and no longer runs, is lost whatever a rerun would show.
	isLost := func(test result.Test) bool {
		return s.now.Named && s.before.Of(test).Failed > 0 && s.now.Of(test).Ran() == 0
	}
	confirmed, err := l.confirm(ctx, s, t, mix{}, where(suspects, func(test result.Test) bool { return !isLost(test) }), out)
	for _, test := range append(confirmed, where(suspects, isLost)...) {
		out.Bent = append(out.Bent, l.located(test, compare.Locate(test, l.definitions(t.mix))))
	}
	return err
}

func (l *Lab) judgeBroken(ctx context.Context, s Subject, t *trial, broken []result.Test, out *rules.OldTests) error {
	definitions := l.definitions(t.mix)
	var suspects []result.Test
	for _, test := range broken {
		definition := compare.Locate(test, definitions)
		tells, cause, err := l.replacementTells(ctx, s, test, definition)
		var abandoned bool
		if err == nil && tells {
			abandoned, err = l.abandonsSubject(ctx, s, definition)
		}
		switch {
		case err != nil:
			return err
		case tells && !abandoned:
			out.Changed = append(out.Changed, l.located(test, definition))
		case cause != "" && !tells:
			out.Unchecked = test.Name + " fails as it was written, and its new version could not be run on the old source: " + cause
		default:
			suspects = append(suspects, test)
		}
	}
	confirmed, err := l.confirm(ctx, s, t, l.baseline(), suspects, out)
	for _, test := range confirmed {
		out.Weakened = append(out.Weakened, l.located(test, compare.Locate(test, definitions)))
	}
	return err
}

// judgeTheRest weighs what kept tests from running as they were written.
func (l *Lab) judgeTheRest(ctx context.Context, s Subject, t *trial, out *rules.OldTests) error {
	if t.loadErrors == "" {
		if len(t.unfit) > 0 {
			out.Unchecked = text.Subject(definitionNames(t.unfit), "no longer builds as it was written", "no longer build as they were written")
		}
		return nil
	}
	ranNone := func(run *result.Suite) bool { return run.Passed+run.Failed == 0 }
	editsOld := slices.ContainsFunc(l.editsFor(s), func(e testEdit) bool { return e.file.TestRole == sdk.TestRole && len(e.Old) > 0 })
	if ranNone(s.Before) && ranNone(t.Suite) && !hasError(t.Suite, result.RunBuild) && !editsOld {
		return nil // a project that had no tests to run has none to bend
	}
	out.Unchecked = "the old tests do not all run on the new source: " + t.cause() + l.leftOut()
	// Old tests of a changed API may no longer build. That is no excuse for those that did not build before either.
	excused := hasError(t.Suite, noCopy) || hasError(t.Suite, result.RunTimeout) || (s.before.Whole && !l.mendedByEdit(s, t))
	if excused {
		return nil
	}
	sound, err := l.run(ctx, "control", s, mix{}, nil)
	if err == nil && sound.Whole {
		out.Unchecked, out.Broken = "", t.Errors[0].Message
	}
	return err
}

// mendedByEdit reports whether a test that failed at the baseline did not get to run
// in a trial, and may owe its pass to an edit: to itself, or to what any test can use.
func (l *Lab) mendedByEdit(s Subject, t *trial) bool {
	return len(t.Errors) > 0 && slices.ContainsFunc(s.mended, func(test result.Test) bool {
		return t.Of(test).Passed == 0 && slices.ContainsFunc(l.editsFor(s), func(e testEdit) bool {
			return e.Beside || compare.Locate(test, e.Stale) != nil
		})
	})
}

// located gives a test the place of its new version, or else of the file that had the old one.
func (l *Lab) located(test result.Test, old *compare.Definition) result.Test {
	now := l.definitions(mix{})
	if old != nil {
		now = where(now, old.SameName)
		test.File, test.Line = &old.File, nil
	}
	if len(now) > 0 && old != nil {
		test.File, test.Line = &now[0].File, &now[0].First
	} else if d := compare.Locate(test, now); d != nil {
		test.File, test.Line = &d.File, &d.First
	}
	return test
}

func definitionNames(definitions []compare.Definition) (names []string) {
	for _, d := range definitions {
		names = append(names, d.Name)
	}
	return names
}
