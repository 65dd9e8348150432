package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func project(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for ; len(files) > 0; files = files[2:] {
		path := filepath.Join(dir, files[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestDetect(t *testing.T) {
	for want, files := range map[string][]string{
		"":                          {"package.json", `{"scripts": {"test": "echo \"Error: no test specified\""}}`, "pyproject.toml", ""},
		"go test ./...":             {"go.mod", "", "tests/test_tool.py", ""},
		"go test ./...; npm test":   {"go.mod", "", "package.json", `{"scripts": {"test": "jest"}}`},
		".venv/bin/pytest":          {"tests/test_a.py", "", ".venv/bin/pytest", ""},
		"venv/bin/pytest":           {"pyproject.toml", "[tool.pytest.ini_options]", "venv/bin/pytest", ""},
		"cargo test --no-fail-fast": {"Cargo.toml", ""},
	} {
		var got []string
		for _, suite := range Detect(project(t, files...)) {
			got = append(got, strings.Join(suite.Command, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}

func TestAskForDetail(t *testing.T) {
	for _, c := range [][3]string{
		{"", "go test -v ./... -args -v", "go test -json -count=1 ./... -args -v"},
		{"", "go test -C sub -count=2", "go test -C sub -json -count=2"},
		{"", "make test", "make test"},
		{"", "npx jest a", "npx jest a --json --outputFile=T/results.json"},
		{"", "npx jest --json", "npx jest --json"},
		{"", "python3 -m pytest -q -p no:cacheprovider", "python3 -m pytest -q -p no:cacheprovider --verbosity=1 -rfE -o console_output_style=classic"},
		{"NODE_ENV=test jest", "npm test", "npm test -- --json --outputFile=T/results.json"},
		{"vitest run", "yarn test", "yarn test --reporter=default --reporter=json --outputFile.json=T/results.json"},
		{"jest && eslint .", "npm test", "npm test"},
		{"go test ./...", "npm test", "npm test"},
		{"mocha", "npm test", "npm test"},
	} {
		dir := project(t, "package.json", `{"scripts": {"test": "`+c[0]+`"}}`)
		if got := strings.Join(askForDetail(strings.Fields(c[1]), dir, "T", false).argv, " "); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}
