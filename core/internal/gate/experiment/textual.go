package experiment

import (
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// runNoneOfIt reports whether the witnesses pass with the changed code doing nothing, and with it
// failing. They then tell the old source from the new in some other way, as by reading it as text.
func (s search) runNoneOfIt(found finding, answers []answer) bool {
	at := slices.IndexFunc(s.labs, func(l *lab) bool { return l.Suite.Name == found.suite })
	if at < 0 || slices.ContainsFunc(answers, func(a answer) bool { return a.isWitnessed }) {
		return false
	}
	l := s.labs[at]
	// Probes in the statements would change the very text that such a test looks for.
	tree, err := insertProbes(l.ctx, s.Bench, s.functions, false)
	if err != nil {
		l.abort(err)
		return false
	}
	isProbed := func(f project.File) bool {
		return f.Role == sdk.SourceRole && f.New != nil && !slices.Contains(tree.others, f.Path)
	}
	if len(where(l.Code(), isProbed)) < len(l.Code()) {
		return false
	}
	var empty, fail []int
	onlyBodies := l.isOnlyBodies(tree)
	for _, p := range tree.probes {
		if p.Kind == sdk.FunctionProbe {
			empty = append(empty, p.number)
		}
		if p.Kind == sdk.FunctionProbe || (p.Kind == sdk.FileProbe && !onlyBodies) {
			fail = append(fail, -p.number)
		}
	}
	one := &survey{lab: l, tree: tree, clock: &clock{}}
	only := l.selectAmong(found.witnesses, found.only)
	for _, alter := range [][]int{fail, empty} {
		r := one.runJobs(l.usual(), trial.Job{Only: only, Alter: alter}).Jobs[0]
		run := compare.Index(compare.Follow(&r.Run.Suite, &l.Now))
		isBlind := slices.ContainsFunc(r.Hits, func(hit trial.Hit) bool { return hit.IsStray })
		if isBlind || slices.ContainsFunc(found.witnesses, func(w result.Test) bool { return run.Of(w).Passed == 0 || run.Of(w).Failed > 0 }) {
			return false
		}
	}
	return true
}

// isOnlyBodies reports whether none of the change runs unless a probed function is called.
func (l *lab) isOnlyBodies(tree probed) bool {
	return l.isOnlyFunctions() && len(l.Names.Removed) == 0 && !slices.ContainsFunc(l.Functions, func(f change.Function) bool {
		return f.Signature || !slices.ContainsFunc(tree.probes, func(p probe) bool { return p.Kind == sdk.FunctionProbe && p.function == f.New })
	})
}

// selectAmong selects some tests that were edited, or else falls back on a wider selection.
func (l *lab) selectAmong(tests []result.Test, wider []sdk.Selection) (only []sdk.Selection) {
	for _, test := range tests {
		d := compare.Locate(test, l.Tests)
		at := slices.IndexFunc(l.edits, func(e change.TestEdit) bool { return d != nil && e.File.Path == d.File })
		if at < 0 {
			return wider
		}
		only = append(only, l.selection(l.edits[at], []compare.Definition{*d})...)
	}
	return only
}
