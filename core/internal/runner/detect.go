package runner

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Detect returns a suite for each kind of project that dir is the top of.
func Detect(dir string) []Suite {
	var suites []Suite
	add := func(name string, command ...string) { suites = append(suites, Suite{Name: name, Command: command}) }
	if has(dir, "go.mod") {
		add("go", "go", "test", "./...")
	}
	if script := testScript(dir); script != "" && !strings.Contains(script, "no test specified") {
		add("node", packageManager(dir), "test")
	}
	if usesPytest(dir, len(suites) == 0 && !has(dir, "Cargo.toml")) {
		add("python", pytestCommand(dir)...)
	}
	if has(dir, "Cargo.toml") {
		add("cargo", "cargo", "test", "--no-fail-fast")
	}
	return suites
}

// IsProject reports whether dir has the manifest of a project.
func IsProject(dir string) bool {
	return has(dir, "go.mod", "package.json", "Cargo.toml", "pyproject.toml", "pytest.ini", "setup.py", "setup.cfg", "tox.ini")
}

func has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// scripts returns those of dir's package.json, if any.
func scripts(dir string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &manifest) // a broken manifest has none
	return manifest.Scripts
}

func testScript(dir string) string { return scripts(dir)["test"] }

// Commands returns the suite's command and the package.json test scripts that
// it leads to. Other scripts are left out, since a build's may be the work itself.
func (s Suite) Commands(root string) [][]string {
	commands, unused := [][]string{s.Command}, scripts(filepath.Join(root, s.Dir))
	for i := 0; i < len(commands); i++ {
		managed := false
		for word := range strings.FieldsSeq(strings.Join(commands[i], " ")) {
			managed = managed || word == "npm" || word == "pnpm" || word == "yarn"
			if script, ok := unused[word]; ok && managed && strings.Contains(word, "test") {
				commands = append(commands, []string{script})
				delete(unused, word)
			}
		}
	}
	return commands
}

func packageManager(dir string) string {
	for _, manager := range [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}} {
		if has(dir, manager[0]) && onPath(manager[1]) {
			return manager[1]
		}
	}
	return "npm"
}

// usesPytest looks for pytest's settings and, if the folder is no other kind of
// project, for test files.
func usesPytest(dir string, alone bool) bool {
	if has(dir, "pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py") {
		return true
	}
	for _, setting := range [][2]string{{"pyproject.toml", "[tool.pytest"}, {"setup.cfg", "[tool:pytest]"}, {"tox.ini", "[pytest]"}} {
		if data, _ := os.ReadFile(filepath.Join(dir, setting[0])); strings.Contains(string(data), setting[1]) {
			return true
		}
	}
	for _, folder := range []string{".", "tests", "test", "tests/unit"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, entry := range entries {
			name, python := strings.CutSuffix(entry.Name(), ".py")
			if alone && python && (name == "conftest" || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test")) {
				return true
			}
		}
	}
	return false
}

func pytestCommand(dir string) []string {
	for _, env := range []string{".venv", "venv"} {
		if has(dir, env+"/bin/pytest") {
			return []string{env + "/bin/pytest"}
		}
	}
	if onPath("pytest") {
		return []string{"pytest"}
	}
	return []string{"python3", "-m", "pytest"}
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
