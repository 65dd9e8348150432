package experiment

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// witnessesOnlyReadSource reports whether a proof's tests tell the old source from the new without running the change.
func (s search) witnessesOnlyReadSource(found finding, tree probed, answers []answer) bool {
	l := found.lab
	if l == nil || slices.ContainsFunc(answers, func(a answer) bool { return a.isWitnessed }) {
		return false
	}
	// With no probes to clear them, this would cost every proof a build.
	if len(tree.probes) == 0 && !l.testsNameSource() {
		return false
	}
	only := l.selectAmong(found.witnesses, found.only)
	return list.All(found.witnesses, l.runWithTextAlone(found.mix, only).OnlyPasses) || s.passWithNoCall(l, found, only)
}

func (l *lab) testsNameSource() bool {
	return slices.ContainsFunc(l.edits, func(e change.TestEdit) bool {
		return slices.ContainsFunc(l.Code(), func(f project.File) bool { return strings.Contains(project.TextOf(e.File.New), path.Base(f.Path)) })
	})
}

// runningTheChange leaves out the witnesses that fail on a mix only because of its text.
func (l *lab) runningTheChange(witnesses []result.Test, failOn mix, only []sdk.Selection) []result.Test {
	if !l.testsNameSource() {
		return witnesses
	}
	run := l.runWithTextAlone(failOn, only)
	return list.Where(witnesses, func(test result.Test) bool { return !run.OnlyPasses(test) })
}

// runWithTextAlone runs tests where they failed, with the new source added as a comment.
func (l *lab) runWithTextAlone(failOn mix, only []sdk.Selection) compare.Run {
	m := maps.Clone(failOn)
	for _, f := range l.Code() {
		if without, differs := m[f.Path]; differs && f.New != nil && f.New.Outline != nil {
			if v := l.withComment(&f, project.TextOf(without.Version), f.New.Text); v != nil {
				m[f.Path] = written(&f, v)
			}
		}
	}
	return l.run(stageProof, m, only).Run
}

// withComment tries the usual marks of a long comment, until the file's outline takes one for that. It is nil if none fits.
func (l *lab) withComment(f *project.File, code, comment string) *sdk.Version {
	comment = strings.NewReplacer("*/", "* /", "/*", "/ *", "'''", "'' '", "\n=end", "\n =end").Replace(comment)
	for _, marks := range [][2]string{{"/*", "*/"}, {"r'''", "'''"}, {"=begin", "=end"}} {
		v, err := f.Version(l.ctx, code+"\n"+marks[0]+"\n"+comment+"\n"+marks[1]+"\n")
		l.failOn(err)
		isAll := func(span sdk.Span) bool { return span.End > len(code) && span.End-span.Start > len(comment) }
		if v.Outline != nil && slices.ContainsFunc(v.Outline.Comments, isAll) {
			return v
		}
	}
	return nil
}

// passWithNoCall reports whether all of the change is in the bodies of functions that the witnesses do not call.
func (s search) passWithNoCall(l *lab, found finding, only []sdk.Selection) bool {
	// Probes in the statements would change the very text that such a test looks for.
	tree, err := s.insertProbes(false)
	l.failOn(err)
	entries := list.Map(list.Where(tree.probes, func(p probe) bool { return p.Kind == sdk.FunctionProbe }), func(p probe) int { return p.number })
	hasNewHeader := slices.ContainsFunc(s.functions, func(f change.Function) bool {
		return f.Old != nil && compare.Header(f.Was, f.Old) != compare.Header(f.File.New, f.New)
	})
	isOnlyBodies := l.isOnlyFunctions() && len(l.Names.Removed) == 0 && !hasNewHeader
	if !isOnlyBodies || len(entries) == 0 || len(entries) < len(s.functions) {
		return false
	}
	r := l.runJobs(tree, trial.Usual{}, trial.Job{Only: only}).Jobs[0]
	isCalled := slices.ContainsFunc(r.Hits, func(hit trial.Hit) bool { return slices.Contains(entries, hit.Probe) })
	return !isCalled && list.All(found.witnesses, l.outcomeOf(r, nil, only).OnlyPasses)
}
