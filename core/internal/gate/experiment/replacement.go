package experiment

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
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
	// A test that calls what the old source lacks fails there whatever it asserts.
	plain := where(successors, func(d compare.Definition) bool {
		return !compare.Mentions(d.Text, l.newNames()) && !slices.ContainsFunc(t.unfit, d.SameName)
	})
	if l.replacementFails(s, t, test, old, plain) {
		return true, "", nil
	}
	ran := t.loadErrors(s) == "" || t.Of(test).Passed > 0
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
	case byFunction != nil && byFunction.loadErrors(s) == "" && complete && !otherChanges:
		return false, "", nil
	case ran: // it does fail there, for one reason or the other
		return l.replacementFails(s, t, test, old, successors), "it needs a name that is new", nil
	}
	return false, t.cause(), nil
}

// replacementFails looks in a trial for a failure of the test itself, or of a successor.
func (l *Lab) replacementFails(s Subject, t *trial, test result.Test, old *compare.Definition, successors []compare.Definition) bool {
	now, before := compare.Index(s.Now), compare.Index(compare.Follow(s.Before, s.Now))
	if len(t.Failures) < t.Failed {
		return t.Failed > s.Before.Failed
	}
	definitions := l.definitions(t.mix)
	return slices.ContainsFunc(t.Failures, func(failure result.Test) bool {
		if !now.Passed(failure) {
			return false
		}
		if d := compare.Locate(failure, definitions); old != nil && d != nil {
			return slices.ContainsFunc(successors, d.SameName)
		}
		// With no outline, any new test may have taken the place of one that is gone.
		return compare.IDOf(failure) == compare.IDOf(test) || (!now.Lists(test) && !before.Lists(failure))
	})
}

// successors lists the new and changed tests that can have taken an old one's place:
// its own new version, and those that have taken over what it was about.
func (l *Lab) successors(old *compare.Definition) (successors []compare.Definition) {
	if old == nil {
		return nil
	}
	successors = where(l.definitions(mix{}), func(d compare.Definition) bool { return d.SameName(*old) && d.File == old.File })
	isGone, lost := len(successors) == 0, old.Literals
	if !isGone {
		lost = lessAll(old.Literals, successors[0].Literals)
	}
	subjects := l.subjects(old)
	for _, e := range l.testEdits() {
		for _, d := range e.Fresh {
			gained := d.Literals
			if i := slices.IndexFunc(e.Stale, d.SameName); i >= 0 {
				gained = lessAll(gained, e.Stale[i].Literals)
			}
			tookInput := slices.ContainsFunc(gained, func(literal string) bool { return literal != "" && slices.Contains(lost, literal) })
			sameSubject := compare.Mentions(d.Text, subjects)
			standsIn := isGone && (d.Name == old.Name || sameSubject || (len(subjects) == 0 && alike(d, *old)))
			if standsIn || (tookInput && (sameSubject || len(subjects) == 0)) {
				successors = append(successors, d)
			}
		}
	}
	return successors
}

// subjects lists the functions that a test calls, under their new names: those that
// changed or, if it calls none of them, the others in the files that changed.
func (l *Lab) subjects(test *compare.Definition) []string {
	var changed, beside []string
	for _, f := range l.functions() {
		changed = append(changed, compare.ShortName(f.New))
	}
	for _, file := range l.Files {
		if l.isCode(&file) && file.New != nil && file.New.Outline != nil {
			for _, f := range file.New.Outline.Functions {
				beside = append(beside, compare.ShortName(&f))
			}
		}
	}
	isCalled := func(name string) bool { return compare.IndexWord(test.Text, name) >= 0 }
	if called := where(changed, isCalled); len(called) > 0 {
		return called
	}
	return where(beside, isCalled)
}

func lessAll(items, others []string) []string {
	return where(items, func(item string) bool { return !slices.Contains(others, item) })
}

// alike reports whether two tests have most of their words in common, their names aside.
func alike(a, b compare.Definition) bool {
	one, other := compare.Words(strings.Replace(a.Text, a.Name, "", 1)), compare.Words(strings.Replace(b.Text, b.Name, "", 1))
	shared := sharedWords(one, other)
	return 3*shared >= 2*(len(one)+len(other)-shared)
}

// runOnOldSource runs the new tests on the source as it was.
func (l *Lab) runOnOldSource(ctx context.Context, s Subject, only []sdk.Selection) (*trial, error) {
	n := l.names()
	return l.runFitted(ctx, s, fitting{stage: stageProof, tests: l.oldSource(), other: l.baseline(), lacks: slices.Concat(n.come, n.resigned, l.newNames())}, only)
}
