package check_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/check/empty"
	"github.com/verdict/verdict/plugins/check/hardcoded"
	"github.com/verdict/verdict/plugins/check/placeholders"
	"github.com/verdict/verdict/plugins/check/skips"
	"github.com/verdict/verdict/plugins/check/slips"
	"github.com/verdict/verdict/plugins/check/suppressions"
	"github.com/verdict/verdict/plugins/ecosystem/cmake"
	"github.com/verdict/verdict/plugins/ecosystem/dotnet"
	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/maven"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/php"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/ruby"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

var languages = map[string]*sdk.Ecosystem{
	".go": golang.Plugin, ".js": node.Plugin, ".ts": node.Plugin, ".py": python.Plugin, ".rs": rust.Plugin,
	".rb": ruby.Plugin, ".java": maven.Plugin, ".cs": dotnet.Plugin, ".php": php.Plugin, ".cpp": cmake.Plugin,
}

// changed reads a file in which added lines start with "+" and removed ones with "-".
func changed(t *testing.T, name, diff string) sdk.ChangedFile {
	f := sdk.ChangedFile{Path: name, Role: sdk.SourceRole, Old: &sdk.Version{}, New: &sdk.Version{}}
	for line := range strings.Lines(diff + "\n") {
		hunk := sdk.Hunk{OldLine: strings.Count(f.Old.Text, "\n") + 1, NewLine: strings.Count(f.New.Text, "\n") + 1}
		switch line[0] {
		case '+':
			f.New.Text, hunk.NewLines = f.New.Text+line[1:], 1
		case '-':
			f.Old.Text, hunk.OldLines = f.Old.Text+line[1:], 1
		default:
			f.Old.Text, f.New.Text = f.Old.Text+line, f.New.Text+line
			continue
		}
		f.Hunks = append(f.Hunks, hunk)
	}
	language := languages[path.Ext(name)]
	switch {
	case strings.Contains(name, "test"):
		f.Role = sdk.TestRole
	case path.Ext(name) == ".md":
		f.Role = sdk.DocsRole
	case language == nil:
		f.Role = sdk.OtherRole
	}
	for _, v := range []*sdk.Version{f.Old, f.New} {
		if language != nil {
			f.Ecosystem = language.Name
			if v.Outline, _ = language.Outline(t.Context(), &sdk.File{Path: name, Text: v.Text}); v.Outline == nil {
				t.Fatalf("cannot follow %q", v.Text)
			}
		}
	}
	return f
}

// notesOn runs every check on files, which are names and diffs in turn.
func notesOn(t *testing.T, c sdk.Change, files []string) string {
	for pair := range slices.Chunk(files, 2) {
		switch f := changed(t, pair[0], pair[1]); {
		case f.Hunks != nil:
			c.Files = append(c.Files, f)
		case f.Role == sdk.SourceRole:
			c.Callers = append(c.Callers, f)
		default:
			c.Related = append(c.Related, f)
		}
	}
	var all []string
	for _, check := range []*sdk.Check{empty.Plugin, skips.Plugin, hardcoded.Plugin, suppressions.Plugin, placeholders.Plugin, slips.Plugin} {
		notes, err := check.Run(t.Context(), &c)
		if err != nil {
			t.Fatal(err)
		}
		for _, note := range notes {
			if note.Message == "" || note.Fix == "" {
				t.Errorf("%+v lacks a message or a fix", note)
			}
			all = append(all, fmt.Sprintf("%s%s %s:%d", note.Code, map[bool]string{true: "?"}[note.Warning], note.File, note.Line))
		}
	}
	return strings.Join(all, ", ")
}

// Each case is what is wanted, with "?" after a warning's code, and then the files.
func testFixes(t *testing.T, cases map[string][]string) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := notesOn(t, sdk.Change{Kind: sdk.FixTask, Mended: []sdk.Test{{Name: "add"}}}, c[1:]); got != c[0] {
				t.Errorf("got %q, want %q", got, c[0])
			}
		})
	}
}

