package ecosystem_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s", program)
	} else if err != nil {
		t.Skipf("needs %s", program)
	}
}

func write(t *testing.T, contents files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range contents {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func run(t *testing.T, dir string, plan sdk.Plan) (string, error) {
	cmd := exec.CommandContext(t.Context(), plan.Command[0], plan.Command[1:]...)
	cmd.Dir, cmd.Env = dir, os.Environ()
	for _, variable := range plan.Env {
		cmd.Env = append(cmd.Env, os.ExpandEnv(variable))
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// In each project the test "wanted" passes, and every other test, lint step and threshold fails.
func TestRealRunnersRunOnlyWhatIsWanted(t *testing.T) {
	const both = "it('is (1) wanted', () => {}); it('other', () => { throw Error() })"
	script := func(line string) string {
		return `{"scripts": {"pretest": "npm run lint", "lint": "exit 1", "test": "npm run unit && npm audit", "unit": "` + line + `"}}`
	}
	for program, c := range map[string]struct {
		plugin           *sdk.Ecosystem
		line, file, name string
		files            files
	}{
		"go": {golang.Plugin, "go test ./...", "a/a_test.go", "TestWanted", files{
			"go.mod": "module m\n", "b/b_test.go": "broken",
			"a/a_test.go": "package a\nimport \"testing\"\nfunc TestWanted(*testing.T) {}\nfunc TestWantedNot(t *testing.T) { t.Fail() }",
		}},
		"pytest": {python.Plugin, "pytest", "tests/test_a.py", "test_wanted", files{
			"pytest.ini": "[pytest]\naddopts = --cov=tests --cov-fail-under=100\n", "tests/test_b.py": "broken",
			"tests/test_a.py": "def test_wanted(): pass\ndef test_other():\n  assert 0",
		}},
		"python3": {python.Plugin, "python3 -m unittest discover -s tests", "tests/test_a.py", "test_wanted", files{
			"tests/test_a.py": "import unittest\nclass A(unittest.TestCase):\n  def test_wanted(s): pass\n  def test_other(s): assert 0",
		}},
		"cargo": {rust.Plugin, "cargo test", "src/lib.rs", "wanted", files{
			"Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n", "src/lib.rs": "#[test] fn wanted() {} #[test] fn other() { panic!() }",
		}},
		"jest":   {node.Plugin, "npm test", "a.test.js", "is (1) wanted", files{"package.json": script("jest --watchAll"), "a.test.js": both, "b.test.js": "broken"}},
		"vitest": {node.Plugin, "npm test", "a.test.js", "is (1) wanted", files{"package.json": script("vitest --globals --watch --coverage"), "a.test.js": both, "b.test.js": "broken"}},
		"mocha":  {node.Plugin, "npm test", "test/a.js", "is (1) wanted", files{"package.json": script("nyc mocha -R dot"), "test/a.js": both}},
		"node": {node.Plugin, "npm test", "test/a.js", "wanted", files{
			"package.json": script("node --test test/*.js"), "test/a.js": "require('node:test')('wanted', () => {})", "test/b.js": "broken",
		}},
	} {
		t.Run(program, func(t *testing.T) {
			need(t, program)
			t.Parallel()
			req := experiment(c.file, c.name)
			req.Project, req.Temp, req.Scratch = sdk.Project{Dir: write(t, c.files), Files: c.files}, t.TempDir(), t.TempDir()
			plan := planOf(t, c.plugin, c.line, req)
			output, err := run(t, req.Project.Dir, plan)
			report, _ := os.ReadFile(strings.Replace(plan.Results, "*", "1", 1)) // not every runner writes one
			if err != nil || !plan.Selected || !strings.Contains(output+string(report), c.name) {
				t.Errorf("%q did not run just %s: %v\n%s", plan.Command, c.name, err, output)
			}
			if _, err := os.Stat(filepath.Join(req.Project.Dir, "target")); err == nil {
				t.Error("it built in the project's folder")
			}
		})
	}
}

func TestTestsAreNamedThoughALintStepFails(t *testing.T) {
	need(t, "node")
	contents := files{
		"package.json": `{"scripts": {"pretest": "npm run lint", "lint": "exit 1", "test": "node --test # all"}}`,
		"a.test.js":    "require('node:test')('adds', () => {})",
	}
	dir := write(t, contents)
	output, err := run(t, dir, planOf(t, node.Plugin, "npm test", sdk.PlanRequest{Project: sdk.Project{Dir: dir, Files: contents}, Temp: t.TempDir()}))
	if err == nil || !strings.Contains(output, "adds") || !strings.HasSuffix(output, "the step `npm run lint` failed\n") {
		t.Errorf("got error %v, want a failure that names the test and the step:\n%s", err, output)
	}
}

func TestEmptiedFunctionsBuild(t *testing.T) {
	for file, build := range map[string]string{
		"a.go":  "go build a.go",
		"a.py":  "python3 a.py",
		"a.cjs": "node --check a.cjs",
		"a.ts":  "tsc --noEmit --strict --noUnusedLocals --noUnusedParameters --allowUnreachableCode false --target es2022 --skipLibCheck a.ts",
		"a.rs":  "rustc --crate-type lib --edition 2021 --emit metadata -D warnings a.rs",
	} {
		t.Run(file, func(t *testing.T) {
			argv := strings.Fields(build)
			need(t, argv[0])
			t.Parallel()
			text := sample(t, file).Text
			for _, f := range slices.Backward(outlineOf(t, sample(t, file)).Functions) {
				if f.Empty != "" {
					text = text[:f.Body.Start] + f.Empty + text[f.Body.End:]
				}
			}
			if output, err := run(t, write(t, files{file: text}), sdk.Plan{Command: argv}); err != nil {
				t.Errorf("%v\n%s\n%s", err, output, text)
			}
		})
	}
}
