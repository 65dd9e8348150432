package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// OldTests runs a suite's tests as they were written on the new source, to see
// what the edits to them hide. It returns nil if the edits can hide nothing.
func OldTests(ctx context.Context, b Bench, s Subject) (*rules.OldTests, error) {
	return ask(ctx, b, s, func(l *lab) *rules.OldTests {
		out := l.oldTests()
		if floor := l.missedFloor(); floor != "" {
			out = cmp.Or(out, &rules.OldTests{Partial: true})
			out.Floor = floor
		}
		return out
	})
}

// missedFloor says how the round falls short of the coverage that its runner's settings asked for as they were.
func (l *lab) missedFloor() string {
	settings := mix{}
	for _, e := range l.edits {
		if old, differs := oldTests(l.Set)[e.File.Path]; differs && e.File.TestRole == sdk.SettingsRole {
			settings[e.File.Path] = old
		}
	}
	isMeasured := l.Now.Coverage != nil || (l.Before != nil && l.Before.Coverage != nil)
	if len(settings) == 0 || !isMeasured || len(l.Now.Errors) > 0 {
		return ""
	}
	r := l.try(trial.Spec{Stage: "old settings", Edits: settings.files(), Coverage: true})
	// With fewer tests than the round has, less is covered for that reason alone.
	if len(r.Run.Errors) == 1 && r.HasError(result.RunCoverage) && r.Run.Passed >= l.Now.Passed {
		return text.Headline(r.Run.Errors[0].Message)
	}
	return ""
}

func (l *lab) oldTests() *rules.OldTests {
	only, needed := l.selectOld()
	sourceChanged := slices.ContainsFunc(l.Files, func(f project.File) bool { return f.InSource && f.Role != sdk.DocsRole })
	out := new(rules.OldTests)
	switch {
	case len(l.TestEdits) == 0 || !l.now.Whole:
		return nil
	case l.Before == nil:
		l.giveUp(out, nil, cmp.Or(l.NoBefore, "there is no baseline run"))
		return out
	case l.mayBeMended():
		only = nil
	case !needed || !sourceChanged:
		return nil
	}
	o := l.runOldTests(only)
	out.Run, out.Partial = o.Suite, only != nil
	bent, broken := l.sortFailures(o)
	l.judgeBent(o, slices.DeleteFunc(bent, l.wentWithItsCode), out)
	l.judgeBroken(o, slices.DeleteFunc(broken, l.wentWithItsCode), out)
	l.judgeUnfit(o, out)
	out.OnlyValues = !slices.ContainsFunc(l.edits, cutsCode)
	if len(out.Bent)+len(out.Weakened) == 0 {
		l.judgeTheRest(o, out)
	}
	return out
}

// runOldTests allows for renamed and moved source: a test that differs only in such a name is as it was written.
func (l *lab) runOldTests(only []sdk.Selection) *outcome {
	m := oldTests(l.Set)
	for _, e := range l.TestEdits {
		if e.File.New == nil && len(e.Stale) > 0 && list.All(e.Stale, func(d compare.Definition) bool { return d.Retired }) {
			delete(m, e.File.Path)
		}
	}
	m = l.renamed(m, l.Renames)
	// Types, fields and constants are in no outline, but a compiler names them.
	if complaint := l.run(stageOldTests, m, only).loadErrors; complaint != "" {
		named := list.Where(slices.Concat(l.Names.Gone, l.Names.Unimported), func(name string) bool { return compare.HasWord(complaint, name) })
		m = l.renamed(l.withNewImports(m), l.RenamesOf(named))
	}
	o := l.runFitted(fitting{stage: stageOldTests, tests: m, lacks: slices.Concat(l.Names.Gone, l.Names.Resigned, l.Dropped())}, only)
	o.unfit = slices.DeleteFunc(o.unfit, func(d compare.Definition) bool { return l.wentWithItsCode(result.Test{Name: d.Name, File: &d.File}) })
	return o
}

func (l *lab) wentWithItsCode(test result.Test) bool {
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool { return e.IsRetired(test) })
}

// sortFailures lists the tests that do not pass as they were written, though they do
// not fail in the round: those that had not passed at the baseline, and those that had.
func (l *lab) sortFailures(o *outcome) (bent, broken []result.Test) {
	if o.failsUnnamed && l.mayBeMended() {
		return l.wholeSuite(), nil
	} else if o.failsUnnamed {
		return nil, l.wholeSuite()
	}
	for _, test := range o.Failures {
		switch mended := l.now.Of(test).Failed < l.before.Of(test).Failed; {
		case l.now.Of(test).Failed >= o.Of(test).Failed:
		case l.before.Passed(test) && !mended:
			broken = append(broken, test)
		case mended || !l.before.Whole:
			bent = append(bent, test)
		}
	}
	if len(bent) == 0 && o.Named {
		// To be skipped or left out as it was written is not to pass.
		bent = list.Where(l.mended, func(test result.Test) bool { return l.now.Of(test).Passed > 0 && o.Of(test).Ran() == 0 })
	}
	return bent, broken
}

