package project

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/sdk"
)

// Checker is a type checker or a linter that is set up and installed.
type Checker struct {
	sdk.Checker        // its Dir is "" for the root, and its Path has only the folders that exist
	Name        string // its program, and its folder if that is not the root
	Executable  string // from Dir if it is in one of those folders, else the program
}

// Checkers asks the ecosystems for the type checkers, or else for the linters. Those among test data or dependencies are left out.
// outside gives the folders of dependencies that the tests in a folder have beyond the workspace.
func (l *Layout) Checkers(ctx context.Context, linters bool, outside func(dir string) ([]string, error)) (checkers []Checker, err error) {
	for _, e := range l.Ecosystems {
		if e.Checkers == nil || len(l.glob("", e.CheckerSettings, true)) == 0 {
			continue
		}
		found, err := e.Checkers(ctx, l.whole(e))
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			c.Dir = Parent(path.Join(c.Dir, "file"))
			if c.IsLinter != linters || l.isForeign(e, c.Dir) {
				continue
			}
			if c.Path, err = withAnswers(c, outside); err != nil {
				return nil, err
			}
			if checker, isInstalled := l.installed(c); isInstalled {
				checkers = append(checkers, checker)
			}
		}
	}
	return checkers, nil
}

func withAnswers(c sdk.Checker, outside func(dir string) ([]string, error)) (folders []string, err error) {
	for _, folder := range c.Path {
		below, needsAnswer := strings.CutPrefix(folder, "$ANSWER/")
		if !needsAnswer {
			folders = append(folders, folder)
			continue
		}
		answers, err := outside(c.Dir)
		if err != nil {
			return nil, err
		}
		for _, answer := range answers {
			folders = append(folders, path.Join(answer, below))
		}
	}
	return folders, nil
}

// whole shows an ecosystem all of its projects at once.
func (l *Layout) whole(e *sdk.Ecosystem) *sdk.Project {
	p := &sdk.Project{Dir: l.root, Files: map[string]string{}}
	for _, dir := range slices.Compact(append([]string{""}, l.projects[e]...)) {
		for _, file := range l.glob(dir, e.Clues, l.earlier != nil) {
			if file = path.Join(dir, file); l.existed(file) {
				p.Files[file] = ""
			}
		}
	}
	for _, file := range l.glob("", slices.Concat(e.CheckerSettings, list.Map(e.Markers, atAnyDepth)), true) {
		if content, exists := l.Text(file); exists {
			p.Files[file] = content
		}
	}
	return p
}

func (l *Layout) existed(file string) bool {
	if content, changed := l.earlier[file]; changed {
		return content != nil
	}
	return l.Has(file)
}

func (l *Layout) installed(c sdk.Checker) (Checker, bool) {
	checker := Checker{Checker: c, Name: c.Program}
	absolute := func(folder string) string {
		if filepath.IsAbs(folder) {
			return folder
		}
		return filepath.Join(l.root, c.Dir, folder)
	}
	if c.Dir != "" {
		checker.Name += " in " + c.Dir
	}
	checker.Path = list.Where(c.Path, func(folder string) bool {
		_, err := os.Stat(absolute(folder))
		return err == nil
	})
	for _, folder := range checker.Path {
		if _, err := exec.LookPath(filepath.Join(absolute(folder), c.Program)); err == nil {
			checker.Executable = path.Join(folder, c.Program)
			return checker, true
		}
	}
	checker.Executable = c.Program
	_, err := exec.LookPath(c.Program)
	return checker, err == nil
}

// SetsUpCheckers reports whether a file is among those that the ecosystems find checkers by.
func (l *Layout) SetsUpCheckers(file string) bool {
	return slices.ContainsFunc(l.Ecosystems, func(e *sdk.Ecosystem) bool {
		return e.Checkers != nil && (names(e.Markers, path.Base(file)) || l.has(e, slices.Concat(e.CheckerSettings, e.Clues), file))
	})
}

// Covers reports whether a file can alter what the checker finds.
func (c Checker) Covers(file string) bool {
	exceptions, globs := list.Split(c.Checker.Covers, func(glob string) bool { return strings.HasPrefix(glob, "!") })
	return names(globs, file) && !names(list.Map(exceptions, func(glob string) string { return glob[1:] }), file)
}

// Lists reports whether a file is the workspace's own, now or at the baseline, and not one that git ignores.
func (l *Layout) Lists(file string) bool {
	_, found := slices.BinarySearch(l.files, file)
	return found
}

// Markers lists the files that make their folders projects.
func (l *Layout) Markers() []string {
	return list.Unique(list.FlatMap(l.Ecosystems, func(e *sdk.Ecosystem) []string { return l.anywhere(e.Markers) }))
}
