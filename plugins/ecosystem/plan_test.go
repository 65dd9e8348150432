package ecosystem_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/generic"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/sdk"
)

func planOf(t *testing.T, e *sdk.Ecosystem, line string, req sdk.PlanRequest) sdk.Plan {
	t.Helper()
	req.Command = command.Parse(line)[0].Words
	if req.Temp == "" {
		req.Project.Dir, req.Temp = "/w/p", "/t"
	}
	plan, err := e.Plan(t.Context(), &req)
	if err != nil {
		t.Fatal(err)
	}
	if plan == nil {
		return sdk.Plan{}
	}
	return *plan
}

func withScript(test string) sdk.Project {
	return sdk.Project{Files: files{"package.json": `{"scripts":{"test":"` + test + `"}}`}}
}

func experiment(file, name string) sdk.PlanRequest {
	return sdk.PlanRequest{Scratch: "/s", Only: []sdk.Selection{{File: file, Name: name}}}
}

func TestPlannedCommands(t *testing.T) {
	const pytest = "--verbosity=1 -rfE -o console_output_style=classic --continue-on-collection-errors -o cache_dir=/t"
	for name, c := range map[string]struct {
		plugin   *sdk.Ecosystem
		line     string
		req      sdk.PlanRequest
		want     string
		selected bool
	}{
		"go -C first":        {plugin: golang.Plugin, line: "go -C sub test -v=true ./...", want: "go -C sub test -json -count=1 ./..."},
		"go -C=":             {plugin: golang.Plugin, line: "go test -C=sub -count 1 . -args -v", want: "go test -C=sub -json -count=1 . -args -v"},
		"go vet is not ours": {plugin: golang.Plugin, line: "go vet ./..."},
		"go in another folder": {
			golang.Plugin, "go -C sub test -coverprofile c -tags x ./...", experiment("sub/a/a_test.go", "TestA"),
			"go -C sub test -json -count=1 -vet=off -o=/s/go/w/p/sub/a/package.test -run=^(TestA)$ ./a -tags x", true,
		},
		"go keeps to the command's packages": {golang.Plugin, "go test ./a", experiment("b/b_test.go", "TestB"), "go test -json -count=1 -vet=off ./a", false},
		"--cov-report is no coverage": {
			python.Plugin, "uv run pytest -q --cov-report=term", sdk.PlanRequest{Coverage: true}, "uv run pytest --cov-report=term " + pytest + " --cov", false,
		},
		"pytest-sugar": {
			python.Plugin, "pytest", sdk.PlanRequest{Project: sdk.Project{Files: files{"pytest.ini": "[pytest]\naddopts = -x\n  --force-sugar\n"}}},
			"pytest " + pytest + " -o addopts=-x", false,
		},
		"pytest keeps to its own files": {python.Plugin, "pytest --cov=a", experiment("tests/util.py", ""), "pytest --cov=a " + pytest + " --maxfail=0 --no-cov", false},
		"--coverageProvider is no coverage": {
			node.Plugin, "npm test", sdk.PlanRequest{Coverage: true, Project: withScript("jest --coverageProvider=v8")},
			"npm test -- --json --outputFile=/t/results-1.json --coverage", false,
		},
		"pnpm passes flags on only after run": {
			node.Plugin, "pnpm test", sdk.PlanRequest{Project: withScript("jest")}, "pnpm run test --json --outputFile=/t/results-1.json", false,
		},
		"vitest's watch":              {plugin: node.Plugin, line: "npx vitest watch", want: "npx vitest run --reporter=default --reporter=json --outputFile.json=/t/results-1.json"},
		"a script that needs no help": {node.Plugin, "npm test", sdk.PlanRequest{Project: withScript("node --test")}, "npm test", false},
		"a script that calls itself":  {node.Plugin, "npm test", sdk.PlanRequest{Project: withScript("npm test")}, "npm test", false},
		"tape keeps to its own files": {node.Plugin, "nyc --lines 90 tape test/*.js", experiment("test/slow/a.js", ""), "tape test/*.js", false},
		"cargo's target": {
			rust.Plugin, "cargo +stable t -q --target-dir out", experiment("src/lib.rs", "fee"), "cargo +stable test --no-fail-fast --tests -- fee", true,
		},
		"cargo keeps its own filter": {rust.Plugin, "cargo test tax", experiment("src/lib.rs", "fee"), "cargo test tax --no-fail-fast", false},
	} {
		t.Run(name, func(t *testing.T) {
			plan := planOf(t, c.plugin, c.line, c.req)
			if got := strings.Join(plan.Command, " "); got != c.want || plan.Selected != c.selected {
				t.Errorf("got  %s (selected: %t)\nwant %s (selected: %t)", got, plan.Selected, c.want, c.selected)
			}
		})
	}
}

