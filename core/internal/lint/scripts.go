package lint

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/change"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/sdk"
)

// ChangedScripts lists the changed files that a linter's command runs, or that define a task which it names.
func ChangedScripts(ctx context.Context, set *change.Set, linter *config.Lint) (paths []string, err error) {
	trail := scriptTrail{layout: set.Layout, words: taskWords(strings.Join(linter.Command, " "))}
	if err := trail.follow(ctx, linter.Dir, linter.Command); err != nil {
		return nil, err
	}
	for _, f := range set.Files {
		if project.Matches(trail.scripts, f.Path) || changesTask(f, linter.Dir, trail.words) {
			paths = append(paths, f.Path)
		}
	}
	return paths, nil
}

// changesTask reports whether a file defines a task that the words name, and defined it otherwise before.
// The manifests above and below dir count, since a package manager can run their tasks too.
func changesTask(f project.File, dir string, words []string) bool {
	before, now := tasksNamed(project.TextOf(f.Old), words), tasksNamed(project.TextOf(f.New), words)
	if path.Dir(f.Path) == path.Clean(dir) {
		return !maps.Equal(before, now)
	}
	_, isBelow := project.Within(dir, f.Path)
	_, isAbove := project.Within(path.Dir(f.Path), dir)
	// A package may come or go, or gain its first such task.
	staysInUse := f.New != nil && len(before) > 0
	return (isBelow || isAbove) && staysInUse && !maps.Equal(before, now)
}

// scriptTrail follows a command through the shell scripts and makefiles that it runs.
type scriptTrail struct {
	layout  *project.Layout
	scripts []string // globs, from the root
	words   []string // those that may name a manifest's task
}

func (t *scriptTrail) follow(ctx context.Context, dir string, command []string) error {
	globs, err := t.loads(ctx, dir, command)
	if err != nil {
		return err
	}
	for _, glob := range globs {
		script := path.Join(dir, glob)
		if slices.Contains(t.scripts, script) {
			continue
		}
		t.scripts = append(t.scripts, script)
		content, _ := t.layout.Text(script)
		from, lines := dir, ""
		switch {
		case isMakefile(script):
			from, lines = path.Dir(script), recipes(content, strings.Fields(strings.Join(command, " ")))
		case isShellScript(script, content):
			lines = content
		default:
			continue
		}
		t.words = append(t.words, taskWords(lines)...)
		if err := t.follow(ctx, from, []string{"sh", "-c", lines}); err != nil {
			return err
		}
	}
	return nil
}

// loads returns the globs, from dir, of the files that a command runs.
func (t *scriptTrail) loads(ctx context.Context, dir string, command []string) ([]string, error) {
	// For any other command, a plan loads only what the test runner's settings name.
	forTests, err := suite.Plan(ctx, t.layout, record.Suite{Dir: dir, Command: []string{"true"}}, sdk.PlanRequest{Temp: "/temp"})
	if err != nil {
		return nil, err
	}
	plan, err := suite.Plan(ctx, t.layout, record.Suite{Dir: dir, Command: command}, sdk.PlanRequest{Temp: "/temp"})
	return slices.DeleteFunc(plan.Loads, func(glob string) bool { return slices.Contains(forTests.Loads, glob) }), err
}

func isShellScript(file, content string) bool {
	first, _, _ := strings.Cut(content, "\n")
	namesShell := func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, path.Base(word)) }
	return path.Ext(file) == ".sh" || strings.HasPrefix(first, "#!") && slices.ContainsFunc(strings.Fields(first), namesShell)
}

func isMakefile(file string) bool {
	return path.Ext(file) == ".mk" || strings.HasSuffix(strings.ToLower(file), "makefile")
}
