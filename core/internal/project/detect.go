package project

import (
	"cmp"
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/sdk"
)

// Detect returns a suite for each project with tests, other than those that another's
// command runs too. Projects among test data or dependencies are left out.
func (l *Layout) Detect(ctx context.Context) ([]record.Suite, error) {
	var suites, guesses []record.Suite
	for _, e := range l.Ecosystems {
		for _, dir := range slices.Compact(append([]string{""}, l.projects[e]...)) {
			covered := slices.ContainsFunc(suites, func(s record.Suite) bool { return s.Ecosystem == e.Name && RunsProject(s, dir) })
			if covered || l.isForeign(e, dir) {
				continue
			}
			found, err := l.detect(ctx, e, dir)
			if err != nil {
				return nil, err
			} else if found == nil || len(found.Commands) == 0 {
				continue
			}
			s := record.Suite{
				Name: cmp.Or(found.Name, e.Name), Command: firstInstalled(found.Commands, filepath.Join(l.root, dir)),
				Dir: dir, Adapter: found.Adapter, Ecosystem: e.Name, Covers: l.withReferences(e, dir, found.Covers),
			}
			if found.Guess {
				guesses = append(guesses, s)
			} else {
				suites = append(suites, s)
			}
		}
	}
	for _, guess := range guesses {
		if !slices.ContainsFunc(suites, func(s record.Suite) bool { return s.Dir == guess.Dir }) {
			suites = append(suites, guess)
		}
	}
	slices.SortStableFunc(suites, func(a, b record.Suite) int { return strings.Compare(a.Dir, b.Dir) })
	return nameByFolder(suites), nil
}

func (l *Layout) detect(ctx context.Context, e *sdk.Ecosystem, dir string) (*sdk.Detection, error) {
	if e.Detect != nil {
		return e.Detect(ctx, new(l.Project(e, dir)))
	}
	marked := slices.ContainsFunc(l.glob(dir, e.Markers, true), func(marker string) bool {
		_, exists := l.Text(path.Join(dir, marker))
		return exists
	})
	if !marked || len(e.Command) == 0 {
		return nil, nil
	}
	return &sdk.Detection{Commands: [][]string{e.Command}, Adapter: e.Adapter}, nil
}

// Marks reports whether a file makes its folder a project, and no fixture.
func (l *Layout) Marks(file string) bool {
	return slices.ContainsFunc(l.Ecosystems, func(e *sdk.Ecosystem) bool {
		return names(e.Markers, path.Base(file)) && !l.isForeign(e, Parent(file))
	})
}

// isForeign reports whether a project is a fixture or vendored. Test projects that
// ecosystems name after their folder, as in Cart.Tests/Cart.Tests.csproj, are no fixtures.
func (l *Layout) isForeign(e *sdk.Ecosystem, dir string) bool {
	for at := dir; at != ""; at = Parent(at) {
		if l.first(at, func(e *sdk.Ecosystem) []string { return slices.Concat(e.Dependencies, e.Caches) }) != nil && at != dir {
			return true
		}
	}
	namesake := slices.ContainsFunc(l.glob(dir, e.Markers, false), func(marker string) bool {
		return strings.TrimSuffix(marker, path.Ext(marker)) == path.Base(dir)
	})
	return dir != "" && !namesake && l.Role(path.Join(dir, "data")) == sdk.TestRole
}

// firstInstalled returns the first command whose program exists, or else the last.
func firstInstalled(commands [][]string, dir string) []string {
	for _, command := range commands {
		program := command[0]
		if strings.Contains(program, "/") && !filepath.IsAbs(program) {
			program = filepath.Join(dir, program)
		}
		if _, err := exec.LookPath(program); err == nil {
			return command
		}
	}
	return commands[len(commands)-1]
}

// nameByFolder names a nested project's suite after its folder, so that a failure says where it is.
func nameByFolder(suites []record.Suite) []record.Suite {
	inFolder := map[string]int{}
	for _, s := range suites {
		inFolder[s.Dir]++
	}
	for i, s := range suites {
		if s.Dir != "" && inFolder[s.Dir] > 1 {
			suites[i].Name = s.Dir + " (" + s.Name + ")"
		} else if s.Dir != "" {
			suites[i].Name = s.Dir
		}
	}
	return suites
}