func TestPlannedVariables(t *testing.T) {
	for name, c := range map[string]struct {
		plugin     *sdk.Ecosystem
		line, want string
		files      files
	}{
		"cargo behind make":         {rust.Plugin, "make test", "CARGO_TARGET_DIR=/s/cargo-target", nil},
		"an editable install":       {python.Plugin, "make test", "PYTHONPATH=/w/p/src:/w/p:$PYTHONPATH", files{"src/calc/__init__.py": ""}},
		"a module outside go.work ": {golang.Plugin, "go test ./...", "GOWORK=off", files{"go.mod": "", "../go.work": "use ./other\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			if env := planOf(t, c.plugin, c.line, sdk.PlanRequest{Scratch: "/s", Project: sdk.Project{Files: c.files}}).Env; !slices.Contains(env, c.want) {
				t.Errorf("%q lacks %s", env, c.want)
			}
		})
	}
}

func TestLoads(t *testing.T) {
	for name, c := range map[string]struct {
		plugin    *sdk.Ecosystem
		line      string
		files     files
		want, not []string
	}{
		"a shell line": {generic.Plugin, "sh -c 'ruff check a.py && cd ci && ./run; make -C sub'", nil, []string{"ci/run", "ci/sub/Makefile"}, []string{"a.py"}},
		"a script":     {generic.Plugin, "bash -e tests/run.sh src/a.sh", nil, []string{"tests/run.sh"}, []string{"src/a.sh"}},
		"a test file":  {generic.Plugin, "node test.js", nil, nil, []string{"test.js"}},
		"jest's settings": {
			node.Plugin, "jest", files{"jest.config.js": `module.exports = {setupFiles: ["<rootDir>/boot"], collectCoverageFrom: ["calc.js"]}`},
			[]string{"boot.ts"}, []string{"calc.js"},
		},
		"mocha's settings": {node.Plugin, "mocha", files{".mocharc.yml": "require:\n  - ./boot.js\nspec: a.js\n"}, []string{"boot.js"}, []string{"a.js"}},
		"scripts": {
			node.Plugin, "npm test", files{"package.json": `{"exports": {"require": "./index.js"}, "scripts": {"build": "node build.js",
				"test": "eslint calc.js && npm run build && node --import ./boot.mjs ci.js"}}`},
			[]string{"boot.mjs", "ci.js"}, []string{"index.js", "calc.js", "build.js"},
		},
		"pytest's plugins": {
			python.Plugin, "pytest -p boot", files{"conftest.py": "import calc\npytest_plugins = [\n 'support.db',\n]"},
			[]string{"boot.py", "support/db.py"}, []string{"calc.py"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			loads := planOf(t, c.plugin, c.line, sdk.PlanRequest{Project: sdk.Project{Files: c.files}}).Loads
			for _, file := range slices.Concat(c.want, c.not) {
				if want := slices.Contains(c.want, file); matches(loads, file) != want {
					t.Errorf("%q matches %s: %t, want %t", loads, file, !want, want)
				}
			}
		})
	}
}