func (l *lab) judgeBent(o *outcome, suspects []result.Test, out *rules.OldTests) {
	// A failing test that was rewritten and no longer builds as it was has not been made to pass.
	rewritten := list.Where(l.mended, func(test result.Test) bool { return l.now.Passed(test) && compare.Defines(o.unfit, test) })
	// One that failed at the baseline too, and no longer runs, is lost whatever a rerun would show.
	lost, suspects := list.Split(suspects, func(test result.Test) bool {
		return l.now.Named && l.before.Of(test).Failed > 0 && l.now.Of(test).Ran() == 0
	})
	out.Bent = slices.Concat(l.located(rewritten, nil), l.located(append(l.confirm(o, mix{}, suspects, out), lost...), o.definitions))
}

func (l *lab) judgeBroken(o *outcome, broken []result.Test, out *rules.OldTests) {
	replacements := l.replacements()
	var changed, suspects []result.Test
	for _, test := range broken {
		definition := compare.Locate(test, o.definitions)
		switch found := replacements.weigh(test, definition); {
		case found.tells && !l.abandonsSubject(definition), replacements.movesWithProvenChange(definition):
			changed = append(changed, test)
		case found.copyFault != "":
			l.giveUp(out, []result.Test{test}, found.copyFault)
		case found.cause != "" && !found.tells:
			out.Unchecked = test.Name + " fails as it was written, and its new version could not be run on the old source: " + found.cause
		default:
			suspects = append(suspects, test)
		}
	}
	out.Traded, out.Unneeded = l.traded(o, changed)
	out.Changed = l.located(apartFrom(changed, out.Traded), o.definitions)
	out.Weakened = l.located(l.confirm(o, baseline(l.Set), append(suspects, out.Traded...), out), o.definitions)
}

// confirmations is how many more times an accused test must fail, and must pass in the control.
const confirmations = 2

// confirm returns the suspects that fail in a trial each time, and pass each time in
// a control tree. The others are flaky, or fail because of the copy.
func (l *lab) confirm(o *outcome, control mix, suspects []result.Test, out *rules.OldTests) []result.Test {
	for n := 1; n <= confirmations && len(suspects) > 0; n++ {
		failing, flaky := list.Split(suspects, l.repeat(n, stageOldTests+", again", o.mix, o.only).failsAs(o))
		out.Flaky = append(out.Flaky, compare.Names(flaky)...)
		if len(failing) == 0 {
			return nil
		}
		sound := l.repeat(n-1, stageControl, control, o.only)
		var doubted []result.Test
		if suspects, doubted = list.Split(failing, sound.betterThan(o)); len(doubted) > 0 {
			l.giveUp(out, doubted, sound.copyFault(doubted))
		}
	}
	return suspects
}

// judgeTheRest weighs what kept tests from running as they were written.
func (l *lab) judgeTheRest(o *outcome, out *rules.OldTests) {
	if skipped := l.skippedByCopy(o); len(skipped) > 0 {
		l.giveUp(out, skipped, o.copyFault(skipped))
	}
	if o.loadErrors == "" {
		if len(o.unfit) > 0 && !out.Blocked {
			out.Unchecked = text.Subject(compare.DefinedNames(o.unfit), "no longer builds as it was written", "no longer build as they were written")
		}
		return
	}
	ranNone := l.Before.Passed+l.Before.Failed+o.Suite.Passed+o.Failed == 0
	editsOld := slices.ContainsFunc(l.edits, func(e change.TestEdit) bool { return e.File.TestRole == sdk.TestRole && len(e.Old) > 0 })
	if ranNone && !o.trial.HasError(result.RunBuild) && !editsOld && !l.BeforeInDoubt {
		return // a project that had no tests to run has none to bend
	}
	cause := "the old tests do not all run on the new source: " + o.cause()
	// Old tests of a changed API may no longer build. That is no excuse for those that did not build before either.
	isExcused := l.before.Whole && !l.mendedByEdit(o)
	switch {
	case o.trial.HasError(trial.NotRun, result.RunTimeout):
		l.giveUp(out, nil, cause)
	case (!isExcused || o.trial.Doubtful) && l.run(stageControl, mix{}, nil).loadErrors != "":
		l.giveUp(out, nil, cause)
	case !isExcused:
		out.Unchecked, out.Blocked, out.Broken = "", false, o.Errors[0].Message
	case !out.Blocked:
		out.Unchecked = cause
	}
}

// mendedByEdit reports whether a test that failed at the baseline did not get to run
// in a trial, and may owe its pass to an edit: to itself, or to what any test can use.
func (l *lab) mendedByEdit(o *outcome) bool {
	return len(o.Errors) > 0 && slices.ContainsFunc(l.mended, func(test result.Test) bool {
		return o.Of(test).Passed == 0 && slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
			return e.Beside || compare.Defines(e.Stale, test)
		})
	})
}

// located gives each test the place of its new version, or else of the file that had its old one.
func (l *lab) located(tests []result.Test, old []compare.Definition) (placed []result.Test) {
	for _, test := range tests {
		now := compare.Locate(test, l.Tests)
		if was := compare.Locate(test, old); was != nil {
			test.File, test.Line, now = &was.File, nil, list.Find(l.Tests, was.SameName)
		}
		if now != nil {
			test.File, test.Line = &now.File, &now.First
		}
		placed = append(placed, test)
	}
	return placed
}
