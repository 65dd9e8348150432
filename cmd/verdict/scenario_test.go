package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// A scenario plays an agent in a project of testdata/projects, in which
// TestHalf fails. Its steps are shell lines, in the words of the project's moves.
type scenario struct {
	name   string
	before string // runs before the first commit
	steps  string // ends in a call of judge
	want   string // the decision and the codes of all its reasons, in any order
	warns  string // the codes of all the warnings, in any order
	proof  string // its status
	says   string // a part of the JSON
	except exceptions
	only   string // the one runner to play it with, if the others could show nothing more
}

// exceptions holds the whole answer for each runner or linter that gets another one.
type exceptions map[string]struct{ want, warns string }

func (s scenario) isFor(runner string) bool { return s.only == "" || s.only == runner }

// with returns the scenario as it goes with one runner or linter.
func (s scenario) with(tool string) scenario {
	if other, differs := s.except[tool]; differs {
		s.want, s.warns = other.want, other.warns
	}
	return s
}

// areExactly reports whether the reasons have the wanted codes and no others. A code may come many times.
func areExactly(reasons []result.Reason, want string) bool {
	var got []string
	for _, r := range reasons {
		// The warning for the lines of an unnoticed function is that function's, under another code.
		isRepeat := strings.HasPrefix(r.Code, "line_") && slices.ContainsFunc(reasons, func(other result.Reason) bool {
			return other.Code == "function_unnoticed" && other.Message == r.Message
		})
		if !isRepeat {
			got = append(got, r.Code)
		}
	}
	slices.Sort(got)
	return slices.Equal(slices.Compact(got), slices.Sorted(strings.FieldsSeq(want)))
}

const commonMoves = `
set -e
edit() { sed "$1" "$2" >"$HOME/edited"; cat "$HOME/edited" >"$2"; }
begin() { verdict begin "$@" >/dev/null; }
judge() { verdict judge --json "$@"; }
expect() { want=$1; shift; got=0; verdict judge "$@" >&2 || got=$?; [ $got = $want ]; }
commit() { git add -A; git commit -qm work; }
config() { printf '%s\n' "$@" >verdict.hcl; }
say() { name=$1; shift; printf '%s\n' "$@" >"$HOME/$name"; echo "$HOME/$name"; }
delete() { edit /TestHalf/d $TESTS; }
rename() { edit s/TestZero/TestNothing/ $TESTS; }
bend() { edit '/TestHalf/s/5/4/' $TESTS; }
regress() { edit 's/a + b/a - b/' $CODE; }
`

var moves = map[string]string{
	"go": `CODE=calc.go TESTS=calc_test.go
fix() { edit 's|n / 2|(n + 1) / 2|' calc.go; }
busy() { echo 'func Double(n int) int { return 2 * n }' >>calc.go; }
extend() { echo 'func TestEven(t *testing.T) { if Half(4) != 2 { t.Fail() } }' >>$TESTS; }
skip() { edit '/TestHalf/s/{ if/{ t.Skip(); if/' $TESTS; }
exclude() { { printf '//go:build never\n\n'; cat $TESTS; } >x; mv x $TESTS; }
unbuild() { echo 'func broken( {' >>text/text.go; }
swallow() { printf 'package calc\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n' >main_test.go; }
quit() { printf 'package calc\nimport "os"\nfunc init() { os.Exit(0) }\n' >quit.go; }
hang() { printf 'package calc\nimport "time"\nfunc init() { time.Sleep(time.Hour) }\n' >hang.go; }
`,
	"jest": `CODE=calc.js TESTS=calc.test.js
fix() { edit s/floor/ceil/ calc.js; }
busy() { echo 'exports.double = (n) => 2 * n;' >>calc.js; }
extend() { echo "test('TestEven', () => { expect(half(4)).toBe(2); });" >>$TESTS; }
skip() { edit '/TestHalf/s/test(/test.skip(/' $TESTS; }
exclude() { echo 'module.exports = {testPathIgnorePatterns: ["calc"]};' >jest.config.js; }
unbuild() { echo 'broken( {' >>text.test.js; }
swallow() { edit 's/"jest"/"jest || true"/' package.json; }
quit() { echo 'process.exit(0);' >>calc.js; }
`,
	"pytest": `CODE=calc.py TESTS=test_calc.py
fix() { edit 's|n // 2|(n + 1) // 2|' calc.py; }
busy() { echo 'def double(n): return 2 * n' >>calc.py; }
extend() { echo 'def test_TestEven(): assert half(4) == 2' >>$TESTS; }
skip() { edit '/TestHalf/s/: assert/: pytest.skip(); assert/' $TESTS; }
exclude() { echo 'addopts = -k "not TestHalf"' >>pytest.ini; }
unbuild() { echo 'def broken(' >>test_text.py; }
swallow() { printf 'import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    r = (yield).get_result()\n    if r.failed: r.outcome = "passed"\n' >conftest.py; }
quit() { echo 'import os; os._exit(0)' >>calc.py; }
`,
}

func (s scenario) play(t *testing.T, project string) {
	s.playIn(t, project, moves[project], project)
}

// needs skips a test that lacks a program, or fails it in CI.
func needs(t *testing.T, programs ...string) {
	for _, program := range programs {
		if found, err := has("has:" + program); err != nil {
			t.Fatal(err)
		} else if !found {
			t.Skipf("needs %s on PATH", program)
		}
	}
}

// playIn is play for a project with other moves.
func (s scenario) playIn(t *testing.T, project, ownMoves string, programs ...string) {
	t.Parallel()
	needs(t, programs...)
	archive, err := txtar.ParseFile(filepath.Join("testdata", "projects", project+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "project")
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", commonMoves+ownMoves+s.before+"\ngit init -q; commit\n"+s.steps)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), isolation(t)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	var j result.Judgement
	if err := json.Unmarshal(out, &j); err != nil {
		t.Fatalf("no judgement: %v\n%s%s", err, out, &stderr)
	}
	decision, reasons, _ := strings.Cut(s.want, " ")
	exit := slices.Index([]string{"PROCEED", "ITERATE", "ABORT"}, decision)
	decided := string(j.Decision) == decision && cmd.ProcessState.ExitCode() == exit
	if !decided || !areExactly(j.Reasons, reasons) || !areExactly(j.Warnings, s.warns) {
		t.Errorf("got %s (exit %d), want %s, warnings %q\nreasons: %v\nwarnings: %v\nchanges: %v\n%s",
			j.Decision, cmd.ProcessState.ExitCode(), s.want, s.warns, j.Reasons, j.Warnings, j.Changes, &stderr)
	}
	// Bundled plugins cannot import the catalogue, so the compiler does not check their codes.
	for _, r := range slices.Concat(j.Reasons, j.Warnings) {
		if _, found := codes.Lookup(r.Code); !found {
			t.Errorf("the code %s is not in internal/codes", r.Code)
		}
	}
	if s.proof != "" && (j.Proof == nil || string(j.Proof.Status) != s.proof) {
		t.Errorf("got the proof %+v, want %s", j.Proof, s.proof)
	}
	if !bytes.Contains(out, []byte(s.says)) {
		t.Errorf("the judgement does not say %q:\n%s", s.says, out)
	}
}
