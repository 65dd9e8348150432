package suite

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/store/record"
)

// Detect returns a suite for each kind of project that dir is the top of.
func Detect(dir string) []record.Suite {
	var suites []record.Suite
	add := func(name string, command ...string) {
		suites = append(suites, record.Suite{Name: name, Command: command})
	}
	declared := map[string]bool{}
	for _, name := range manifests {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			declared[SuiteOf(name, string(data))] = true
		}
	}
	if declared["go"] {
		add("go", "go", "test", "./...")
	}
	if declared["node"] {
		add("node", packageManager(dir), "test")
	}
	if declared["python"] || has(dir, "conftest.py") || (len(suites) == 0 && !declared["cargo"] && hasPythonTests(dir)) {
		add("python", pytestCommand(dir)...)
	}
	if declared["cargo"] {
		add("cargo", "cargo", "test", "--no-fail-fast")
	}
	return suites
}

// IsProject reports whether dir has the manifest of a project.
func IsProject(dir string) bool {
	return has(dir, manifests...)
}

var manifests = []string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "setup.py", "setup.cfg", "tox.ini"}

// IsManifest reports whether a path from a project's top is one of its manifests.
func IsManifest(path string) bool { return slices.Contains(manifests, path) }

// SuiteOf returns the name of the suite that a manifest declares, if any.
func SuiteOf(manifest, content string) string {
	switch manifest {
	case "go.mod":
		return "go"
	case "Cargo.toml":
		return "cargo"
	case "pytest.ini", ".pytest.ini", "pytest.toml":
		return "python"
	case "package.json":
		if script := scriptsIn(content)["test"]; script != "" && !strings.Contains(script, "no test specified") {
			return "node"
		}
	default:
		if strings.Contains(content, "[tool.pytest") || strings.Contains(content, "[tool:pytest]") || strings.Contains(content, "[pytest]") {
			return "python"
		}
	}
	return ""
}

func has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// scripts returns those of dir's package.json, if any.
func scripts(dir string) map[string]string {
	data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	return scriptsIn(string(data))
}

func scriptsIn(content string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &manifest) // a broken manifest has none
	return manifest.Scripts
}

func testScript(dir string) string { return scripts(dir)["test"] }

// Commands returns the suite's command and the package.json test scripts that
// it leads to. Other scripts are left out, since a build's may be the work itself.
func Commands(s record.Suite, root string) [][]string {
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

func hasPythonTests(dir string) bool {
	for _, folder := range []string{".", "tests", "test", "tests/unit"} {
		entries, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, entry := range entries {
			name, python := strings.CutSuffix(entry.Name(), ".py")
			if python && (name == "conftest" || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test")) {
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
