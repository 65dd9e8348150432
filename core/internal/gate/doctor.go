package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// Doctor runs the suites in the workspace and in the copy, and adds what that shows to a checkup.
// The linters run in the copy alone, since one may write a cache or mend files.
func (g *Gate) Doctor(ctx context.Context, command []string, checkup *result.Checkup) error {
	cfg := g.Reader.Config
	thresholds, err := cfg.Thresholds("")
	if err != nil {
		return err
	}
	s, err := g.firstLook(ctx, command)
	if err != nil {
		return err
	}
	inCopy := s.newCopy(s.layout, s.suites, time.Now())
	defer inCopy.Close()
	runs, err := s.runSuites(ctx, s.layout, s.suites...)
	if err != nil {
		return err
	}
	checkup.Add(rules.CheckupOfTests(rules.Evidence{Gate: cfg.Gate, Thresholds: thresholds, Suites: runs})...)
	if _, err := s.work.Snapshot(ctx); err != nil {
		return err
	}
	return g.tryCopy(ctx, inCopy, runs, checkup)
}

// tryCopy leaves out a suite of which nothing passes in the workspace: the copy could do no worse.
func (g *Gate) tryCopy(ctx context.Context, inCopy *trial.Copy, inWorkspace []rules.Suite, checkup *result.Checkup) error {
	cfg := g.Reader.Config
	idle, err := inCopy.Run(ctx, trial.Spec{Stage: "copy", Suite: record.Suite{Name: "true", Command: []string{"true"}, Adapter: config.ExitCodeAdapter}})
	if err != nil {
		return err
	}
	checkup.Confinement = idle.Confinement
	if idle.HasError(trial.NotRun) {
		checkup.Add(result.CheckupItem{
			Topic: "copy", Status: result.CheckFailed, Detail: idle.Run.Errors[0].Message, Fix: new("mend that: with no copy, nothing is proven and no edit to a test is tried"),
		})
		return nil
	}
	for _, linter := range cfg.Lints {
		r, err := inCopy.Run(ctx, trial.Spec{Stage: "lint", Suite: lint.AsSuite(linter), Lint: linter})
		if err != nil {
			return err
		}
		checkup.Add(lintItem(r))
	}
	types, err := g.runTypeCheckers(ctx, inCopy)
	if err != nil {
		return err
	}
	for _, run := range types {
		checkup.Add(typesItem(run))
	}
	for _, s := range inWorkspace {
		own := &s.Now
		if !own.Green && own.Passed == 0 {
			continue
		}
		r, err := inCopy.Run(ctx, trial.Spec{Stage: "copy", Suite: s.Suite})
		if err != nil {
			return err
		}
		checkup.Add(copyItem(own, r, cfg.Timeouts.Proof))
	}
	checkup.Add(confinementItem(idle.Confinement))
	return nil
}

func lintItem(r trial.Result) result.CheckupItem {
	item := result.CheckupItem{Topic: "lint", Name: &r.Lint.Name, Status: result.CheckPassed, DurationMs: new(r.Took.Milliseconds())}
	switch {
	case r.Lint.Failure == "":
		item.Detail = text.Count(len(r.Lint.Diagnostics), "diagnostic") + "; only a new one fails a round"
	case r.Obstacle != "":
		item.Status, item.Detail, item.Fix = result.CheckUnchecked, "in the copy "+r.Lint.Failure, &r.Obstacle
	default:
		item.Status, item.Detail, item.Fix = result.CheckFailed, r.Lint.Failure, new("make the command work, or give its lint block a format that reads it")
	}
	return item
}

func typesItem(run typeRun) result.CheckupItem {
	item := lintItem(trial.Result{Lint: run.Lint, Took: run.took})
	item.Topic = "types"
	if why := cmp.Or(run.Failure, rules.WhyBlocked(run.Lint, run.blocking)); why != "" {
		item.Status, item.Detail, item.Fix = result.CheckUnchecked, why, new(rules.MendTypeChecker)
	}
	return item
}

// copyItem sets a suite's run in the copy beside its own in the workspace.
func copyItem(own *result.Suite, r trial.Result, timeForProof time.Duration) result.CheckupItem {
	item := result.CheckupItem{Topic: "copy", Name: &own.Name, Status: result.CheckPassed, Detail: r.Run.Summary(), DurationMs: r.Run.DurationMs}
	onlyThere := list.Without(compare.Names(r.Run.Failures), compare.Names(own.Failures))
	fix := cmp.Or(r.Obstacle, "have the tests pass in a fresh clone, in any folder: the copy has no build products and no caches")
	took := time.Duration(*cmp.Or(own.DurationMs, new(int64))) * time.Millisecond
	switch {
	case len(r.Run.Errors) > len(own.Errors):
		item.Status, item.Detail, item.Fix = result.CheckFailed, "the tests do not run in the copy: "+r.Run.Errors[0].Message, &fix
	case len(onlyThere) > 0:
		item.Status, item.Fix = result.CheckUnchecked, &fix
		item.Detail = "in the copy alone " + text.Subject(onlyThere, "fails, so it proves nothing", "fail, so they prove nothing")
		if r.Run.Passed == 0 {
			item.Status = result.CheckFailed
		}
	case 2*took > timeForProof: // a proof takes a run and its control
		item.Status, item.Detail = result.CheckUnchecked, fmt.Sprintf("%s, but a proof may run out of its %s", item.Detail, timeForProof)
		item.Fix = new(fmt.Sprintf(`add timeouts { proof = "%dm" } to %s`, int(3*took.Minutes())+1, config.FileName))
	}
	return item
}

func confinementItem(c *result.Confinement) result.CheckupItem {
	item := result.CheckupItem{Topic: "confinement", Status: result.CheckPassed, Detail: strings.Join(c.Guards, ", ")}
	if len(c.Guards) == 0 {
		item.Status, item.Detail = result.CheckUnchecked, "none: old and emptied code runs with all your rights"
		item.Fix = new("take confine = false out of the experiments block")
	} else if len(c.Open) > 0 {
		item.Detail += "; left open: " + strings.Join(c.Open, ", ")
	}
	return item
}
