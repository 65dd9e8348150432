package ecosystem_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

type files = map[string]string

func TestDetect(t *testing.T) {
	const pytests = ".venv/bin/pytest | venv/bin/pytest | pytest | "
	for name, c := range map[string]struct {
		plugin *sdk.Ecosystem
		files  files
		want   string
	}{
		"a Go module":                    {golang.Plugin, files{"go.mod": ""}, "go test ./..."},
		"go.work alone":                  {golang.Plugin, files{"go.work": "use ./lib", "lib/a_test.go": ""}, "none"},
		"a nested module without a test": {golang.Plugin, files{"go.mod": "", "../go.mod": ""}, "none"},
		"a crate":                        {rust.Plugin, files{"Cargo.toml": "[package]"}, "cargo test --no-fail-fast"},
		"a Cargo workspace": {
			rust.Plugin, files{"Cargo.toml": "[workspace]\nmembers = ['tax', 'x/*']\nexclude = ['x/old']\n[dependencies]\nfee = { path = 'fee' }"},
			"cargo test --no-fail-fast --workspace covers [fee tax]",
		},
		"npm's default script": {node.Plugin, files{"package.json": `{"scripts":{"test":"echo no test specified"}}`}, "none"},
		"a pnpm member":        {node.Plugin, files{"package.json": "\ufeff" + `{"scripts":{"test":"jest"}}`, "../../pnpm-lock.yaml": ""}, "pnpm test | npm test"},
		"a root that only delegates": {
			node.Plugin, files{"package.json": `{"scripts":{"test":"pnpm -r test"}}`, "pnpm-workspace.yaml": "packages:\n  - 'p/*'\n"}, "none",
		},
		"a root that tests its members": {node.Plugin, files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"turbo run test"}}`}, "npm test covers [p/*]"},
		"a root with its own tests":     {node.Plugin, files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"mocha"}}`}, "npm test"},
		"vitest's projects": {
			node.Plugin, files{"package.json": `{"workspaces":["p/*"],"scripts":{"test":"vitest run"}}`, "vitest.config.ts": "export default {test: {projects: ['p/a']}}"},
			"npm test covers [p/a]",
		},
		"pytest's settings":   {python.Plugin, files{"pyproject.toml": "[tool.pytest.ini_options]\n"}, pytests + "python3 -m pytest"},
		"a linter's settings": {python.Plugin, files{"pyproject.toml": "[tool.ruff]\n"}, "none"},
		"loose tests": {
			python.Plugin, files{"tests/test_a.py": ""},
			pytests + ".venv/bin/python -m unittest discover -s tests | venv/bin/python -m unittest discover -s tests | python3 -m unittest discover -s tests guess",
		},
		"another folder's tests": {python.Plugin, files{"svc/tests/test_a.py": ""}, "none"},
		"plain unittest": {
			python.Plugin, files{"setup.py": "setup(test_suite='tests')", "tests/test_a.py": "", "tests/__init__.py": ""},
			".venv/bin/python -m unittest discover | venv/bin/python -m unittest discover | python3 -m unittest discover",
		},
		"a uv member": {
			python.Plugin, files{"pytest.ini": "", "../uv.lock": ""},
			".venv/bin/pytest | venv/bin/pytest | ../.venv/bin/python -m pytest | pytest | uv run --offline --frozen pytest | python3 -m pytest",
		},
	} {
		t.Run(name, func(t *testing.T) {
			detection, err := c.plugin.Detect(t.Context(), &sdk.Project{Dir: "/w/p", Files: c.files})
			if got := describeDetection(detection); err != nil || got != c.want {
				t.Errorf("got %q and error %v, want %q", got, err, c.want)
			}
		})
	}
}

func describeDetection(d *sdk.Detection) string {
	if d == nil {
		return "none"
	}
	var commands []string
	for _, command := range d.Commands {
		commands = append(commands, strings.Join(command, " "))
	}
	text := strings.Join(commands, " | ")
	if d.Covers != nil {
		text += fmt.Sprint(" covers ", d.Covers)
	}
	if d.Guess {
		text += " guess"
	}
	return text
}
