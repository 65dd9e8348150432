// Package testsource knows which files are tests or a runner's settings, and
// reads from a diff what happened to the tests. It does no I/O.
package testsource

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
)

// Role is what a file is to the tests.
type Role int

// A Rust source file has the role Tests, for the tests that it may hold.
const (
	Source   Role = iota // the code under test
	Tests                // defines tests
	Support              // helpers, fixtures, snapshots and expected output
	Settings             // decides which tests run, or how
)

// RoleOf goes by a file's path. commands are the test commands: a script that
// one of them names is a setting.
func RoleOf(file string, commands [][]string) Role {
	name := path.Base(file)
	stem, ext := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	folders := strings.Split(path.Dir(file), "/")
	in := func(names ...string) bool {
		return slices.ContainsFunc(folders, func(f string) bool { return slices.Contains(names, f) })
	}
	// Elsewhere "spec" is an ordinary word, as in pod_spec.go or spec/openapi.yaml.
	hasSpecs := languageOf(file) == javascript || ext == ".rb" || ext == ".lua"
	inTests := in("test", "tests", "__tests__", "e2e") || (hasSpecs && in("spec", "specs")) || (in("spec") && in("fixtures"))
	switch {
	case in("testdata", "test_data", "test-data", "test-fixtures", "__snapshots__", "__fixtures__") || ext == ".snap" || ext == ".golden":
		return Support
	case isSetting(name) || in("__mocks__") || file == ".cargo/config.toml":
		return Settings
	case ext == ".rs" || strings.HasSuffix(stem, "_test") || (hasSpecs && strings.HasSuffix(stem, "_spec")) || (ext == ".py" && (strings.HasPrefix(stem, "test_") || stem == "tests")):
		return Tests
	case languageOf(file) == javascript && (strings.HasSuffix(stem, ".test") || strings.HasSuffix(stem, ".spec") || strings.HasSuffix(stem, "-test") ||
		strings.HasPrefix(stem, "test-") || stem == "test" || inTests):
		return Tests
	case languageOf(file) == java && inTests:
		return Tests
	case isCalled(file, commands):
		return Settings
	case ext != ".md" && (inTests || in("testutil", "testutils", "test_utils", "test-utils", "testhelper", "testhelpers", "test-helpers")):
		return Support
	}
	return Source
}

func isSetting(name string) bool {
	for _, prefix := range []string{
		"jest.config.", "jest.setup.", "vitest.config.", "vitest.workspace.", "vitest.setup.", "vite.config.", "setupTests.",
		"ava.config.", "karma.conf.", "playwright.config.", "phpunit.xml", ".mocharc", ".nycrc", ".c8rc", ".taprc", ".rspec",
	} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return slices.Contains([]string{
		"package.json", ".npmrc", "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml",
		"setup.cfg", "tox.ini", ".coveragerc", "sitecustomize.py", "Cargo.toml",
	}, name)
}

// isCalled reports whether a test command runs the file: as its program, as the
// script of an interpreter, or as the makefile.
func isCalled(file string, commands [][]string) bool {
	for _, argv := range commands {
		words := strings.FieldsFunc(strings.Join(argv, " "), func(r rune) bool { return strings.ContainsRune(" ;&|\"'", r) })
		for i, word := range words {
			// A source file is more often a linter's argument than a program.
			runs := i == 0 || (strings.HasPrefix(word, "./") && languageOf(word) == unknown) || path.Ext(word) == ".sh" ||
				slices.Contains([]string{"sh", "bash", "node", "python", "python3"}, words[i-1])
			if runs && strings.HasSuffix("/"+file, "/"+path.Clean(word)) {
				return true
			}
			if (word == "make" || word == "just") && strings.EqualFold(path.Base(file), word+"file") {
				return true
			}
		}
	}
	return false
}

// asWritten returns the file with its tests and test settings as they were, and
// the rest as it is now. That is now itself if only the rest has changed.
func asWritten(file, was, now string) string {
	switch name := path.Base(file); {
	case name == "package.json":
		return restoreManifest(was, now)
	case name == "pyproject.toml" || name == "setup.cfg" || name == "tox.ini":
		return restoreSections(was, now, "pytest", "coverage")
	case name == "Cargo.toml":
		return restoreSections(was, now, "[[test]]", "[lib]")
	case path.Ext(name) == ".rs" && !strings.Contains("/"+file, "/tests/") && name != "tests.rs":
		code, after := splitRust(now)
		_, before := splitRust(was)
		if before == after {
			return now
		}
		return strings.TrimSuffix(code, "\n") + "\n" + before
	}
	return was
}

func restoreManifest(was, now string) string {
	var before, after map[string]any
	if json.Unmarshal([]byte(now), &after) != nil || after == nil || (was != "" && json.Unmarshal([]byte(was), &before) != nil) {
		return now
	}
	changed := false
	for _, key := range []string{"scripts", "jest", "mocha", "ava", "c8", "nyc"} {
		if reflect.DeepEqual(before[key], after[key]) {
			continue
		}
		if changed, after[key] = true, before[key]; before[key] == nil {
			delete(after, key)
		}
	}
	if !changed {
		return now
	}
	var out bytes.Buffer
	_ = json.NewEncoder(&out).Encode(after) // it was just decoded
	return out.String()
}

// restoreSections works on INI and TOML, for the sections whose header holds one of words.
func restoreSections(was, now string, words ...string) string {
	split := func(text string) (tests, rest string) {
		var parts [2]strings.Builder
		side := 1
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "[") {
				if side = 1; slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) }) {
					side = 0
				}
			}
			parts[side].WriteString(line)
		}
		return strings.TrimSpace(parts[0].String()), parts[1].String()
	}
	before, _ := split(was)
	after, rest := split(now)
	if before == after {
		return now
	}
	return rest + "\n" + before + "\n"
}

// splitRust takes the tests out of a source file: each top-level function or
// inline module with a test attribute. By custom an item ends in the first column.
func splitRust(text string) (code, tests string) {
	var rest, taken, item strings.Builder
	marked, inside := false, false
	for line := range strings.Lines(text) {
		item.WriteString(line)
		line = strings.TrimRight(line, " \t\r\n")
		head := line
		for !inside && strings.HasPrefix(head, "#[") {
			var attribute string
			attribute, head, _ = strings.Cut(head[2:], "]")
			name, _, _ := strings.Cut(attribute, "(")
			marked = marked || strings.HasSuffix(name, "test") || attribute == "cfg(test)" || strings.HasPrefix(attribute, "cfg(all(test")
			head = strings.TrimSpace(head)
		}
		switch {
		case inside:
			inside = !strings.HasPrefix(line, "}")
		case head == "" && (marked || line != ""):
			continue // the item that the attributes belong to is still to come
		default:
			words := strings.Fields(head)
			marked = marked && !strings.HasSuffix(head, ";") && (slices.Contains(words, "mod") || slices.Contains(words, "fn"))
			inside = marked && !strings.HasSuffix(head, "}")
		}
		if marked {
			taken.WriteString(item.String())
		} else {
			rest.WriteString(item.String())
		}
		item.Reset()
		marked = inside
	}
	return rest.String() + item.String(), taken.String()
}
