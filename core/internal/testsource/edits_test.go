package testsource

import (
	"fmt"
	"strings"
	"testing"
)

func TestRoleOf(t *testing.T) {
	commands := [][]string{{"sh", "-c", "make check && ./ci/t"}, {"go", "test", "main.go"}, {"eslint ./latest.js"}}
	for role, paths := range map[Role]string{
		Source:   "main.go src/contest.py tests/README.md latest.js pod_spec.go spec/parse.go specs/api.yaml",
		Tests:    "a_test.go test_a.py src/a.spec.ts test/a.js src/test/java/ATest.java src/lib.rs spec/a.js a_spec.rb",
		Support:  "testdata/a.go __snapshots__/a.snap tests/helpers.py tests/data.json internal/testutil/equal.go",
		Settings: "tests/conftest.py jest.config.ts __mocks__/fs.js Makefile ci/t package.json",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := RoleOf(path, commands); got != role {
				t.Errorf("%s: got role %d, want %d", path, got, role)
			}
		}
	}
}

func changed(path, was, now string) File {
	return File{Path: path, Role: RoleOf(path, nil), Was: was, Now: now, Added: was == "", Deleted: now == ""}
}

func TestLostTests(t *testing.T) {
	const goTest = "func TestA(t *testing.T) {\n\tcheck(t)\n}\n"
	const rustTest = "fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n        f();\n    }\n}\n"
	for name, c := range map[string]struct {
		files []File
		want  string
	}{
		"renamed":         {[]File{changed("a_test.go", goTest, strings.Replace(goTest, "TestA", "TestB", 1))}, ""},
		"moved":           {[]File{changed("a_test.go", goTest, ""), changed("b_test.go", "", goTest)}, ""},
		"new skipped one": {[]File{changed("a_test.go", goTest, goTest+"func TestB(t *testing.T) { t.Skip() }\n")}, ""},
		"commented out":   {[]File{changed("a_test.go", goTest, "/*\n"+goTest+"*/\n")}, "removed [TestA]"},
		"lower-cased":     {[]File{changed("a_test.go", goTest, strings.Replace(goTest, "TestA", "testA", 1))}, "removed [TestA]"},
		"moved to a skip": {[]File{changed("a_test.go", goTest, ""), changed("b_test.go", "", strings.Replace(goTest, "check(t)", "t.SkipNow()", 1))}, `skipped ["TestA"]`},
		"build tag":       {[]File{changed("a_test.go", goTest, "//go:build x\n"+goTest)}, `skipped [""]`},
		"decorator":       {[]File{changed("test_a.py", "def test_a():\n  x\n\ndef test_b():\n  y\n", "def test_a():\n  x\n\n@pytest.mark.xfail(\n  reason='r'\n)\ndef test_b():\n  y\n")}, `skipped ["test_b"]`},
		"module mark":     {[]File{changed("test_a.py", "def test_a(): x\n", "pytestmark = pytest.mark.skip\ndef test_a(): x\n")}, `skipped [""]`},
		"xit":             {[]File{changed("a.test.js", "  it(\"it's\", f);\n", "  xit(\"it's\", f);\n")}, `skipped ["it's"]`},
		"describe.skip":   {[]File{changed("a.test.js", "describe('d', () => {\n  it('a', f);\n});", "describe.skip('d', () => {\n  it('a', f);\n});")}, `skipped [""]`},
		"rust ignore":     {[]File{changed("src/lib.rs", rustTest, strings.Replace(rustTest, "#[test]", "#[test]\n    #[ignore]", 1))}, `skipped ["a"]`},
		"junit":           {[]File{changed("src/test/ATest.java", "@Test\nvoid a() {\n}\n", "void a() {\n}\n")}, "removed [a]"},
	} {
		got := ""
		for _, e := range Edits(c.files) {
			if e.Removed != nil {
				got += fmt.Sprint("removed ", e.Removed)
			}
			if e.Skipped != nil {
				got += fmt.Sprintf("skipped %q", e.Skipped)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNewFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"test/setup.js", "assert.equal = () => {};", "causes a replay"},
		{"main_test.go", "func TestMain(m *testing.M) {}", "causes a replay"},
		{"test/new.js", "it('a', f);", "is left out of one"},
		{"help_test.go", "func helper() {}", "is left out of one"},
		{"test/fixtures/a.js", "module.exports = 1;", "stays"},
		{"testdata/a.json", "{}", "stays"},
	} {
		got := "stays"
		for _, e := range Edits([]File{changed(c[0], "", c[1])}) {
			if got = "causes a replay"; e.Harmless && e.Absent {
				got = "is left out of one"
			}
		}
		if got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

// A file that holds both keeps its new code and gets its old tests back.
func TestAsWritten(t *testing.T) {
	const module = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { %s }\n}\n"
	for _, c := range [][4]string{
		{"package.json", `{"main":"a","scripts":{"test":"jest"}}`, `{"main":"b","scripts":{"test":"jest"}}`, ""},
		{"package.json", `{"main":"a","scripts":{"test":"jest"}}`, `{"main":"b","jest":{},"scripts":{}}`, `{"main":"b","scripts":{"test":"jest"}}` + "\n"},
		{"src/a.rs", "old\n#[test]\nfn a() {\n  1\n}\nx\n", "new\n#[ignore]\n#[test]\nfn a() {\n  2\n}\nx\n", "new\nx\n#[test]\nfn a() {\n  1\n}\n"},
		{"src/a.rs", "#[test] fn a() { 1 }\nold", "#[test] fn a() { 2 }\nnew", "new\n#[test] fn a() { 1 }\n"},
		{"src/a.rs", "#[cfg(test)]\nmod t;\n#[inline]\nfn f() {\n  1\n}\n", "#[cfg(test)]\nmod t;\n#[inline]\nfn f() {\n  2\n}\n", ""},
		{"pyproject.toml", "[project]\nv=1\n", "[project]\nv=2\n", ""},
		{"setup.cfg", "[tool:pytest]\na\n[x]\n1\n", "[tool:pytest]\nb\n[x]\n2\n", "[x]\n2\n\n[tool:pytest]\na\n"},
		{"src/lib.rs", "old\n" + fmt.Sprintf(module, "1"), "new\n" + fmt.Sprintf(module, "1"), ""},
		{"src/lib.rs", "old\n" + fmt.Sprintf(module, "1"), "new\n" + fmt.Sprintf(module, "1") + "more\n", ""},
		{"src/lib.rs", "old\n" + fmt.Sprintf(module, "1"), "new\n" + fmt.Sprintf(module, "2"), "new\n" + fmt.Sprintf(module, "1")},
	} {
		got := ""
		for _, e := range Edits([]File{changed(c[0], c[1], c[2])}) {
			got = e.AsWritten
		}
		if got != c[3] {
			t.Errorf("%s %q: got %q, want %q", c[0], c[2], got, c[3])
		}
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("@x\ndef test_a(): pass\nit('a', f)\nfunc TestA(t) {\n}\n#[cfg(test)]\nmod t {\n#[test]\nfn a() {}\n}\n", "[pytest]\n{}")
	f.Fuzz(func(t *testing.T, was, now string) {
		for _, path := range []string{"a_test.go", "test_a.py", "a.test.js", "src/a.rs", "tox.ini", "package.json"} {
			Edits([]File{changed(path, was, now)})
			if edits := Edits([]File{changed(path, was+"x", was+"x")}); len(edits) > 0 {
				t.Errorf("%s: an unchanged file has edits: %+v", path, edits)
			}
		}
	})
}
