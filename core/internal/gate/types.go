package gate

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
)

// A type checker that no lint block names is a command that the user never gave. So it runs only in the
// copy, where it can fetch nothing, and can build and generate what it needs.

// typeCheckers leaves out those that a lint block runs already, on the whole of their folder.
func (g *Gate) typeCheckers(ctx context.Context, runner suite.Runner, suites []record.Suite) ([]project.Checker, error) {
	cfg := g.Reader.Config
	if !cfg.Gate.Types {
		return nil, nil
	}
	checkers, err := runner.Layout.Checkers(ctx, false, func(dir string) ([]string, error) {
		return runner.Dependencies(ctx, list.Where(suites, func(s record.Suite) bool { return path.Clean(s.Dir) == path.Clean(dir) }))
	})
	return slices.DeleteFunc(checkers, func(c project.Checker) bool {
		return slices.ContainsFunc(cfg.Lints, func(block *config.Lint) bool {
			at := slices.IndexFunc(block.Command, func(word string) bool { return path.Base(word) == c.Program })
			namesPart := slices.ContainsFunc(block.Command[at+1:], func(word string) bool { return word != "." && !strings.HasPrefix(word, "-") })
			return at >= 0 && !namesPart && path.Clean(block.Dir) == path.Clean(c.Dir)
		})
	}), err
}

// asLinter puts a checker's folders before PATH. It spells them in full, since a script may change its folder.
func asLinter(c project.Checker) *config.Lint {
	const withPath = `IFS=:; own=; for folder in $0; do case $folder in /*) ;; *) folder=$PWD/$folder; esac; own=$own$folder:; done; PATH=$own$PATH; exec "$@"`
	command := slices.Concat([]string{"sh", "-c", withPath, strings.Join(c.Path, string(filepath.ListSeparator))}, c.Command)
	return &config.Lint{Name: c.Name, Command: command, Dir: c.Dir, Format: c.Format}
}

func (g *Gate) timeForTypes(next trial.Runner) *trial.Budget {
	return &trial.Budget{Next: next, Left: g.Reader.Config.Timeouts.Types}
}

// typeRun is a type checker's run on the tree as it is.
type typeRun struct {
	record.Lint
	took     time.Duration
	blocking []string
}

// runTypeCheckers runs them all within one time limit.
func (g *Gate) runTypeCheckers(ctx context.Context, inCopy *trial.Copy) (runs []typeRun, err error) {
	checkers, err := g.typeCheckers(ctx, inCopy.Runner, inCopy.Suites)
	if err != nil || len(checkers) == 0 {
		return nil, err
	}
	_, _ = inCopy.Prepare(ctx, nil) // the time is not the checkers', and each will report a failure
	budget := g.timeForTypes(inCopy)
	for _, c := range checkers {
		had := budget.Left
		run, err := checkTypes(ctx, budget, c)
		if err != nil {
			return nil, err
		}
		took := had - budget.Left
		run.TooSlow = run.TimedOut && took > g.Reader.Config.Timeouts.Types/2
		runs = append(runs, typeRun{*run, took, c.Blocking})
	}
	return runs, nil
}

func checkTypes(ctx context.Context, budget *trial.Budget, c project.Checker, edits ...tree.File) (*record.Lint, error) {
	const outOfTime = "the type checkers ran out of the time that timeouts { types } gives them"
	if budget.Left <= 0 {
		return &record.Lint{Name: c.Name, Failure: outOfTime, TimedOut: true}, nil
	}
	run, err := experiment.Lint(ctx, budget, asLinter(c), edits...)
	if run.TimedOut {
		run.Failure = outOfTime
	}
	return run, err
}

// addTypes runs the type checkers that the change bears on: those that there are, and those that it takes away.
func (x Examined) addTypes(ctx context.Context, e *rules.Evidence, b experiment.Bench) error {
	layout := x.tested.layout
	now, nowErr := x.typeCheckers(ctx, x.runner(layout), x.plan.suites)
	then := now
	earlier, err := x.layoutBefore(ctx, x.tested.view, layout.SetsUpCheckers)
	if err == nil && earlier != layout {
		then, err = x.typeCheckers(ctx, x.runner(earlier), x.plan.suites)
	}
	if err := cmp.Or(nowErr, err); err != nil {
		return err
	}
	t := typeTrials{Examined: x, now: x.timeForTypes(b.Runner), then: x.timeForTypes(b.Runner)}
	for _, c := range slices.Concat(now, then) {
		hasName := func(other project.Checker) bool { return other.Name == c.Name }
		is, was := list.Find(now, hasName), list.Find(then, hasName)
		isDone := slices.ContainsFunc(e.Types, func(check rules.TypeCheck) bool { return check.Now.Name == c.Name })
		isTouched := slices.ContainsFunc(tree.Paths(x.tested.changes), c.Covers)
		if isDone || !isTouched || (is == nil && layout.HasLeft(c.Dir)) {
			continue
		}
		check, err := t.compare(ctx, is, was)
		if err != nil {
			return err
		}
		e.Types = append(e.Types, check)
	}
	return nil
}

