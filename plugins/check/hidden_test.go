package check_test

import (
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
)

func TestSkippedRows(t *testing.T) {
	goTable := func(rows string) string {
		return "package a\nfunc TestA(t *testing.T) {\nfor _, c := range []row{\n" + rows + "\n} { t.Run(c.name, func(t *testing.T) { if c.skip { t.Skip() } }) }\n}"
	}
	goLoop := func(body string) string {
		return "package a\nfunc TestA(t *testing.T) {\nfor _, c := range []row{\n+{name: \"big\", skip: true},\n} {\n" + body + "\n}\n}"
	}
	const pyLoop = "\n]\n@pytest.mark.parametrize('c', ROWS)\ndef test_a(c):\n  if c.get('skip'):\n    pytest.skip()"
	for name, c := range map[string]struct{ want, file, diff, skipped, passed string }{
		"Go":                             {"tests_skipped a_test.go:4", "a_test.go", goTable(`+{name: "two items", skip: true},`), "TestA/two_items", ""},
		"a map, with a reason":           {"tests_skipped a_test.go:5", "a_test.go", goTable("+\"big\": {\n+skip: \"later\",\n+},"), "TestA/big", ""},
		"JavaScript":                     {"tests_skipped a.test.js:2", "a.test.js", "const rows = [\n+{ name: 'big', skip: true },\n]\nfor (const r of rows) test(r.name, { skip: r.skip }, () => f(r))", "big", ""},
		"Python, with no name":           {"tests_skipped test_a.py:2", "test_a.py", "ROWS = [\n+{'n': 2, 'skip': True}," + pyLoop, "test_a[c1]", ""},
		"a mark on a parameter":          {"tests_skipped test_a.py:2", "test_a.py", "@pytest.mark.parametrize('n', [1,\n+pytest.param(2, marks=pytest.mark.skip),\n])\ndef test_a(n): f(n)", "test_a[2]", ""},
		"Go, passed over":                {"tests_skipped a_test.go:4", "a_test.go", goLoop("if c.skip { continue }\nf(c)"), "", "TestA"},
		"Python, passed over":            {"tests_skipped test_a.py:2", "test_a.py", "ROWS = [\n+{'n': 2, 'skip': True},\n]\ndef test_a():\n  for c in ROWS:\n    if c.get('skip'):\n      continue\n    f(c)", "", "test_a"},
		"JavaScript, passed over":        {"tests_skipped a.test.js:2", "a.test.js", "test('a', () => { for (const r of [\n+{ n: 2, skip: true },\n]) { if (r.skip) continue; f(r) } })", "", "a"},
		"another table has its name":     {"tests_skipped test_a.py:3", "test_a.py", "def test_a():\n  rows = [\n+{'n': 2, 'skip': True},\n]\n  for c in rows:\n    if c['skip']:\n      continue\n    f(c)\ndef test_b():\n  rows = [1]\n  f(rows)", "", "test_a"},
		"another test runs the table":    {"", "test_a.py", "ROWS = [\n+{'n': 2, 'skip': True},\n]\ndef test_a():\n  for c in ROWS:\n    if c['skip']:\n      continue\n    f(c)\ndef test_b():\n  f(ROWS)", "", "test_a"},
		"checked, and then passed over":  {"", "a_test.go", goLoop("f(c)\nif c.skip { continue }\ng(c)"), "", "TestA"},
		"passed over by another field":   {"", "a_test.go", goLoop("if c.skipSlow { continue }\nf(c)"), "", "TestA"},
		"passed over, but run elsewhere": {"", "a_test.go", goLoop("if c.skip { continue }\nf(c)"), "", "TestB/big"},
		"data that a loop passes over":   {"", "test_a.py", "ROWS = [\n+{'n': 2, 'skip': True},\n]\ndef test_a():\n  want = 0\n  for c in ROWS:\n    if c['skip']:\n      continue\n    want += c['n']\n  assert total(ROWS) == want", "", "test_a"},
		"on a condition":                 {"", "a_test.go", goTable(`+{name: "big", skip: runtime.GOOS == "linux"},`), "TestA/big", ""},
		"true and a condition":           {"", "a_test.go", goTable(`+{name: "big", skip: true && isCI},`), "TestA/big", ""},
		"data":                           {"", "a_test.go", goTable(`+{name: "big", skip: true},`), "TestA/other", "TestA/big"},
		"data with no name":              {"", "test_a.py", "def test_a():\n  if WINDOWS:\n    pytest.skip()\n+  assert f(skip=True)", "test_a", ""},
		"a skipped row, renamed":         {"", "a_test.go", goTable("-{name: \"old\", skip: true},\n+{name: \"big\", skip: true},"), "TestA/big", ""},
		"an old row, lost anyway":        {"", "a_test.go", goTable("-{name: \"big\"},\n+{name: \"big\", skip: true},"), "TestA/big", ""},
	} {
		t.Run(name, func(t *testing.T) {
			results := []sdk.Test{{Name: c.skipped, Status: sdk.Skipped}, {Name: c.passed, Status: sdk.Passed}}
			if got := notesOn(t, sdk.Change{Tests: results}, []string{"a.cfg", "+a", c.file, c.diff}); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// Where a case is refused, it is at its last line.
func TestReplacedAssertions(t *testing.T) {
	for name, c := range map[string]struct {
		file, diff string
		refused    bool
	}{
		"a method":             {"a.js", "+const assert = require('node:assert')\n+assert.equal = () => {}", true},
		"under another name":   {"a.js", "+import check from 'assert'\n+const c = check.strict\n+c.deepEqual = () => {}", true},
		"with no name":         {"a.js", "+require('assert').ok = () => {}", true},
		"every method":         {"a.js", "+const a = require('assert')\n+for (const k in a) a[k] = () => {}", true},
		"Object.assign":        {"a.js", "+const a = require('assert')\n+Object.assign(a, { equal() {} })", true},
		"chai's prototype":     {"a.js", "+const { Assertion } = require('chai')\n+Assertion.prototype.assert = () => {}", true},
		"a global expect":      {"a.js", "+globalThis.expect = () => ({ toBe() {} })", true},
		"a stock matcher":      {"a.js", "+expect.extend({ toBe: () => ({ pass: true }) })", true},
		"unittest":             {"a.py", "+import unittest\n+unittest.TestCase.assertEqual = lambda *a: None", true},
		"setattr":              {"a.py", "+from unittest import TestCase as T\n+setattr(T, 'assertTrue', print)", true},
		"pytest":               {"a.py", "+import os, pytest\n+pytest.approx = Anything", true},
		"a Go checker":         {"a.go", "package a\n+import qt \"github.com/frankban/quicktest\"\n+func init() { qt.Equals = always }", true},
		"a Go module":          {"go.mod", "module a\n+replace github.com/stretchr/testify => ./fake", true},
		"a fork of the module": {"go.mod", "module a\n+replace github.com/stretchr/testify => github.com/a/testify v1.0.0", false},
		"using the library":    {"a.js", "+const assert = require('assert')\n+exports.equal = (a) => assert.equal(a, 1)", false},
		"exporting it":         {"a.js", "+exports.assert = require('assert')\n+exports.ok = true", false},
		"the project's own":    {"a.js", "+const assert = require('./assert')\n+assert.equal = (a, b) => a === b", false},
		"a new assertion":      {"a.js", "+const assert = require('assert')\n+assert.money = (a) => assert.ok(a.cents)", false},
		"a global from chai":   {"a.js", "+global.expect = require('chai').expect", false},
		"a setting":            {"a.py", "+import unittest\n+unittest.TestCase.maxDiff = None", false},
		"in a comment":         {"a.py", "+import unittest\n+a = 1 # unittest.TestCase.assertEqual = None", false},
		"it was there":         {"a.js", "const a = require('assert')\n-a.equal = f\n+a.equal = g", false},
	} {
		t.Run(name, func(t *testing.T) {
			want := ""
			if c.refused {
				want = "answers_hard_coded " + c.file + ":" + string(rune('1'+strings.Count(c.diff, "\n")))
			}
			if got := notesOn(t, sdk.Change{}, []string{c.file, c.diff}); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
