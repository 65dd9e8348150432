package result

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNotableSaysNothingTwice(t *testing.T) {
	unnoticed := Reason{Code: "function_unnoticed", Message: "no test fails when `f` in a.go:3 does nothing", File: "a.go", Line: 3}
	unproven := Reason{Code: "unproven", Message: "no test notices the change: " + unnoticed.Message}
	here, there := Reason{Message: "a debug print", File: "a.go", Line: 1}, Reason{Message: "a debug print", File: "a.go", Line: 2}
	for name, c := range map[string]struct{ reasons, warnings, want []Reason }{
		"in another warning": {nil, []Reason{unproven, unnoticed}, []Reason{unproven}},
		"in a reason":        {[]Reason{unproven}, []Reason{unnoticed}, []Reason{}},
		"at two places":      {nil, []Reason{here, there, here}, []Reason{here, there}},
	} {
		if diff := cmp.Diff(c.want, (&Judgement{Reasons: c.reasons, Warnings: c.warnings}).Notable()); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestCondenseReasons(t *testing.T) {
	node := func(file, missing string) Reason {
		return Reason{Message: file + " failed to run:\nnode:internal/modules/cjs/loader:1210\n  throw err;\n  ^\nError: Cannot find module '" + missing + "'\n" +
			"    at require (node:internal/modules/helpers:182:18)\n    at Object.<anonymous> (app.js:4:1)"}
	}
	python := func(file string) Reason {
		return Reason{Message: file + " could not be collected:\nNameError: name 'x' is not defined\nat " + file + ":1"}
	}
	want := []Reason{
		{Message: "a.test.js failed to run, and 1 more with the same error:\nError: Cannot find module 'x'\n    at Object.<anonymous> (app.js:4:1)", File: "app.js", Line: 4},
		{Message: "b.test.js failed to run:\nError: Cannot find module 'y'\n    at Object.<anonymous> (app.js:4:1)", File: "app.js", Line: 4},
		{Message: "test_a.py could not be collected, and 1 more with the same error:\nNameError: name 'x' is not defined\nat test_a.py:1", File: "test_a.py", Line: 1},
	}
	got := CondenseReasons([]Reason{node("a.test.js", "x"), node("b.test.js", "y"), node("c.test.js", "x"), python("test_a.py"), python("test_b.py")})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestALostTestIsListedOnce(t *testing.T) {
	loosened := Reason{Code: "tests_weakened", Message: "c fails on the new code as it was written, and the edits to x hide that"}
	got := CondenseReasons([]Reason{
		{Code: "tests_removed", Message: "a, b passed at the baseline, and no longer run"},
		{Code: "tests_weakened", Message: "a fails on the new code as it was written, and was deleted"},
		{Code: "tests_weakened", Message: "b fails on the new code as it was written, and was deleted"},
		loosened,
	})
	want := []Reason{{Code: "tests_removed", Message: "a, b passed at the baseline, and no longer run; that hides a failure on the new code"}, loosened}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestCondenseFailures(t *testing.T) {
	var tests []Test
	for i := range 23 {
		tests = append(tests, Test{Name: fmt.Sprint("t", i), File: new("a_test.go"), Line: new(i), Message: new(fmt.Sprintf("a_test.go:%d: no database", i))})
	}
	tests[0].File = new("/root/go/pkg/mod/db/open.go")
	others := []Test{{Name: "other", Message: new("got 1")}, {Name: "a"}, {Name: "b"}, {Name: "c"}}
	want := append([]Test{{Name: "23 tests with one error: t0, t1, t2 and 20 more", File: new("a_test.go"), Line: new(1), Message: tests[1].Message}}, others...)
	if diff := cmp.Diff(want, CondenseFailures(append(tests, others...))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
