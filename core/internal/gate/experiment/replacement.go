package experiment

import (
	"slices"
	"sync"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/result"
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
	f := failures{outcome: o, tests: where(o.Failures, l.now.Passed)}
	if o.failsUnnamed {
		f.tests = l.wholeSuite()
	}
	// A test that cannot pass in the copy would fail on any source, however loose it is.
	if len(f.tests) > 0 {
		f.control = l.run(stageControl, mix{}, o.only)
		f.tests, f.doubted = split(f.tests, f.control.betterThan(o))
	}
	for _, test := range f.tests {
		f.defined = append(f.defined, compare.Locate(test, o.definitions))
	}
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
	markedFailing := slices.ContainsFunc(successors, func(d compare.Definition) bool { return d.Failing && !old.Failing && d.SameName(*old) })
	if !r.needed || markedFailing || (old != nil && len(successors) == 0) {
		return weighed{}
	}
	whole := r.onOldSource()
	// One that passes there has only followed a new signature if it kept all that it had.
	if old != nil && whole.Of(test).Passed > 0 && whole.Of(test).Failed == 0 {
		successors = where(successors, func(d compare.Definition) bool { return !d.SameName(*old) || r.keepsAll(d, *old) })
	}
	// A test that calls what the old source lacks fails there whatever it asserts.
	plain := where(successors, func(d compare.Definition) bool {
		return !compare.Mentions(d.Text, r.NewNames()) && !slices.ContainsFunc(whole.unfit, d.SameName)
	})
	ran := whole.loadErrors == "" || whole.Of(test).Passed > 0
	switch {
	case r.replaces(whole, test, old, plain):
		return weighed{tells: true}
	case slices.ContainsFunc(whole.doubted, func(d result.Test) bool { return whole.failsUnnamed || compare.IDOf(d) == compare.IDOf(test) }):
		return weighed{copyFault: whole.control.copyFault([]result.Test{test})}
	case ran && len(plain) == len(successors):
		return weighed{}
	}
	// New functions can stand in for the test's subject only if that is gone.
	gone := where(r.Dropped(), func(name string) bool { return r.Renames[name] == "" })
	byFunction, complete := r.byFunction[old == nil || compare.Mentions(old.Text, slices.Concat(r.Names.Resigned, gone))]()
	_, otherChanges := r.BesideFunctions()
	switch {
	case r.replaces(byFunction, test, old, successors):
		return weighed{tells: true}
	case complete && byFunction.loadErrors == "" && !otherChanges:
		return weighed{}
	case ran: // it does fail there, for one reason or the other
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
	for _, f := range where(l.Functions, change.Function.CanBeEmptied) {
		isCalled := f.Signature && slices.ContainsFunc(o.unfit, func(d compare.Definition) bool { return d.Calls(compare.ShortName(f.Old)) })
		if isCalled && f.Was == f.File.Old && f.Old.Empty != "" && before[f.File.Path].Version == f.Was {
			resigned = append(resigned, f)
			before[f.File.Path] = l.rewrite(f.File, f.Was, nil, []replacement{{f.Old.Body, f.Old.Empty}})
		}
	}
	if len(resigned) == 0 {
		return
	}
	blind := where(l.run(stageProof, l.without(resigned, nil), o.only).Suite.Tests, func(test result.Test) bool {
		old := compare.Locate(test, o.unfit)
		return test.Status == result.Passed && old != nil && !slices.ContainsFunc(l.successors(old), func(d compare.Definition) bool { return l.keepsAll(d, *old) })
	})
	if len(blind) > 0 {
		then := l.run(stageOldTests, before, o.only)
		noticed := where(blind, func(test result.Test) bool { return then.Of(test).Failed > 0 })
		out.Weakened = append(out.Weakened, l.located(l.confirm(then, baseline(l.Set), noticed, out), o.unfit)...)
	}
}
