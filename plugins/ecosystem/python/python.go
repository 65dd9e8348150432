// Package python is the ecosystem of Python, with pytest and unittest.
package python

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/plugins/internal/virtualenv"
	"github.com/verdict/verdict/sdk"
)

// Plugin prefers the project's own environment, and never fetches anything.
var Plugin = &sdk.Ecosystem{
	Name:    "python",
	Doc:     "Python packages, with pytest, unittest or Django's runner",
	Markers: []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"},
	Sources: []string{"**/*.py"},
	Tests:   []string{"**/{test_*,*_test,tests}.py", "test.py", "**/{test,tests,e2e}/**/*.py", layout.TestData, layout.TestHelpers, "**/testutil{,s}.py"},
	Settings: []string{
		"**/{conftest,sitecustomize,usercustomize}.py", "**/{,.}pytest.{ini,toml}",
		"pyproject.toml", "setup.cfg", "tox.ini", "noxfile.py", "hatch.toml", ".coveragerc",
	},
	Docs:  []string{"{doc,docs}/conf.py"},
	Mixed: []string{"pyproject.toml", "setup.cfg", "tox.ini"},
	Clues: slices.Concat(virtualenv.Clues, []string{
		"{,*/}manage.py", "**/{test_*,*_test}.py", "{test,tests}/__init__.py",
		"{src,lib,python}/*.py", "{src,lib,python}/*/*.py", "*.py", "*/__init__.py",
	}),
	CheckerSettings:     []string{"**/{pyproject.toml,setup.cfg,mypy.ini,.mypy.ini,pyrightconfig.json}"},
	Dependencies:        []string{".venv*", "venv", ".tox", "**/*.egg-info"},
	Caches:              []string{"**/__pycache__", "**/.pytest_cache", "**/.mypy_cache", "**/.ruff_cache", "**/.hypothesis", ".nox"},
	DependencyVariables: []string{"VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"},
	Detect:              detect,
	Plan:                plan,
	Outline:             outlineFile,
	Probes:              probes,
	Checkers:            checkers,
	Mix:                 mixSettings,
}

func mixSettings(_ context.Context, req *sdk.MixRequest) (string, error) {
	return mix.Sections(req, func(name string) bool {
		return strings.Contains(name, "pytest") || strings.Contains(name, "coverage")
	}), nil
}

func isTestFile(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".py")
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test")
}
