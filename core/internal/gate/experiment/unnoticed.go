package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// seekUse is the proof of a refactor: a test fails when the changed functions are emptied.
func (p *search) seekUse(ctx context.Context) error {
	all := where(p.functions, canBeEmptied)
	if len(all) == 0 {
		p.cause = "there is no changed function that can be emptied"
		return nil
	}
	noticed, err := p.empty(ctx, all, func(Subject, result.Test) bool { return true })
	p.note(all, noticed)
	return err
}

// note records an answer for functions that were emptied together. That one of several is noticed does not say which.
func (p *search) note(emptied []function, noticed *bool) {
	for i, f := range p.functions {
		isOne := slices.ContainsFunc(emptied, func(e function) bool { return e.New == f.New })
		if isOne && noticed != nil && (!*noticed || len(emptied) == 1) {
			p.noticed[i] = noticed
		}
	}
}

// tryEachFunction empties the functions one by one, as long as there is time.
func (p *search) tryEachFunction(ctx context.Context, kind sdk.TaskKind) error {
	open := func() (functions []function) {
		for i, f := range p.functions {
			if p.noticed[i] == nil && canBeEmptied(f) {
				functions = append(functions, f)
			}
		}
		return functions
	}
	cause := p.cause
	defer func() { p.cause = cause }()
	// Where nothing is tested, one run can show it for all.
	if all := open(); len(p.witnesses) == 0 && len(all) > 2 && kind != sdk.RefactorTask && !p.outOfTime() {
		noticed, err := p.empty(ctx, all, func(Subject, result.Test) bool { return false })
		if err != nil {
			return err
		}
		p.note(all, noticed)
	}
	for _, f := range open() {
		if p.outOfTime() {
			break
		}
		// A function that kept the others from building may have hidden the proof.
		proves := func(s Subject, test result.Test) bool {
			d := compare.Locate(test, p.definitions(mix{}))
			callsIt := f.Old == nil && d != nil && compare.IndexWord(d.Text, compare.ShortName(f.New)) >= 0
			return kind == sdk.RefactorTask || (callsIt && p.isTouched(s, test))
		}
		noticed, err := p.empty(ctx, []function{f}, proves)
		if err != nil {
			return err
		}
		p.note([]function{f}, noticed)
	}
	return nil
}

// empty reports whether any test fails when these functions do nothing, or nil if that
// is not known. With no witness yet, the failures that proves accepts become witnesses.
func (p *search) empty(ctx context.Context, functions []function, proves func(Subject, result.Test) bool) (*bool, error) {
	m, err := without(ctx, functions, nil)
	if err != nil {
		return nil, err
	}
	noticed := new(false)
	for _, s := range p.subjects {
		if !slices.ContainsFunc(functions, func(f function) bool { return p.Runner.Layout.SharesLanguage(s.Suite, f.file.Path) }) {
			continue
		}
		selections := [][]sdk.Selection{nil}
		if likely := p.selected[s.Suite.Name]; likely != nil {
			selections = [][]sdk.Selection{likely, nil}
		}
		for _, only := range selections {
			t, err := p.run(ctx, stageProof, s, m, only)
			if err != nil {
				return nil, err
			}
			failures, err := p.verify(ctx, s, t, noticers(s, t))
			if err != nil || len(failures) > 0 {
				if len(p.witnesses) == 0 {
					p.witnesses = where(failures, func(test result.Test) bool { return proves(s, test) })
				}
				return new(true), err
			}
			if t.loadErrors != "" || t.Failed > s.Now.Failed {
				noticed, p.cause = nil, cmp.Or(p.cause, "the tests do not run with the changed functions emptied: "+t.cause())
				break
			}
		}
	}
	return noticed, nil
}
