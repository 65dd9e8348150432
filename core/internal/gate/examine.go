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
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/project"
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
		x.evidence = x.tested.addTo(x.evidence)
		x.evidence.Proof = &rules.Proof{Status: result.ProofUnchecked, Cause: "there is no baseline and no git commit", Deferred: true}
		x.evidence.Criteria = x.criteria(&x.evidence)
		return x, nil
	}
	inCopy := &trial.Copy{Runner: r.runner(x.tested.layout), Work: r.work, Suites: x.plan.suites, Tested: x.tested.began, Progress: r.progress}
	defer inCopy.Close()
	if x, err = x.study(ctx, inCopy); err != nil || !inCopy.Used() {
		return x, err
	}
	// The copy was made from the files on disk, and experiments take time.
	_, wrote, err := written(ctx, r.work, x.tested.after)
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
	for _, round := range r.past {
		e.ToldSlips = append(e.ToldSlips, round.Value.Mark.Slips...)
	}
	if r.MayIdle {
		e.Gate.RequireChanges = "false"
	}
	if r.baseline != nil && r.Base != "" {
		e.Warnings = []result.Reason{rules.Warning("work", codes.BaseUnused, "use a --task-id that was never begun", "--base is not used, because the task has a baseline")}
	} else if r.baseline == nil && r.ConfigFromBase {
		e.Warnings = r.changedConfig(r.view.changes, "%s differs from %s, whose config was used", "have a person review the change: it applies once it is merged")
	}
	e.Missing = slices.DeleteFunc(slices.Clone(r.Deliverables), func(path string) bool { return exists(r.fromDir(path)) || exists(filepath.Join(r.root, path)) })
	return e
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// study reads the change of a round that has been tested, and makes the experiments on it.
func (x Examined) study(ctx context.Context, inCopy trial.Runner) (Examined, error) {
	w := x.sortWork(ctx, x.tested)
	unread, err := x.work.Unread(ctx, w.All)
	if err != nil {
		return x, err
	}
	if x.set, err = x.readChange(ctx, w.Sorted); err != nil {
		return x, err
	}
	e := x.tested.addTo(x.evidence)
	e.Changes, e.Digest = w.Result(x.baseName())
	e.Edits, e.Protected, e.ProjectMoved, e.UnreadSubmodules = testEdits(x.set), w.protected, len(x.plan.moves) > 0, unread
	e.Warnings, e.Roles = slices.Concat(e.Warnings, w.warnings), map[string]sdk.Role{}
	for _, f := range x.set.Files {
		if f.IsWork {
			e.Roles[f.Path] = f.Role
		}
	}
	if e.Returned, err = x.returnedTo(ctx, w.Work); err != nil {
		return x, err
	}
	if e.Scope, err = x.scope(ctx, w.Work); err != nil {
		return x, err
	}

	memory := trial.Remember(&trial.Bounded{Next: inCopy}, x.work.CopyFolder(), func() string { return x.identity(ctx) })
	bench := experiment.Bench{Change: x.set, Runner: memory, Thorough: e.Gate.Proof == rules.ProofRequired}
	if e, err = x.addUnseen(ctx, e, bench); err != nil {
		return x, err
	}
	if x.evidence, err = x.experiment(ctx, e, bench); err == nil {
		x.evidence.Criteria = x.criteria(&x.evidence)
		x.evidence.Witnesses, err = x.tryCited(ctx, &x.evidence, bench)
	}
	if isCutShort := !x.Deadline.IsZero() && time.Now().After(x.Deadline); err == nil && !isCutShort {
		memory.Save()
	}
	x.evidence.Confinement = cmp.Or(memory.Confinement, e.Confinement)
	return x, err
}

// readChange counts as a setting what a command loads, now or as its settings were.
func (x Examined) readChange(ctx context.Context, changes change.Sorted) (*change.Set, error) {
	earlier, err := x.earlierLayout(ctx, x.tested.view)
	if err != nil {
		return nil, err
	}
	in := change.Input{Layout: x.tested.layout, Blobs: x.work, Changes: changes, Moves: x.plan.moves, Task: x.Task, Ran: map[string][]result.Test{}}
	commands := slices.Clone(x.plan.suites)
	for _, linter := range x.Reader.Config.Lints {
		commands = append(commands, lint.AsSuite(linter))
	}
	for _, s := range commands {
		for _, layout := range slices.Compact([]*project.Layout{x.tested.layout, earlier}) {
			plan, err := suite.Plan(ctx, layout, s, sdk.PlanRequest{Temp: os.TempDir()})
			if err != nil {
				return nil, err
			}
			in.Layout = in.Layout.Loading(s.Dir, plan.Loads)
		}
	}
	for _, s := range x.tested.subjects {
		in.Ran[s.Suite.Dir] = slices.Concat(in.Ran[s.Suite.Dir], s.Now.Tests, cmp.Or(s.Before, &s.Now).Tests)
	}
	return change.Read(ctx, in)
}

func testEdits(set *change.Set) (edits []rules.TestEdit) {
	for _, e := range set.TestEdits {
		edits = append(edits, rules.TestEdit{TestEdit: e.TestEdit, Path: e.File.Path, Role: e.File.TestRole, Added: e.File.Old == nil})
	}
	return edits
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
	for _, s := range x.tested.subjects {
		parts = append(parts, s.Now.Summary())
	}
	return fmt.Sprintln(parts...)
}
