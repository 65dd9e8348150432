package gate

import (
	"context"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// addBase runs on the base the suites that have no baseline run, and then sets aside those that say nothing of the change.
func (x Examined) addBase(ctx context.Context, e *rules.Evidence, b experiment.Bench) (err error) {
	for i, s := range e.Suites {
		// A green run that names no test has little to compare, unless a base was asked for.
		saysLittle := s.Now.Green && len(s.Now.Tests)+len(e.Edits) == 0 && x.Base == ""
		if s.Before == nil && len(x.tested.changes) > 0 && !saysLittle {
			if e.Suites[i], err = experiment.Base(ctx, b, s, x.plan.moves.Before(s.Suite)); err != nil {
				return err
			}
		}
	}
	kept, warnings := x.setAside(e.Suites)
	e.Suites, e.SuitesAside, e.Warnings = kept, e.SuitesAside+len(e.Suites)-len(kept), slices.Concat(e.Warnings, warnings)
	for _, f := range x.set.Work() {
		isSource := f.Role == sdk.SourceRole && f.New != nil
		isCovered := slices.ContainsFunc(kept, func(s rules.Suite) bool { return x.set.Layout.Covers(s.Suite, f.Path) })
		if isSource && !isCovered && len(x.plan.suites) > 0 {
			e.Untested = append(e.Untested, f.Path)
		}
	}
	return nil
}

func (x Examined) addOldTests(ctx context.Context, e *rules.Evidence, b experiment.Bench) (err error) {
	for i, s := range e.Suites {
		// To go back can hide only what was failing.
		if e.Gate.AllowTestEdits || (e.Returned != "" && s.Before != nil && s.Before.Green) {
			continue
		}
		if e.Suites[i].Old, err = experiment.OldTests(ctx, b, s); err != nil {
			return err
		}
		if e.Suites[i].SkippedBySource, err = experiment.SkippedBySource(ctx, b, s); err != nil {
			return err
		}
	}
	return nil
}

// addProof also tries work that owes no proof if tests came with it, since one may notice a template or a table.
func (x Examined) addProof(ctx context.Context, e *rules.Evidence, b experiment.Bench) (err error) {
	isOwed := x.set.OwesProof()
	isWorthATry := len(e.Edits) > 0 && slices.ContainsFunc(x.set.Code(), func(f project.File) bool { return f.Role != sdk.SourceRole })
	if e.Proof = rules.ProofWithoutRuns(e, !isOwed && !isWorthATry); e.Proof != nil {
		return nil
	}
	e.Proof, err = experiment.Prove(ctx, b, e.Suites, e.Kind)
	if !isOwed && e.Proof.Status != result.Proven {
		e.Proof = &rules.Proof{Status: result.ProofNotNeeded, Cause: rules.NothingToProve}
	}
	return err
}