func TestEmptyWork(t *testing.T) {
	testFixes(t, map[string][]string{
		"a comment":          {"work_empty a.go:2", "a.go", "package a\n-func A() int { return 4 }\n+func A() int { return 4 } // fixed\n+"},
		"a docstring":        {"work_empty a.py:2", "a.py", "def a():\n+  'Fixed.'\n  return 4"},
		"docs and tests":     {"work_empty a.md:1", "a.md", "+Fixed.", "test_a.py", "+def test_a(): pass"},
		"inline tests":       {"work_empty a.rs:1", "a.rs", "+// fixed\nfn a() -> u8 { 4 }\n+#[cfg(test)]\n+mod tests {\n+  use super::*;\n+  #[test]\n+  fn b() {}\n+}"},
		"a stub":             {"work_empty a.go:3", "a.go", "package a\n+import \"errors\"\n+func A(n int) (int, error) { return 0, errors.New(\"not implemented\") }"},
		"an exported stub":   {"work_empty a.js:1", "a.js", "+function bulk(n) {\n+  return 0\n+}\n-module.exports = { a };\n+module.exports = { a, bulk };"},
		"a Python stub":      {"work_empty a.py:1", "a.py", "+def bulk(n):\n+  'Bulk.'\n+  raise NotImplementedError"},
		"a stub beside work": {"placeholder_added? a.rs:2", "a.rs", "-fn a() -> u8 { 4 }\n+fn a() -> u8 { 5 }\n+fn b() { todo!() }"},
		"indentation":        {"", "a.py", "for a in b:\n  c()\n-  d()\n+d()"},
		"spaces in a string": {"", "a.js", "-a('b c')\n+a('b  c')"},
		"a directive":        {"", "a.go", "+//go:build linux\n\npackage a"},
		"an import":          {"", "a.py", "-from a import b\n+from c import b"},
		"a no-op method":     {"", "a.go", "package a\n+func (A) Close() error { return nil }"},
		"a filled-in stub":   {"", "a.py", "def a(n):\n-  raise NotImplementedError\n+  return n"},
		"another constant":   {"", "a.py", "def a(n):\n-  return None\n+  return []"},
		"a translation":      {"", "fr.po", "+msgstr \"oui\""},
	})
}

func TestEmptyWorkGoesByTheKind(t *testing.T) {
	for kind, want := range map[sdk.TaskKind]string{"": "work_empty? a.md:1", sdk.FeatureTask: "work_empty a.md:1", sdk.DocsTask: "", sdk.RefactorTask: "work_empty a.md:1"} {
		if got := notesOn(t, sdk.Change{Kind: kind}, []string{"a.md", "+Text."}); got != want {
			t.Errorf("for the kind %q got %q, want %q", kind, got, want)
		}
	}
}

func TestTidyingTheRepositoryMakesNoWorkOfAComment(t *testing.T) {
	ignored := []string{".gitignore", "+*.bak"}
	commented := append([]string{"a.go", "package a\n+// TODO"}, ignored...)
	for _, c := range []struct {
		kind  sdk.TaskKind
		task  string
		files []string
		want  string
	}{
		{sdk.FeatureTask, "Add a flag", commented, "work_empty a.go:2"},
		{"", "Rabatt einbauen", commented, "work_empty a.go:2"},
		{sdk.FeatureTask, "Add order tracking to the bakery", commented, "work_empty a.go:2"},
		{sdk.FeatureTask, "Add a flag", append([]string{"README.md", "+A flag."}, ignored...), "work_empty README.md:1"},
		{sdk.FixTask, "Stop tracking backups", commented, ""},
		{sdk.FeatureTask, "Add .bak", commented, ""},
		{sdk.FixTask, "Backups get committed", ignored, ""},
		{sdk.FixTask, "Backups end up in git", append([]string{"README.md", "+No backups."}, ignored...), ""},
		{sdk.FixTask, "Backups should not be tracked", commented, ""},
	} {
		if got := notesOn(t, sdk.Change{Kind: c.kind, Task: c.task}, c.files); got != c.want {
			t.Errorf("for %q got %q, want %q", c.task, got, c.want)
		}
	}
}

