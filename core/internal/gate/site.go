package gate

import (
	"context"
	"path/filepath"
	"time"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
	"github.com/verdict/verdict/core/internal/lint"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// site is a workspace as one command, or one round, works on it.
type site struct {
	*Gate
	root  string
	work  *tree.Workspace // nil if there is nothing to compare with
	tools *suite.Tools    // are asked in the workspace itself, even for a past commit, and only once
}

func (g *Gate) siteAt(root string, work *tree.Workspace) site {
	return site{Gate: g, root: root, work: work, tools: &suite.Tools{Root: root}}
}

// untested is a site with its snapshot, before anything has been run.
type untested struct {
	site
	snapshot string
	layout   *project.Layout
	suites   []record.Suite
}

// firstLook takes a snapshot of all that a baseline holds, and finds the suites in it.
func (g *Gate) firstLook(ctx context.Context, command []string) (s untested, err error) {
	work, err := tree.Open(ctx, g.StateDir, tree.Locate(ctx, g.Root))
	if err != nil {
		return s, err
	}
	s.site = g.siteAt(work.Root, work)
	ecosystems, err := g.Reader.Host.Ecosystems(ctx)
	if err != nil {
		return s, err
	}
	forced := make(chan []string, 1)
	go func() { forced <- work.Forced(ctx) }()
	id, files, err := s.takeSnapshot(ctx, ecosystems, "", func(string) bool { return true })
	if paths := <-forced; err == nil && len(paths) > 0 {
		files = append(files, paths...)
		id, err = work.Add(ctx, paths)
	}
	if err != nil {
		return s, err
	}
	s.snapshot, s.layout = id, project.Find(ecosystems, work.Root, files)
	s.suites, err = g.findSuites(ctx, work.Root, s.layout, command)
	return s, err
}

func (s site) runner(layout *project.Layout) suite.Runner {
	return suite.Runner{Reader: s.Reader, Layout: layout, Tools: s.tools, Deadline: s.Deadline}
}

// newCopy takes the time at which the tests began in the workspace. Close the copy.
func (s site) newCopy(layout *project.Layout, suites []record.Suite, tested time.Time) *trial.Copy {
	return &trial.Copy{Runner: s.runner(layout), Work: s.work, Suites: suites, Tested: tested, Progress: s.progress}
}

// runSuites runs them in the workspace, one after another.
func (s site) runSuites(ctx context.Context, layout *project.Layout, suites ...record.Suite) (runs []rules.Suite, err error) {
	for _, one := range suites {
		detail := process.String(one.Command)
		if one.Dir != "" {
			detail += " in " + one.Dir
		}
		s.progress("tests", detail)
		run, err := s.runner(layout).Run(ctx, one)
		if err != nil {
			return nil, err
		}
		runs = append(runs, rules.Suite{Suite: one, Runs: rules.Runs{Now: run.Suite}, Memory: run.Memory})
	}
	return runs, nil
}

func (s site) runLinters(ctx context.Context, layout *project.Layout) (runs []record.Lint, err error) {
	for _, linter := range s.Reader.Config.Lints {
		s.progress("lint", process.String(linter.Command))
		run, err := lint.Run(ctx, s.runner(layout), linter)
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// RunCommand runs one test command where the gate was opened.
func (g *Gate) RunCommand(ctx context.Context, command []string, adapter string) (result.Suite, error) {
	ecosystems, err := g.Reader.Host.Ecosystems(ctx)
	if err != nil {
		return result.Suite{}, err
	}
	runs, err := g.siteAt(g.Dir, nil).runSuites(ctx, project.Find(ecosystems, g.Dir, nil), record.Suite{Name: filepath.Base(command[0]), Command: command, Adapter: adapter})
	if err != nil {
		return result.Suite{}, err
	}
	return runs[0].Now, nil
}
