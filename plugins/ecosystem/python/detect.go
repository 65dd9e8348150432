package python

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/virtualenv"
	"github.com/verdict/verdict/sdk"
)

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	files := project.Files
	config := configOf(files)
	if config != nil || layout.Has(files, "conftest.py") {
		return &sdk.Detection{Commands: append(pytests(files), []string{"python3", "-m", "pytest"}), Covers: covered(config)}, nil
	}
	isPackage := layout.Has(files, "setup.py") || mention(files, "[project]") || mention(files, "[tool.poetry]") || mention(files, "[metadata]")
	folder, found := testFolder(files, isPackage && !mention(files, "[tool.uv.workspace]"))
	usesPytest := mention(files, "pytest") || layout.Has(files, path.Join(folder, "conftest.py"))
	isDjangos := !usesPytest && layout.Holds(files, "**/manage.py") && (folder == "." || layout.Has(files, "manage.py"))
	if !found || isDjangos {
		return nil, nil
	}
	detection := &sdk.Detection{Guess: !isPackage}
	switch {
	case usesPytest:
		detection.Commands = append(pytests(files), []string{"python3", "-m", "pytest"})
	case mention(files, "-m unittest") || mention(files, "test_suite"):
		detection.Commands = virtualenv.Python(files, unittest(folder, files)...)
	default: // pytest runs both styles of test, where unittest would pass over plain functions
		detection.Commands = append(pytests(files), virtualenv.Python(files, unittest(folder, files)...)...)
	}
	return detection, nil
}

// mention reports whether one of the project's own manifests holds the text, outside its comments.
func mention(files map[string]string, text string) bool {
	return slices.ContainsFunc([]string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini"}, func(name string) bool {
		for line := range strings.Lines(files[name]) {
			if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, text) {
				return true
			}
		}
		return false
	})
}

// testFolder returns the top folder that holds tests. Unless they may be anywhere,
// it looks only in the usual ones.
func testFolder(files map[string]string, anywhere bool) (folder string, found bool) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if !layout.Within(file, ".") || (!isTestFile(file) && path.Base(file) != "conftest.py") {
			continue
		}
		if top, _, _ := strings.Cut(file, "/"); top == "tests" || top == "test" {
			usual := strings.Count(file, "/") <= 2 && !strings.Contains(file, "fixtures/") && !strings.Contains(file, "data/")
			if usual || anywhere {
				return top, true
			}
		}
		found = found || anywhere || path.Dir(file) == "."
	}
	return ".", found
}

// pytests lists the ways to start pytest.
func pytests(files map[string]string) [][]string {
	commands := virtualenv.Commands(files, "pytest")
	if hatch := hatchTests(files); hatch != nil {
		commands = append(commands, hatch)
	}
	commands = append(commands, []string{"pytest"})
	if _, found := virtualenv.UvWorkspace(files); found {
		commands = append(commands, []string{"uv", "run", "--offline", "--frozen", "pytest"})
	}
	return commands
}

// unittest finds tests by itself only in packages.
func unittest(folder string, files map[string]string) []string {
	command := []string{"-m", "unittest", "discover"}
	if folder == "." || layout.Has(files, folder+"/__init__.py") {
		return command
	}
	return append(command, "-s", folder)
}

// covered matches the nested projects that testpaths names. pytest would find the
// others' tests too, but not with their own settings and environments.
func covered(config settings) []string {
	var globs []string
	for _, folder := range config["testpaths"] {
		globs = append(globs, path.Join(folder, "**"))
		if parent := path.Dir(path.Clean(folder)); parent != "." {
			globs = append(globs, parent)
		}
	}
	return globs
}
