package experiment

import (
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// replacements asks whether what took the place of a test fails on the old source, as the test of a
// deliberate change does. Thousands of tests can ask, so each trial is made and read once.
type replacements struct {
	*lab
	needed      bool
	onOldSource func() failures
	byFunction  map[bool]func() (failures, bool) // by whether new functions are emptied: see runByFunction
}

// failures are those of a trial, for tests that pass in the round.
type failures struct {
	*outcome
	tests   []result.Test
	defined []*compare.Definition // by test; nil where it has none
	doubted []result.Test         // these fail in the control too
	control *outcome
}

func (l *lab) replacements() replacements {
	only, needed := l.selectNew(false)
	r := replacements{lab: l, needed: needed, byFunction: map[bool]func() (failures, bool){}}
	r.onOldSource = sync.OnceValue(func() failures { return l.failuresOf(l.runOnOldSource(only)) })
	for _, empty := range []bool{false, true} {
		r.byFunction[empty] = sync.OnceValues(func() (failures, bool) {
			o, complete := l.runByFunction(only, empty)
			return l.failuresOf(o), complete
		})
	}
	return r
}

func (l *lab) failuresOf(o *outcome) failures {
	if o == nil {
		return failures{}
	}
	f := failures{outcome: o, tests: list.Where(o.Failures, l.now.Passed)}
	if o.failsUnnamed {
		f.tests = l.wholeSuite()
	}
	// A test that cannot pass in the copy would fail on any source, however loose it is.
	if len(f.tests) > 0 {
		f.control = l.run(stageControl, mix{}, o.only)
		f.tests, f.doubted = list.Split(f.tests, f.control.betterThan(o))
	}
	f.defined = list.Map(f.tests, func(test result.Test) *compare.Definition { return compare.Locate(test, o.definitions) })
	return f
}

// weighed is the answer for one test.
type weighed struct {
	tells     bool   // its replacement fails on the old source
	cause     string // why that is not known for sure
	copyFault string // why the copy cannot show it
}

func (r replacements) weigh(test result.Test, old *compare.Definition) weighed {
	successors := r.successors(old)
	isMarkedFailing := func(d compare.Definition) bool { return d.Failing && !old.Failing && d.SameName(*old) }
	hasNoSuccessor := old != nil && len(successors) == 0
	if !r.needed || hasNoSuccessor || slices.ContainsFunc(successors, isMarkedFailing) {
		return weighed{}
	}
	whole := r.onOldSource()
	// One that passes there has only followed a new signature if it kept all that it had.
	if old != nil && whole.OnlyPasses(test) {
		successors = list.Where(successors, func(d compare.Definition) bool { return !d.SameName(*old) || r.keepsAll(d, *old) })
	}
	// A test that calls what the old source lacks fails there whatever it asserts.
	plain := list.Where(successors, func(d compare.Definition) bool {
		return !compare.Mentions(d.Text, r.NewNames()) && !d.IsAmong(whole.unfit)
	})
	switch {
	case r.replaces(whole, test, old, plain):
		return weighed{tells: true}
	case compare.Has(whole.doubted, test) || (whole.failsUnnamed && len(whole.doubted) > 0):
		return weighed{copyFault: whole.control.copyFault([]result.Test{test})}
	case whole.gotTo(test) && len(plain) == len(successors):
		return weighed{}
	}
	return r.weighByFunction(test, old, successors)
}

func (f failures) gotTo(test result.Test) bool { return f.loadErrors == "" || f.Of(test).Passed > 0 }

// weighByFunction is for successors that need a new name, so that the old source as a whole cannot tell.
func (r replacements) weighByFunction(test result.Test, old *compare.Definition, successors []compare.Definition) weighed {
	whole := r.onOldSource()
	// New functions can stand in for the test's subject only if that is gone.
	gone := list.Where(r.Dropped(), func(name string) bool { return r.Renames[name] == "" })
	byFunction, complete := r.byFunction[old == nil || compare.Mentions(old.Text, slices.Concat(r.Names.Resigned, gone))]()
	_, otherChanges := r.BesideFunctions()
	switch {
	case r.replaces(byFunction, test, old, successors):
		return weighed{tells: true}
	case complete && byFunction.loadErrors == "" && !otherChanges:
		return weighed{}
	case whole.gotTo(test): // it does fail there, for one reason or the other
		return weighed{tells: r.replaces(whole, test, old, successors), cause: "it needs a name that is new"}
	}
	return weighed{cause: whole.cause()}
}

// replaces looks among failures for the test itself, or a successor.
func (l *lab) replaces(f failures, test result.Test, old *compare.Definition, successors []compare.Definition) bool {
	for i, failure := range f.tests {
		// With no outline, any new test may have taken the place of one that is gone.
		isSuccessor := compare.IDOf(failure) == compare.IDOf(test) || (!l.now.Lists(test) && !l.before.Lists(failure))
		if old != nil && f.defined[i] != nil {
			isSuccessor = slices.ContainsFunc(successors, f.defined[i].SameName)
		}
		if isSuccessor || f.failsUnnamed {
			return true
		}
	}
	return false
}

// keepsAll reports whether the new version of a test has every word of the old one, or its new name.
func (l *lab) keepsAll(now, old compare.Definition) bool {
	has := compare.Words(now.Text)
	for from, to := range l.Renames {
		has[from] += has[to]
	}
	return compare.Keeps(has, compare.Words(old.Text))
}

// abandonsSubject reports whether an updated test has stopped calling a changed function that no test notices now.
func (l *lab) abandonsSubject(old *compare.Definition) bool {
	return old != nil && slices.ContainsFunc(l.Functions, func(f change.Function) bool {
		isChanged := f.CanBeEmptied() && !f.IsNew() && !f.IsSame()
		calls := func(d compare.Definition) bool { return d.Calls(f.Name()) }
		if !isChanged || !calls(*old) || slices.ContainsFunc(l.successors(old), calls) {
			return false
		}
		o := l.run(stageProof, l.without([]change.Function{f}, nil), nil)
		return o.Whole && o.Failed <= l.Now.Failed
	})
}

// judgeUnfit weighs the tests that no longer build because a function has a new signature.
// One that noticed when that function was emptied, and does not now, was weakened.
func (l *lab) judgeUnfit(o *outcome, out *rules.OldTests) {
	var resigned []change.Function
	before := baseline(l.Set)
	for _, f := range list.Where(l.Functions, change.Function.CanBeEmptied) {
		isCalled := f.Signature && slices.ContainsFunc(o.unfit, func(d compare.Definition) bool { return d.Calls(compare.ShortName(f.Old)) })
		if isCalled && f.Was == f.File.Old && f.Old.Empty != "" && before[f.File.Path].Version == f.Was {
			resigned = append(resigned, f)
			before[f.File.Path] = l.rewrite(f.File, f.Was, nil, []replacement{{f.Old.Body, f.Old.Empty}})
		}
	}
	if len(resigned) == 0 {
		return
	}
	blind := list.Where(l.run(stageProof, l.without(resigned, nil), o.only).Suite.Tests, func(test result.Test) bool {
		old := compare.Locate(test, o.unfit)
		return test.Status == result.Passed && old != nil && !slices.ContainsFunc(l.successors(old), func(d compare.Definition) bool { return l.keepsAll(d, *old) })
	})
	if len(blind) > 0 {
		then := l.run(stageOldTests, before, o.only)
		noticed := list.Where(blind, func(test result.Test) bool { return then.Of(test).Failed > 0 })
		out.Weakened = append(out.Weakened, l.located(l.confirm(then, baseline(l.Set), noticed, out), o.unfit)...)
	}
}

// successors lists the new and changed tests that can have taken an old one's place:
// its own new version, and those that have taken over what it was about.
func (l *lab) successors(old *compare.Definition) (successors []compare.Definition) {
	if old == nil {
		return nil
	}
	successors = list.Where(l.Tests, func(d compare.Definition) bool { return d.SameName(*old) && d.File == old.File })
	isGone, lost := len(successors) == 0, old.Literals
	if !isGone {
		lost = list.Without(old.Literals, successors[0].Literals)
	}
	subjects := l.subjects(old)
	for _, e := range l.TestEdits {
		for _, d := range e.Fresh {
			gained := d.Literals
			if was := list.Find(e.Stale, d.SameName); was != nil {
				gained = list.Without(gained, was.Literals)
			}
			tookInput := slices.ContainsFunc(gained, func(literal string) bool { return literal != "" && slices.Contains(lost, literal) })
			sameSubject := compare.Mentions(d.Text, subjects)
			isLikeIt := d.Name == old.Name || sameSubject || (len(subjects) == 0 && alike(d, *old))
			standsIn := isGone && isLikeIt
			if standsIn || (tookInput && (sameSubject || len(subjects) == 0)) {
				successors = append(successors, d)
			}
		}
	}
	return successors
}

// subjects lists the functions that a test calls, under their new names: those that
// changed or, if it calls none of them, the others in the files that changed.
func (l *lab) subjects(test *compare.Definition) []string {
	if called := list.Where(list.Map(l.Functions, change.Function.Name), test.Calls); len(called) > 0 {
		return called
	}
	beside := list.FlatMap(l.Code(), func(f project.File) []sdk.Function { return compare.OutlineOf(f.New).Functions })
	return list.Where(list.Map(beside, func(f sdk.Function) string { return compare.ShortName(&f) }), test.Calls)
}

// alike reports whether two tests have most of their words in common, their names aside.
func alike(a, b compare.Definition) bool {
	one, other := compare.Words(strings.Replace(a.Text, a.Name, "", 1)), compare.Words(strings.Replace(b.Text, b.Name, "", 1))
	shared := sharedWords(one, other)
	return 3*shared >= 2*(len(one)+len(other)-shared)
}
