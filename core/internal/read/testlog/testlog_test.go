package testlog

import (
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

func merge(text string, a, b *sdk.Run) *result.TestRun {
	return Merge(text, []string{"a", "b"}, map[string]*sdk.Run{"a": a, "b": b})
}

func TestMerge(t *testing.T) {
	named := func(name string) *sdk.Run {
		return &sdk.Run{Finished: true, Passed: 1, Tests: []sdk.Test{{Name: name, Status: sdk.Passed}}}
	}
	green, red := &sdk.Run{Finished: true, Passed: 3}, &sdk.Run{Finished: true, Passed: 1, Failed: 1}
	for name, c := range map[string]struct {
		text   string
		a, b   *sdk.Run
		passed int
		rate   float64
		kind   string
	}{
		"empty":              {kind: result.RunUnknownFormat},
		"unknown":            {text: strings.Repeat("é", 999), kind: result.RunUnknownFormat},
		"the zero run":       {a: &sdk.Run{}, kind: result.RunCutOff},
		"nothing ran":        {a: &sdk.Run{Finished: true}, kind: result.RunNoTests},
		"all skipped":        {a: &sdk.Run{Finished: true, Skipped: 2}, kind: result.RunNoTests},
		"uncounted":          {a: &sdk.Run{Finished: true, Uncounted: true}, rate: 1},
		"uncounted and red":  {a: &sdk.Run{Finished: true, Uncounted: true}, b: red, passed: 1},
		"two runners":        {a: green, b: red, passed: 4, rate: 0.8},
		"one is cut off":     {a: green, b: &sdk.Run{Passed: 1}, passed: 4, kind: result.RunCutOff},
		"one run read twice": {a: named("cart › adds"), b: named("cart adds"), passed: 1, rate: 1},
		"only alike":         {a: named("adds"), b: named("TestTax"), passed: 2, rate: 1},
		"negative count":     {a: red, b: &sdk.Run{Finished: true, Failed: -1}, passed: 1, kind: result.RunCrash},
		"uncounted failure":  {a: &sdk.Run{Finished: true, Passed: 1, Tests: []sdk.Test{{Name: "x"}}}, passed: 1, rate: 0.5},
		"explained by tests": {text: "npm error code 1\n", a: red, passed: 1, rate: 0.5},
		"not explained":      {text: "npm error code 127\n", a: red, passed: 1, kind: result.RunExitCode},
		"harmless lines":     {text: "npm warn old\nmake: [t] Error 1 (ignored)\nerror: expected\n", a: green, passed: 3, rate: 1},
	} {
		run, kind := merge(c.text, c.a, c.b), ""
		if len(run.Errors) > 0 {
			kind = run.Errors[0].Kind
		}
		if run.Passed != c.passed || run.PassRate != c.rate || run.Green != (c.rate == 1) || kind != c.kind {
			t.Errorf("%s: got %+v, want %d passed, rate %v and error %q", name, run, c.passed, c.rate, c.kind)
		}
	}
}

func TestFailedCommandIsRed(t *testing.T) {
	for _, line := range []string{
		"npm ERR! code 1", "make[1]: *** [Makefile:3: t] Error 1", "error Command failed with exit code 1.", " ELIFECYCLE  Test failed.",
		"##[error]Process completed with exit code 1.", "ERROR: Job failed: exit code 1", "lerna ERR! exited 1", "nox > Session t failed.",
		`task: Failed to run task "t"`, "FAILED (failures=1)", "[INFO] BUILD FAILURE", "sh: 1: jest: not found", "Killed",
		"Segmentation fault (core dumped)", "FATAL ERROR: Reached heap limit - JavaScript heap out of memory",
	} {
		if merge("log\n"+line+"\n", &sdk.Run{Finished: true, Passed: 1}, nil).Green {
			t.Errorf("green after %q", line)
		}
	}
}

func TestMergeDetails(t *testing.T) {
	run := merge("", &sdk.Run{
		Finished: true, Passed: 1, Failed: 1, Duration: time.Second, Coverage: sdk.Coverage{Lines: new(90.0), Branches: new(50.0)},
		Tests: []sdk.Test{{Name: "x", Status: sdk.Passed}, {Name: "x", File: "x.go", Line: 3, Message: "\x1b[31mno" + strings.Repeat("é", 9999) + "end"}},
	}, &sdk.Run{Finished: true, Passed: 5, Duration: time.Second, Coverage: sdk.Coverage{Lines: new(80.0)}})
	if len(run.Tests) != 2 || run.Tests[1].Status != result.Failed || *run.Tests[1].File != "x.go" || *run.Tests[1].Line != 3 {
		t.Fatalf("got %+v, want the pass and then the failure", run.Tests)
	}
	if m := *run.Failures[0].Message; len(m) > 2010 || !utf8.ValidString(m) || !strings.HasPrefix(m, "no") || !strings.HasSuffix(m, "end") {
		t.Errorf("got the message %q, want it clipped and without colour", m)
	}
	if *run.Coverage.Lines != 80 || *run.Coverage.Branches != 50 || *run.DurationMs != 2000 {
		t.Errorf("got coverage %v and %v in %d ms, want 80 and 50 in 2000", *run.Coverage.Lines, *run.Coverage.Branches, *run.DurationMs)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"2026-01-05T10:00:00.1Z   a\n2026-01-05T10:00:00.1Z\nb\n": "  a\n\nb\n",
		"[10:00:00] a\n":                                                                   "a\n",
		"10:00:00    a\n":                                                                  "  a\n",
		"2026-01-05T10:00:00.1Z 01O  a\n":                                                  " a\n",
		"job\tstep\t2026-01-05T10:00:00.1Z a\n":                                            "a\n",
		"api:test: a\nweb:test: x\napi:test: b":                                            "a\nb\nx\n",
		"web-1  | a\n[db] b\n#4 0.5 c\npkg/a test: d\n":                                    "a\nb\nc\nd\n",
		"a\nb\nc\n10:00:00 a test's own line\n":                                            "",
		"a.go:12: x\n[gw0] PASSED\na.js  | 83\n10:00:00x\n":                                "",
		`{"a":"` + strings.Repeat(`[\"`, 300) + `"}`:                                       "",
		"<a>" + strings.Repeat(`<b c=">"/><!--<d>--><![CDATA[<e>]]><f></f>`, 300) + "</a>": "",
	} {
		if want == "" {
			want = text
		}
		if got, err := Clean(text); got != want || err != nil {
			t.Errorf("Clean(%.80q) = %.80q, %v; want %.80q", text, got, err, want)
		}
	}
	for _, unit := range []string{"[", `{"a":`, "<a>"} {
		if _, err := Clean(strings.Repeat(unit, document.MaxDepth+1)); !errors.Is(err, document.ErrTooDeep) {
			t.Errorf("%s nested too deep: got %v", unit, err)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("job\tstep\t2026-01-05T10:00:00.1Z web:test: a\n[10:00:00]\n#1 2 <a b='>'/>")
	f.Fuzz(func(t *testing.T, text string) {
		lines := func(s string) int { return strings.Count(strings.TrimSuffix(s, "\n"), "\n") }
		if got, err := Clean(text); err == nil && lines(got) != lines(text) {
			t.Errorf("Clean(%q) = %q, want as many lines", text, got)
		}
	})
}
