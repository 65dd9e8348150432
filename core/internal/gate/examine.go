package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// Examined is a round with its evidence. Its methods return changed copies.
type Examined struct {
	*Round
	evidence rules.Evidence
	plan     plan
	tested   tested
	sorted   work
	set      *change.Set // nil if the change was not read
}

// Examine is the pipeline: it plans the suites, runs them, reads the change, and makes the experiments that it calls for.
// The implementers' reports must be among the answers, since the tests that they cite are tried.
func (r *Round) Examine(ctx context.Context, answers ...rules.Answer) (x Examined, err error) {
	x = Examined{Round: r, evidence: r.openingEvidence(), tested: tested{view: r.view}}
	x.evidence.Answers = answers
	if !r.Trusted() {
		return x, nil
	}
	if x.plan, err = r.planSuites(ctx); err != nil || len(x.plan.altered) > 0 {
		x.evidence.Altered = x.plan.altered
		return x, err
	}
	if x.tested, err = r.testUntilSettled(ctx, x.plan); err != nil {
		return x, err
	}
	if r.work == nil {
		x.addRuns(&x.evidence)
		x.evidence.Proof = &rules.Proof{Status: result.ProofUnchecked, Cause: rules.NoBase, Deferred: true}
		x.evidence.Criteria = x.criteria(&x.evidence)
		return x, nil
	}
	inCopy := r.newCopy(x.tested.layout, x.plan.suites, x.tested.began)
	defer inCopy.Close()
	if x, err = x.study(ctx, inCopy); err != nil || !inCopy.Used() {
		return x, err
	}
	// The copy was made from the files on disk, and experiments take time.
	_, wrote, err := r.written(ctx, x.tested.after)
	x.evidence.Moved = append(x.evidence.Moved, r.intrusions(x.tested, wrote)...)
	return x, err
}

// openingEvidence is what is known before anything is run.
func (r *Round) openingEvidence() rules.Evidence {
	e := rules.Evidence{
		Task: r.Task, Kind: cmp.Or(sdk.TaskKind(r.Kind), rules.KindOf(r.Task)), KindStated: r.Kind != "", Hook: r.Hook,
		Terms: r.Terms, Linters: r.Reader.Config.Lints, Gate: r.Reader.Config.Gate, Thresholds: r.thresholds, Altered: r.altered, Open: r.Options.Open,
	}
	e.Gate.AllowTestEdits = e.Gate.AllowTestEdits || r.AllowTestEdits
	e.ToldSlips = list.FlatMap(r.past, func(round record.Entry[record.Round]) []string { return round.Value.Mark.Slips })
	if r.MayIdle {
		e.Gate.RequireChanges = "false"
	}
	if r.baseline != nil && r.Base != "" {
		e.Warnings = []result.Reason{rules.Warning("work", codes.BaseUnused, "use a --task-id that was never begun", "--base is not used, because the task has a baseline")}
	} else if r.baseline == nil && r.ConfigFromBase {
		e.Warnings = r.changedConfig(r.view.changes, "%s differs from %s, whose config was used", "have a person review the change: it applies once it is merged")
	}
	e.Missing = list.Where(r.Deliverables, func(path string) bool { return !exists(r.fromDir(path)) && !exists(filepath.Join(r.root, path)) })
	return e
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// addRuns adds what the runs in the workspace have shown.
func (x Examined) addRuns(e *rules.Evidence) {
	t := x.tested
	e.Suites, e.SuitesAside, e.Dropped, e.Moved = slices.Clone(t.suites), t.aside, t.dropped, t.intruded
	e.Lints = list.Map(t.lints, func(run record.Lint) rules.Lint { return rules.Lint{Now: run} })
}

// step adds one kind of evidence to what the steps before it have found.
type step func(context.Context, *rules.Evidence, experiment.Bench) error

// study reads the change of a round that has been tested, and makes the experiments on it.
func (x Examined) study(ctx context.Context, inCopy trial.Runner) (_ Examined, err error) {
	x.sorted = x.sortWork(ctx, x.tested)
	if x.set, err = x.readChange(ctx); err != nil {
		return x, err
	}
	e := x.evidence
	x.addRuns(&e)
	memory := trial.Remember(&trial.Bounded{Next: inCopy}, x.work.CopyFolder(), func() string { return x.identity(ctx) })
	bench := experiment.Bench{Change: x.set, Runner: memory, Thorough: e.Gate.Proof == rules.ProofRequired, Lines: e.Gate.Lines, ProbeFolder: trial.ProbeFolder(x.work)}
	for _, add := range []step{
		x.addWork, x.addScope, x.addUnseen, x.addTypes, x.addLints, x.addBase, x.addOldTests, x.addNotes, x.addProof, x.addCriteria,
	} {
		bench.Time = x.Reader.Config.Timeouts.Proof
		if !x.Deadline.IsZero() {
			bench.Time = min(bench.Time, time.Until(x.Deadline))
		}
		if err := add(ctx, &e, bench); err != nil {
			return x, err
		}
	}
	if x.Deadline.IsZero() || time.Now().Before(x.Deadline) { // else trials were cut short
		memory.Save()
	}
	e.Confinement = cmp.Or(memory.Confinement, e.Confinement)
	x.evidence = e
	return x, nil
}

// readChange counts as a setting what a command loads, now or as its settings were.
func (x Examined) readChange(ctx context.Context) (*change.Set, error) {
	earlier, err := x.layoutBefore(ctx, x.tested.view, x.tested.layout.Describes)
	if err != nil {
		return nil, err
	}
	in := change.Input{Layout: x.tested.layout, Blobs: x.work, Changes: x.sorted.Sorted, Moves: x.plan.moves, Task: x.Task, Ran: map[string][]result.Test{}}
	for _, s := range slices.Concat(x.plan.suites, list.Map(x.Reader.Config.Lints, lint.AsSuite)) {
		for _, layout := range slices.Compact([]*project.Layout{x.tested.layout, earlier}) {
			plan, err := suite.Plan(ctx, layout, s, sdk.PlanRequest{Temp: os.TempDir()})
			if err != nil {
				return nil, err
			}
			in.Layout = in.Layout.Loading(s.Dir, plan.Loads)
		}
	}
	for _, s := range x.tested.suites {
		in.Ran[s.Suite.Dir] = slices.Concat(in.Ran[s.Suite.Dir], s.Now.Tests, cmp.Or(s.Before, &s.Now).Tests)
	}
	return change.Read(ctx, in)
}

// identity covers what the trials of a round rest on. It leaves out logs and the like, which differ on every run.
func (x Examined) identity(ctx context.Context) string {
	cfg := x.Reader.Config
	self, _ := os.Executable()
	env := slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name) // a shell's own
	})
	parts := []any{x.base.Tree, cfg.SHA256, PluginDigests(cfg), env, x.work.IgnoredState(ctx, x.tested.began)}
	if info, err := os.Stat(self); err == nil {
		parts = append(parts, info.Size(), info.ModTime().UnixNano())
	}
	for _, f := range x.set.Files {
		if f.IsWork || f.InTests || f.Language != nil {
			parts = append(parts, f.Blobs)
		}
	}
	for _, s := range x.tested.suites {
		parts = append(parts, s.Now.Summary())
	}
	return fmt.Sprintln(parts...)
}