// typeTrials has one time limit for the runs on the round's tree, and one for those that they call for.
type typeTrials struct {
	Examined
	now, then *trial.Budget
}

// compare takes nil for a checker that the change removes, or sets up.
func (t typeTrials) compare(ctx context.Context, is, was *project.Checker) (check rules.TypeCheck, err error) {
	c := cmp.Or(is, was)
	stored := runNamed(cmp.Or(t.baseline, new(record.Baseline)).Types, c.Name)
	check = rules.TypeCheck{Lint: rules.Lint{Now: record.Lint{Name: c.Name}}, Blocking: c.Blocking, Lacking: c.Lacking, IsNew: was == nil, IsGone: is == nil}
	if stored != nil && stored.TooSlow {
		check.Now = *stored
		return check, nil
	}
	if is != nil {
		now, err := checkTypes(ctx, t.now, *is)
		check.Now = *t.inOwnFiles(now)
		if err != nil || now.TimedOut {
			return check, err
		}
	}
	if check.Loosened = loosened(is, was); len(check.Loosened) > 0 {
		settings := list.Where(t.tested.changes, func(c tree.Change) bool { return project.Matches(was.Settings, c.Path) })
		asItWas, err := checkTypes(ctx, t.then, *was, tree.Undo(settings)...)
		if err != nil {
			return check, err
		}
		check.WithOldSettings = t.inOwnFiles(asItWas).Diagnostics
	}
	needsBase := check.Now.Failure != "" || len(check.Now.Diagnostics)+len(check.WithOldSettings) > 0
	switch {
	case was == nil || !needsBase:
	case stored != nil && (stored.Failure == "" || check.Now.Failure != ""):
		check.Before = stored
	default:
		check.Before, err = checkTypes(ctx, t.then, *was, experiment.BaseOnDisk(t.set)...)
	}
	check.Before, check.OnNewLines = t.inOwnFiles(check.Before), onNewLines(t.set, check.Now.Diagnostics)
	return check, err
}

// inOwnFiles leaves out the diagnostics in files that git ignores, such as types that were generated for a page that is gone.
func (t typeTrials) inOwnFiles(run *record.Lint) *record.Lint {
	if run == nil {
		return nil
	}
	own := *run
	own.Diagnostics = list.Where(run.Diagnostics, func(d record.Diagnostic) bool { return t.tested.layout.Lists(d.File) })
	return &own
}

// loosened words how a checker's settings have come to find less.
func loosened(is, was *project.Checker) (ways []string) {
	if was == nil {
		return nil
	} else if is == nil {
		return []string{"it is no longer set up"}
	}
	for _, exemption := range list.Without(is.Exemptions, was.Exemptions) {
		ways = append(ways, exemption+" is new")
	}
	for _, demand := range list.Without(was.Demands, is.Demands) {
		ways = append(ways, demand+" is gone")
	}
	return ways
}

// onNewLines picks the diagnostics on a line that the change wrote, and did not move from elsewhere.
func onNewLines(set *change.Set, diagnostics []record.Diagnostic) []record.Diagnostic {
	if len(diagnostics) == 0 {
		return nil
	}
	old, now := map[string]bool{}, map[string][]string{}
	for _, f := range set.Files {
		for line := range strings.Lines(project.TextOf(f.Old)) {
			old[strings.TrimSpace(line)] = true
		}
		now[f.Path] = strings.Split(project.TextOf(f.New), "\n")
	}
	return list.Where(diagnostics, func(d record.Diagnostic) bool {
		lines := now[d.File]
		return d.Line > 0 && d.Line <= len(lines) && !old[strings.TrimSpace(lines[d.Line-1])]
	})
}

// nextTypes gives the runs that the baseline after this round stores. A checker that the change did not touch keeps its own.
func (x Examined) nextTypes() []record.Lint {
	runs := slices.Clone(x.baseline.Types)
	for _, check := range x.evidence.Types {
		runs = slices.DeleteFunc(runs, func(run record.Lint) bool { return run.Name == check.Now.Name })
		if !check.IsGone {
			runs = append(runs, check.Now)
		}
	}
	return runs
}
