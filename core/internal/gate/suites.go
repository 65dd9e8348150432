package gate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// findSuites returns the command that was given, else the config's, else those detected.
func (g *Gate) findSuites(ctx context.Context, root string, layout *project.Layout, given []string) ([]record.Suite, error) {
	from := func(dir string) string {
		if rel, _ := filepath.Rel(root, dir); rel != "." {
			return rel
		}
		return ""
	}
	if len(given) > 0 {
		return []record.Suite{{Name: filepath.Base(given[0]), Command: given, Dir: from(g.Dir)}}, nil
	}
	var suites []record.Suite
	for _, t := range g.Reader.Config.Tests {
		s := record.Suite{Name: t.Name, Command: t.Command, Dir: t.Dir, Adapter: t.Adapter, File: t.File, Retries: t.Retries, Paths: t.Paths}
		if filepath.IsAbs(t.Dir) {
			s.Dir = from(t.Dir)
		}
		suites = append(suites, s)
	}
	if len(suites) > 0 {
		return suites, nil
	}
	return layout.Detect(ctx)
}

// Detect returns the suites that the workspace has when the config names none.
func (g *Gate) Detect(ctx context.Context) ([]record.Suite, error) {
	layout, err := g.layoutOnDisk(ctx)
	if err != nil {
		return nil, err
	}
	return layout.Detect(ctx)
}

// DetectLinters returns those that the workspace has set up. It does not look outside, since a config must name no folder of this machine.
func (g *Gate) DetectLinters(ctx context.Context) ([]project.Checker, error) {
	layout, err := g.layoutOnDisk(ctx)
	if err != nil {
		return nil, err
	}
	return layout.Checkers(ctx, true, func(string) ([]string, error) { return nil, nil })
}

func (g *Gate) layoutOnDisk(ctx context.Context) (*project.Layout, error) {
	ecosystems, err := g.Reader.Host.Ecosystems(ctx)
	if err != nil {
		return nil, err
	}
	place := tree.Locate(ctx, g.Root)
	files, err := tree.List(ctx, place, project.Folders(ecosystems, place))
	return project.Find(ecosystems, g.Root, files), err
}

// plan says which suites a round has.
type plan struct {
	suites  []record.Suite
	before  []result.Suite // the baseline's runs of the first of them
	moves   change.Moves
	dropped []string        // with no baseline, the projects that are gone
	altered []result.Reason // test commands that are not as they were
}

// planSuites takes the baseline's suites, and those of projects that have appeared since.
func (r *Round) planSuites(ctx context.Context) (p plan, err error) {
	layout := r.view.layout
	p.moves = change.FindMoves(layout, r.view.changes)
	if r.baseline == nil || len(r.baseline.Suites) == 0 {
		p.suites, err = r.findSuites(ctx, r.root, layout, r.Command)
		p.suites = slices.DeleteFunc(p.suites, func(s record.Suite) bool { return isGone(s, layout, p.moves) })
		if err == nil && r.baseline == nil {
			p.dropped, p.altered, err = r.droppedSuites(ctx, p)
		}
		return p, err
	}
	p.suites = slices.Clone(r.baseline.Suites)
	if p.altered, err = r.alteredCommand(ctx); err != nil {
		return p, err
	}
	if p.before, err = store.LoadRuns(ctx, r.Local, r.id, r.baseline.Runs); err != nil || p.suites[0].Ecosystem == "" {
		return p, err
	}
	detected, err := layout.Detect(ctx)
	for _, s := range detected {
		same := slices.IndexFunc(p.suites, func(old record.Suite) bool { return old.Ecosystem == s.Ecosystem && old.Dir == s.Dir })
		moved := slices.IndexFunc(p.suites, func(old record.Suite) bool { return p.moves.LeadsTo(old, s) })
		switch {
		case same >= 0 && len(p.moves) > 0:
			p.suites[same].Covers = s.Covers
		case same >= 0:
		case moved >= 0:
			p.suites[moved] = s // it keeps its baseline
		case !isGone(s, layout, p.moves):
			p.suites = append(p.suites, s)
		}
	}
	return p, err
}

// touches reports whether a changed file is in a suite's paths, or else in its folder.
func (r *Round) touches(v view, s record.Suite) bool {
	return r.work == nil || slices.ContainsFunc(v.changes, func(c tree.Change) bool {
		_, inside := project.Within(s.Dir, c.Path)
		return project.Matches(s.Paths, c.Path) || (inside && len(s.Paths) == 0)
	})
}

// isGone reports whether a detected project has been removed whole, or has left its folder.
func isGone(s record.Suite, layout *project.Layout, moves change.Moves) bool {
	_, moved := moves[s.Dir]
	return s.Ecosystem != "" && s.Dir != "" && (moved || layout.HasLeft(s.Dir))
}

// setAside takes out the detected projects that say nothing of the change: those
// with no tests, and nested ones that could not run at the baseline and are untouched.
func (x Examined) setAside(suites []rules.Suite) (kept []rules.Suite, warnings []result.Reason) {
	hasNoTests := func(run *result.Suite) bool {
		return run != nil && len(run.Errors) == 1 && run.Errors[0].Kind == result.RunNoTests && run.Skipped == 0
	}
	for _, s := range suites {
		cannotRun := !compare.Index(&s.Now).Whole && s.Before != nil && !compare.Index(s.Before).Whole
		// What part of it does run must be no worse: it may depend on what has changed.
		cannotRun = cannotRun && s.Now.Passed >= s.Before.Passed && s.Now.Failed <= s.Before.Failed
		switch {
		case s.Suite.Ecosystem == "":
		case hasNoTests(&s.Now) && hasNoTests(s.Before):
			continue
		case cannotRun && s.Suite.Dir != "" && !x.touches(x.tested.view, s.Suite):
			warnings = append(warnings, rules.Warning("tests", codes.ProjectUnrunnable, "install what it needs, or name the suites in verdict.hcl",
				"the tests of %s could not run at the baseline either, and are left out: %s", s.Suite.Name, text.FirstLine(s.Now.Errors[0].Message)))
			continue
		}
		kept = append(kept, s)
	}
	if len(kept) == 0 && x.tested.aside == 0 { // a workspace in which nothing runs must not pass
		return suites, warnings
	}
	return kept, warnings
}