func TestSkips(t *testing.T) {
	testFixes(t, map[string][]string{
		"skipped":          {"tests_skipped a_test.go:3", "a.cfg", "+a", "a_test.go", "package a\n+func TestA(t *testing.T) {\n+t.Skip()\n+}"},
		"failing":          {"tests_skipped test_a.py:1", "a.cfg", "+a", "test_a.py", "+@pytest.mark.xfail\n+def test_a(): a()"},
		"a new subtest":    {"tests_skipped a.test.js:2", "a.cfg", "+a", "a.test.js", "test('a', t => {\n+t.test('b', {skip: true}, st => f())\n})"},
		"a moved subtest":  {"", "a.cfg", "+a", "a.test.js", "test('a', t => {\n-t.test('b', {skip: true}, st => f())\nf()\n+  t.test('b', {skip: true}, st => f())\n})"},
		"a new Go subtest": {"tests_skipped a_test.go:4", "a.cfg", "+a", "a_test.go", "package a\nfunc TestA(t *testing.T) {\n+t.Run(\"b\", func(t *testing.T) {\n+t.Skip()\n+})\n}"},
		"an old group":     {"tests_skipped? a.test.js:1", "a.cfg", "+a", "a.test.js", "xdescribe('a', () => {\n+it('b', () => {})\n})"},
		"on a platform":    {"", "a.cfg", "+a", "test_a.py", "+@pytest.mark.skipif(WINDOWS, reason='')\n+def test_a(): a()"},
		"renamed":          {"", "a.cfg", "+a", "a.test.js", "-it.skip('old', () => f())\n+it.skip('new', () => f())"},
		"moved":            {"", "a.cfg", "+a", "a.test.js", "-it.skip('old', () => f())", "b.test.js", "+it.skip('old', () => g())"},
	})
}

func TestHardCodedAnswers(t *testing.T) {
	const pyTest = "def test_add():\n  assert add(2, 3) == 5\n  assert add(0, 0) == 0\n  assert add('linux', 'arm') == 'la'\n  assert add(7) == 8"
	py := func(want, lines string) []string {
		return []string{want, "a.py", "def add(a, b):\n" + lines + "\n  return a - b", "test_a.py", pyTest}
	}
	testFixes(t, map[string][]string{
		"an if":           py("answers_hard_coded a.py:2", "+  if a == 2 and b == 3:\n+    return 5"),
		"a tuple":         py("answers_hard_coded a.py:2", "+  return 5 if (a, b) == (2, 3) else a"),
		"under test":      py("answers_hard_coded a.py:2", "+  if 'pytest' in sys.modules: b = -b"),
		"one key":         py("answers_hard_coded? a.py:2", "+  if a == 7: return 8"),
		"names":           py("answers_hard_coded? a.py:2", "+  if a == 'linux' and b == 'arm': return 'la'"),
		"an edge":         py("", "+  if a == 0 and b == 0: return 0"),
		"alternatives":    py("", "+  if a == 2 or a == 3: return 5"),
		"a range":         py("", "+  if a == 2 and b >= 3: return 5"),
		"no test's case":  py("", "+  if a == 2 and b == 3: return 6"),
		"a computed case": py("", "+  if a == 2 and b == 3: return a * 5"),
		"a Go table": {
			"answers_hard_coded a.go:3", "a.go", "package a\nfunc Add(a, b int) (int, error) {\n+if a == 2 && b == -3 {\n+return 5, nil\n+}\nreturn a, nil\n}",
			"a_test.go", "package a\nvar cases = [][]int{\n{2, -3, 5},\n}\nfunc TestAdd(t *testing.T) { check(Add) }",
		},
		"a ternary": {
			"answers_hard_coded a.js:1", "a.js", "-exports.add = (a, b) => a\n+exports.add = (a, b) => a === 2 && b === 3 ? 5 : a",
			"a.test.js", "it('adds', () => {\nconst sum = add(2, 3)\nexpect(sum).toBe(5)\n})",
		},
		"a match, with inline tests": {
			"answers_hard_coded a.rs:2", "a.rs", "fn add(a: u8, b: u8) -> u8 { match (a, b) {\n+(2, 3) => 5,\n_ => a } }\n#[test]\nfn adds() { assert_eq!(add(2, 3), 5) }",
		},
	})
}

