package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

func (r *Round) newLab() *experiment.Lab {
	lab := &experiment.Lab{
		Runner: r.runner(r.layout), Work: r.work, Suites: r.suites, Files: r.files, IsWork: r.isWork,
		Progress: r.progress, Thorough: r.evidence.Gate.Proof == rules.ProofRequired,
	}
	if len(r.moves) > 0 {
		lab.RealChanges = r.changes
	}
	return lab
}

// experiment gathers the evidence that the round's own run cannot give.
func (r *Round) experiment(ctx context.Context, lab *experiment.Lab, subjects []experiment.Subject) (err error) {
	e := &r.evidence
	if err := r.splitComments(ctx, subjects); err != nil {
		return err
	}
	e.Edits = lab.TestEdits()
	noBefore := ""
	for i, s := range subjects {
		if s.Before == nil && r.needsBase(s) {
			if subjects[i].Before, noBefore, err = lab.Base(ctx, r.moves.before(s.Suite)); err != nil {
				return err
			}
		}
	}
	subjects = r.setAside(subjects)
	r.setSuites(subjects)
	e.Untested = r.untested(subjects)
	for i, s := range subjects {
		found := &e.Suites[i]
		if found.NoBefore = noBefore; e.Gate.AllowTestEdits {
			continue
		}
		if found.Old, err = lab.OldTests(ctx, s); err != nil {
			return err
		}
		if found.SkippedBySource, err = lab.SkippedBySource(ctx, s); err != nil {
			return err
		}
	}
	if err := r.runChecks(ctx, subjects); err != nil {
		return err
	}
	if e.Proof = r.proofWithoutRuns(lab.ChangesCode()); e.Proof == nil {
		e.Proof, err = lab.Prove(ctx, subjects, e.Kind, r.Reader.Config.Timeouts.Proof)
	}
	return err
}

// splitComments finds the source files whose comments are run as tests: a runner names
// a test after the file, or gives it as the suite though it defines no test.
func (r *Round) splitComments(ctx context.Context, subjects []experiment.Subject) error {
	for i, f := range r.files {
		if f.Role != sdk.SourceRole {
			continue
		}
		definesNone := len(compare.Definitions(f.Path, f.New)) == 0
		hasExamples := slices.ContainsFunc(subjects, func(s experiment.Subject) bool {
			name, inside := project.Within(s.Suite.Dir, f.Path)
			isExample := func(t result.Test) bool {
				return strings.HasPrefix(t.Name, name+" ") || (definesNone && t.Suite == name)
			}
			return inside && (slices.ContainsFunc(s.Now.Tests, isExample) || (s.Before != nil && slices.ContainsFunc(s.Before.Tests, isExample)))
		})
		if hasExamples {
			if err := r.files[i].SplitComments(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// needsBase reports whether a suite with no baseline run gets one in the copy. A
// green run that names no test has little to compare, unless a base was asked for.
func (r *Round) needsBase(s experiment.Subject) bool {
	saysLittle := s.Now.Green && len(s.Now.Tests) == 0 && len(r.evidence.Edits) == 0 && r.options.Base == ""
	return len(r.changes) > 0 && !saysLittle
}

// proofWithoutRuns returns the proof where it takes no experiment, or else nil.
func (r *Round) proofWithoutRuns(changesCode bool) *rules.Proof {
	e := &r.evidence
	switch {
	case !rules.OwesProof(e.Kind):
		return &rules.Proof{Status: result.ProofNotNeeded, Cause: fmt.Sprintf("a task of the kind %q owes no proof", e.Kind)}
	case !changesCode && (e.Kind == "" || e.Kind == sdk.RefactorTask):
		return &rules.Proof{Status: result.ProofNotNeeded, Cause: "nothing changed that a test could notice"}
	case e.Gate.Proof == rules.ProofOff:
		return &rules.Proof{Status: result.ProofUnchecked, Cause: `the gate has proof = "off"`}
	case !changesCode:
		return &rules.Proof{Status: result.Unproven, Cause: "nothing changed that a test could notice", Deferred: len(r.isWork) == 0}
	case !rules.TestsHold(e):
		return &rules.Proof{Status: result.ProofUnchecked, Cause: "no proof is sought while the tests fail", Deferred: true}
	}
	return nil
}

// runChecks shows the work to the check plugins.
func (r *Round) runChecks(ctx context.Context, subjects []experiment.Subject) (err error) {
	change := &sdk.Change{Task: r.evidence.Task, Kind: r.evidence.Kind}
	var functions []string
	for _, f := range r.files {
		if !r.isWork[f.Path] {
			continue
		}
		change.Files = append(change.Files, f.ChangedFile)
		for _, c := range compare.Functions(f.Old, f.New) {
			if c.New != nil && f.InSource {
				functions = append(functions, compare.ShortName(c.New))
			}
		}
	}
	if len(change.Files) == 0 {
		return nil
	}
	if change.Related, err = r.layout.Related(ctx, r.files, functions); err != nil {
		return err
	}
	for _, s := range subjects {
		now := compare.Index(s.Now)
		change.Tests = append(change.Tests, forPlugins(s.Now.Tests)...)
		for _, t := range compare.Mended(s.Before, s.Now) {
			if now.Passed(t) {
				t.Status = result.Passed
				change.Mended = append(change.Mended, forPlugins([]result.Test{t})...)
			}
		}
	}
	answers, err := r.Reader.Host.Check(ctx, change)
	for _, a := range answers {
		r.evidence.Notes = append(r.evidence.Notes, rules.Notes{Check: a.Check, Fails: a.Level == "fail", Notes: a.Notes})
	}
	return err
}

func forPlugins(tests []result.Test) []sdk.Test {
	statuses := map[result.Status]sdk.Status{result.Passed: sdk.Passed, result.Failed: sdk.Failed, result.Skipped: sdk.Skipped}
	all := make([]sdk.Test, len(tests))
	for i, t := range tests {
		all[i] = sdk.Test{Suite: t.Suite, Name: t.Name, Status: statuses[t.Status]}
		if t.File != nil {
			all[i].File = *t.File
		}
		if t.Line != nil {
			all[i].Line = *t.Line
		}
		if t.Message != nil {
			all[i].Message = *t.Message
		}
	}
	return all
}
