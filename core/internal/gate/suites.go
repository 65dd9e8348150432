package gate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/gate/experiment"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// suites returns the command that was given, else the config's, else those detected.
func (g *Gate) suites(ctx context.Context, root string, layout *project.Layout, given []string) ([]record.Suite, error) {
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
	ecosystems, err := g.Reader.Host.Ecosystems(ctx)
	if err != nil {
		return nil, err
	}
	place := tree.Locate(ctx, g.Root)
	files, err := tree.List(ctx, place, project.Folders(ecosystems, place))
	if err != nil {
		return nil, err
	}
	return project.Find(ecosystems, g.Root, files).Detect(ctx)
}

// RunCommand runs one test command where the gate was opened.
func (g *Gate) RunCommand(ctx context.Context, command []string, adapter string) (result.Suite, error) {
	ecosystems, err := g.Reader.Host.Ecosystems(ctx)
	if err != nil {
		return result.Suite{}, err
	}
	return g.runSuite(ctx, project.Find(ecosystems, g.Dir, nil), record.Suite{Name: filepath.Base(command[0]), Command: command, Adapter: adapter})
}

func (g *Gate) runner(layout *project.Layout) suite.Runner {
	return suite.Runner{Reader: g.Reader, Layout: layout, Deadline: g.Deadline}
}

func (g *Gate) progress(stage, detail string) {
	if g.Progress != nil {
		g.Progress(result.Progress{Stage: stage, Detail: detail})
	}
}

func (g *Gate) runSuite(ctx context.Context, layout *project.Layout, s record.Suite) (result.Suite, error) {
	detail := process.String(s.Command)
	if s.Dir != "" {
		detail += " in " + s.Dir
	}
	g.progress("tests", detail)
	return g.runner(layout).Run(ctx, s)
}

// chooseSuites takes the baseline's suites, and those of projects that have appeared since.
func (r *Round) chooseSuites(ctx context.Context) (err error) {
	if r.baseline == nil || len(r.baseline.Suites) == 0 {
		r.suites, err = r.Gate.suites(ctx, r.root, r.layout, r.options.Command)
		r.suites = slices.DeleteFunc(r.suites, r.isGone) // droppedSuites answers for them
		return err
	}
	r.suites = slices.Clone(r.baseline.Suites)
	if r.suites[0].Ecosystem == "" {
		return nil
	}
	detected, err := r.layout.Detect(ctx)
	for _, s := range detected {
		if i := slices.IndexFunc(r.suites, sameProject(s)); i >= 0 {
			if len(r.moves) > 0 {
				r.suites[i].Covers = s.Covers
			}
		} else if i := slices.IndexFunc(r.suites, func(old record.Suite) bool { return r.moves.leadsTo(old, s) }); i >= 0 {
			r.suites[i] = s // it keeps its baseline
		} else if !r.isGone(s) {
			r.suites = append(r.suites, s)
		}
	}
	return err
}

func sameProject(s record.Suite) func(record.Suite) bool {
	return func(other record.Suite) bool { return other.Ecosystem == s.Ecosystem && other.Dir == s.Dir }
}

// touches reports whether a changed file is in a suite's paths, or else in its folder.
func (r *Round) touches(s record.Suite) bool {
	return r.work == nil || slices.ContainsFunc(r.changes, func(c tree.Change) bool {
		_, inside := project.Within(s.Dir, c.Path)
		return project.Matches(s.Paths, c.Path) || (inside && len(s.Paths) == 0)
	})
}

// isGone reports whether a detected project has been removed whole, or has left its folder.
func (r *Round) isGone(s record.Suite) bool {
	_, moved := r.moves[s.Dir]
	remains := func(file string) bool { return exists(filepath.Join(r.root, s.Dir, file)) }
	return s.Ecosystem != "" && s.Dir != "" && (moved || !slices.ContainsFunc(r.layout.Under(s.Dir), remains))
}

// setAside takes out the detected projects that say nothing of the change: those
// with no tests, and nested ones that could not run at the baseline and are untouched.
func (r *Round) setAside(subjects []experiment.Subject) []experiment.Subject {
	hasNoTests := func(run *result.Suite) bool {
		return run != nil && len(run.Errors) == 1 && run.Errors[0].Kind == result.RunNoTests && run.Skipped == 0
	}
	var kept []experiment.Subject
	for _, s := range subjects {
		cannotRun := !compare.Index(s.Now).Whole && s.Before != nil && !compare.Index(s.Before).Whole
		// What part of it does run must be no worse: it may depend on what has changed.
		cannotRun = cannotRun && s.Now.Passed >= s.Before.Passed && s.Now.Failed <= s.Before.Failed
		switch {
		case s.Suite.Ecosystem == "":
		case hasNoTests(s.Now) && hasNoTests(s.Before):
			continue
		case cannotRun && s.Suite.Dir != "" && !r.touches(s.Suite):
			r.evidence.Warnings = append(r.evidence.Warnings, result.Reason{
				Code: "project_unrunnable", Check: "tests", Fix: "install what it needs, or name the suites in verdict.hcl",
				Message: fmt.Sprintf("the tests of %s could not run at the baseline either, and are left out: %s", s.Suite.Name, text.FirstLine(s.Now.Errors[0].Message)),
			})
			continue
		}
		kept = append(kept, s)
	}
	if len(kept) == 0 && r.evidence.SuitesAside == 0 { // a workspace in which nothing runs must not pass
		return subjects
	}
	r.evidence.SuitesAside += len(subjects) - len(kept)
	return kept
}

// untested lists the changed source that none of the suites covers.
func (r *Round) untested(subjects []experiment.Subject) (paths []string) {
	for _, f := range r.files {
		covered := slices.ContainsFunc(subjects, func(s experiment.Subject) bool { return r.layout.Covers(s.Suite, f.Path) })
		if f.Role == sdk.SourceRole && f.New != nil && r.isWork[f.Path] && !covered && len(r.suites) > 0 {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
