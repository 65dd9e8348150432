package experiment

import (
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// replacementTells reports whether what took the place of a test fails on the old
// source, as the test of a deliberate change does. cause says why that is not known.
func (l *Lab) replacementTells(ctx context.Context, s Subject, test result.Test, old *compare.Definition) (tells bool, cause string, err error) {
	only, needed := l.selectNew(s, false)
	successors := l.successors(old)
	markedFailing := slices.ContainsFunc(successors, func(d compare.Definition) bool { return d.Failing && !old.Failing && d.SameName(*old) })
	if !needed || markedFailing {
		return false, "", nil
	}
	if old != nil && len(successors) == 0 {
		return false, "", nil
	}
	t, err := l.runOnOldSource(ctx, s, only)
	if err != nil {
		return false, "", err
	}
	// One that passes there has only followed a new signature if it kept all that it had.
	if old != nil && t.Of(test).Passed > 0 && t.Of(test).Failed == 0 {
		successors = where(successors, func(d compare.Definition) bool { return !d.SameName(*old) || l.keepsAll(d, *old) })
	}
	// A test that calls what the old source lacks fails there whatever it asserts.
	plain := where(successors, func(d compare.Definition) bool {
		return !compare.Mentions(d.Text, l.newNames()) && !slices.ContainsFunc(t.unfit, d.SameName)
	})
	if l.replacementFails(s, t, test, old, plain) {
		return true, "", nil
	}
	ran := t.loadErrors == "" || t.Of(test).Passed > 0
	if ran && len(plain) == len(successors) {
		return false, "", nil
	}
	// New functions can stand in for the test's subject only if that is gone.
	n := l.names()
	subjectGone := old == nil || compare.Mentions(old.Text, slices.Concat(n.resigned, where(n.removed, func(name string) bool { return !l.hasMoved(name) && l.functionRenames()[name] == "" })))
	byFunction, complete, err := l.runByFunction(ctx, s, only, subjectGone)
	_, otherChanges := l.besideFunctions()
	switch {
	case err != nil:
		return false, "", err
	case byFunction != nil && l.replacementFails(s, byFunction, test, old, successors):
		return true, "", nil
	case byFunction != nil && byFunction.loadErrors == "" && complete && !otherChanges:
		return false, "", nil
	case ran: // it does fail there, for one reason or the other
		return l.replacementFails(s, t, test, old, successors), "it needs a name that is new", nil
	}
	return false, t.cause(), nil
}

// keepsAll reports whether the new version of a test has every word of the old one, or its new name.
func (l *Lab) keepsAll(now, old compare.Definition) bool {
	has, renames := compare.Words(now.Text), l.functionRenames()
	for word, n := range compare.Words(old.Text) {
		if has[word]+has[renames[word]] < n {
			return false
		}
	}
	return true
}

// abandonsSubject reports whether an updated test has stopped calling a changed function that no test notices now.
func (l *Lab) abandonsSubject(ctx context.Context, s Subject, old *compare.Definition) (bool, error) {
	successors := l.successors(old)
	for _, f := range where(l.functions(), canBeEmptied) {
		calls := func(d compare.Definition) bool { return compare.IndexWord(d.Text, compare.ShortName(f.New)) >= 0 }
		if old == nil || f.isNew() || f.isSame() || !calls(*old) || slices.ContainsFunc(successors, calls) {
			continue
		}
		m, err := without(ctx, []function{f}, nil)
		if err != nil {
			return false, err
		}
		t, err := l.run(ctx, stageProof, s, m, nil)
		if err != nil || (t.Whole && t.Failed <= s.Now.Failed) {
			return err == nil, err
		}
	}
	return false, nil
}

// judgeUnfit weighs the tests that no longer build because a function has a new signature.
// One that noticed when that function was emptied, and does not now, was weakened.
func (l *Lab) judgeUnfit(ctx context.Context, s Subject, t *trial, out *rules.OldTests) error {
	var resigned []function
	before := l.baseline()
	for _, f := range where(l.functions(), canBeEmptied) {
		isCalled := f.Signature && slices.ContainsFunc(t.unfit, func(d compare.Definition) bool { return compare.IndexWord(d.Text, compare.ShortName(f.Old)) >= 0 })
		if isCalled && f.was == f.file.Old && f.Old.Empty != "" && before[f.file.Path].Version == f.was {
			resigned = append(resigned, f)
			if err := before.rewrite(ctx, f.file, f.was, nil, []replacement{{f.Old.Body, f.Old.Empty}}); err != nil {
				return err
			}
		}
	}
	if len(resigned) == 0 {
		return nil
	}
	emptied, err := without(ctx, resigned, nil)
	if err != nil {
		return err
	}
	now, err := l.run(ctx, stageProof, s, emptied, t.only)
	if err != nil {
		return err
	}
	blind := where(now.Suite.Tests, func(test result.Test) bool {
		old := compare.Locate(test, t.unfit)
		return test.Status == result.Passed && old != nil && !slices.ContainsFunc(l.successors(old), func(d compare.Definition) bool { return l.keepsAll(d, *old) })
	})
	if len(blind) == 0 {
		return nil
	}
	then, err := l.run(ctx, stageOldTests, s, before, t.only)
	if err != nil {
		return err
	}
	weakened, err := l.confirm(ctx, s, then, l.baseline(), where(blind, func(test result.Test) bool { return then.Of(test).Failed > 0 }), out)
	for _, test := range weakened {
		out.Weakened = append(out.Weakened, l.located(test, compare.Locate(test, t.unfit)))
	}
	return err
}

// replacementFails looks in a trial for a failure of the test itself, or of a successor.
func (l *Lab) replacementFails(s Subject, t *trial, test result.Test, old *compare.Definition, successors []compare.Definition) bool {
	failsItself := t.Of(test).Failed > 0 && s.now.Passed(test)
	if t.failsUnnamed(s) || (old == nil && failsItself) {
		return true
	}
	isGone := !s.now.Lists(test)
	for i, d := range l.failingDefinitions(t) {
		failure := t.Failures[i]
		var replaces bool
		if old != nil && d != nil {
			replaces = slices.ContainsFunc(successors, d.SameName)
		} else { // with no outline, any new test may have taken the place of one that is gone
			replaces = compare.IDOf(failure) == compare.IDOf(test) || (isGone && !s.before.Lists(failure))
		}
		if replaces && s.now.Passed(failure) {
			return true
		}
	}
	return false
}

// failingDefinitions returns the definition of each failure of a trial, or nil where it has none.
func (l *Lab) failingDefinitions(t *trial) []*compare.Definition {
	if t.failing == nil {
		definitions := l.definitions(t.mix)
		for _, failure := range t.Failures {
			t.failing = append(t.failing, compare.Locate(failure, definitions))
		}
	}
	return t.failing
}

// runOnOldSource runs the new tests on the source as it was.
func (l *Lab) runOnOldSource(ctx context.Context, s Subject, only []sdk.Selection) (*trial, error) {
	n := l.names()
	return l.runFitted(ctx, s, fitting{stage: stageProof, tests: l.oldSource(), other: l.baseline(), lacks: slices.Concat(n.come, n.resigned, l.newNames())}, only)
}