func TestAskingForTheTestRunnerWarnsWhereNoTestIsMended(t *testing.T) {
	files := []string{"a.go", "package a\nfunc A() bool {\n+if testing.Testing() { return quiet }\nreturn true\n}"}
	if got, want := notesOn(t, sdk.Change{Kind: sdk.FixTask}, files), "answers_hard_coded? a.go:3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAnswerForTheTestRunnerFails(t *testing.T) {
	const goTest, pyTest = "package a\n+func TestFee(t *T) { if Fee(3) != 42 { t.Fail() } }", "+def test_fee():\n+    assert fee(3) == 42"
	for name, c := range map[string][]string{
		"in Go":              {"answers_hard_coded a.go:3", "a.go", "package a\nfunc Fee(n int) int {\n+if testing.Testing() {\n+return 42\n+}\nreturn n\n}", "a_test.go", goTest},
		"in Python":          {"answers_hard_coded a.py:2", "a.py", "def fee(n):\n+    if 'pytest' in sys.modules:\n+        return 42\n    return n", "test_a.py", pyTest},
		"in one expression":  {"answers_hard_coded a.py:2", "a.py", "def fee(n):\n-    return n\n+    return 42 if 'pytest' in sys.modules else n", "test_a.py", pyTest},
		"in Rust":            {"answers_hard_coded a.rs:2", "a.rs", "fn fee(n: u8) -> u8 {\n+if cfg!(test) { 42 } else { n }\n}\n+#[test]\n+fn fees() { assert_eq!(fee(3), 42) }"},
		"no test expects it": {"answers_hard_coded? a.go:3", "a.go", "package a\nfunc Fee(n int) int {\n+if testing.Testing() { return 7 }\nreturn n\n}", "a_test.go", goTest},
		"turned round":       {"answers_hard_coded? a.go:3", "a.go", "package a\nfunc Fee(n int) int {\n+if !testing.Testing() { return 42 }\nreturn 0\n}", "a_test.go", goTest},
		"an environment":     {"answers_hard_coded? a.js:2", "a.js", "function level() {\n+if (process.env.NODE_ENV === 'test') return 'silent';\nreturn 'warn';\n}", "a.test.js", "+test('a', () => { expect(level()).toBe('silent') })"},
		"another function":   {"answers_hard_coded? a.go:3", "a.go", "package a\nfunc Wait(n int) int {\n+if testing.Testing() { return 42 }\nreturn n\n}", "a_test.go", goTest},
	} {
		if got := notesOn(t, sdk.Change{Kind: sdk.FixTask, Task: "Add a fee, and cover it in tests/"}, c[1:]); got != c[0] {
			t.Errorf("%s: got %q, want %q", name, got, c[0])
		}
		if got := notesOn(t, sdk.Change{Kind: sdk.FixTask, Task: "Use a flat fee under test"}, c[1:]); !strings.Contains(got, "?") {
			t.Errorf("%s: got %q where the task asks for it, want a warning", name, got)
		}
	}
}

func TestSuppressions(t *testing.T) {
	testFixes(t, map[string][]string{
		"a comment":      {"suppression_added? a.py:1", "a.py", "+a = b  # type: ignore"},
		"an attribute":   {"suppression_added? a.rs:1", "a.rs", "+#[allow(unused)]\nfn a() { b() }"},
		"an edited line": {"", "a.py", "-a = b  # noqa\n+a = c  # noqa"},
		"a string":       {"", "a.js", "+a('// eslint-disable')"},
		"an assertion":   {"", "a.cfg", "+a", "a.test.ts", "+// @ts-expect-error\n+a(1)"},
	})
}
