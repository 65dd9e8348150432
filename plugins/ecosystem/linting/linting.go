// Package linting knows which linters a project has set up, and reads the scripts that run linters.
package linting

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// Plugin has no markers, so it is in every workspace.
var Plugin = &sdk.Ecosystem{
	Name: "linting",
	Doc:  "linters' settings, and the shell scripts, makefiles and task runners that run linters",
	CheckerSettings: []string{
		"**/{eslint.config.*,.eslintrc*}", "**/{ruff.toml,.ruff.toml,pyproject.toml}", "**/{.flake8,setup.cfg,tox.ini}",
		"**/{.golangci.*,go.mod}", "**/{clippy.toml,.clippy.toml,Cargo.toml}",
	},
	Checkers: linters,
	Script:   script,
}

// known holds each linter's command, which prints all that it finds and leaves nothing in the project.
var known = []struct {
	program string
	command string
	files   map[string]string // a file's name as a glob, to what it must hold
}{
	{"eslint", "eslint .", map[string]string{"eslint.config.*": "", ".eslintrc*": ""}},
	{"ruff", "ruff check --no-cache --no-fix", map[string]string{"*ruff.toml": "", "pyproject.toml": "[tool.ruff"}},
	{"flake8", "flake8 --extend-exclude=.venv,venv", map[string]string{".flake8": "", "setup.cfg": "[flake8]", "tox.ini": "[flake8]"}},
	{"golangci-lint", "golangci-lint run --max-issues-per-linter=0 --max-same-issues=0", map[string]string{".golangci.*": ""}},
	{"go", "go vet ./...", map[string]string{"go.mod": ""}},
	{"cargo-clippy", "cargo clippy --offline --quiet", map[string]string{"*clippy.toml": "", "Cargo.toml": "lints.clippy]"}},
}

// linters leaves out settings below others of the same linter, which finds those by itself. A Go module stands alone.
func linters(_ context.Context, project *sdk.Project) (found []sdk.Checker, err error) {
	for _, linter := range known {
		var dirs []string
		for _, file := range slices.Sorted(maps.Keys(project.Files)) {
			for glob, text := range linter.files {
				if layout.Matches(glob, path.Base(file)) && strings.Contains(project.Files[file], text) {
					dirs = append(dirs, path.Dir(file))
				}
			}
		}
		for _, dir := range layout.Set(dirs) {
			isBelow := slices.ContainsFunc(dirs, func(other string) bool { return other != dir && layout.Within(dir, other) })
			if !isBelow || layout.Has(project.Files, path.Join(dir, "go.mod")) {
				found = append(found, sdk.Checker{Program: linter.program, Dir: dir, IsLinter: true, Path: layout.ProgramFolders(dir), Command: strings.Fields(linter.command)})
			}
		}
	}
	return found, nil
}

func script(_ context.Context, req *sdk.ScriptRequest) (*sdk.Script, error) {
	file, calls := req.File, strings.Join(req.Calls, "\n")
	switch {
	case !req.IsRun && path.Ext(file.Path) == ".toml":
		return tomlManifest(file, req.Calls), nil
	case !req.IsRun:
		return manifest(file.Text, calls), nil
	case isShellScript(file):
		unstopped, steps := unstop(file.Text, file.Text, "$?")
		if hidesSteps(file.Text) {
			steps = unknownSteps
		}
		return &sdk.Script{Code: file.Text, Steps: steps, Unstopped: unstopped}, nil
	case isMakefile(file.Path, calls):
		return makefile(file, calls), nil
	}
	return nil, nil
}

func isShellScript(file sdk.File) bool {
	first, _, _ := strings.Cut(file.Text, "\n")
	namesShell := func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, path.Base(word)) }
	return path.Ext(file.Path) == ".sh" || strings.HasPrefix(first, "#!") && slices.ContainsFunc(strings.Fields(first), namesShell)
}
