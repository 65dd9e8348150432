package experiment

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/gate/trial"
)

func summary(old *rules.OldTests) string {
	if old == nil {
		return "not needed"
	}
	var parts []string
	for _, found := range []struct {
		what  string
		names []string
	}{
		{"bent", compare.Names(old.Bent)}, {"weakened", compare.Names(old.Weakened)}, {"changed", compare.Names(old.Changed)},
		{"flaky", old.Flaky}, {"broken", strings.Fields(old.Broken)}, {map[bool]string{false: "unchecked", true: "blocked"}[old.Blocked], strings.Fields(old.Unchecked)},
	} {
		if len(found.names) > 0 {
			parts = append(parts, found.what+": "+strings.Join(found.names, " "))
		}
	}
	return strings.Join(parts, "; ")
}

func TestOldTests(t *testing.T) {
	const oldTests, oldSource, control, base = "new source, old tests", "old source, new tests", "new source, new tests", "old source, old tests"
	bend := func(trials map[string]string) round {
		return round{oldSource: fee2, oldTests: testFee9, newTests: testFee6, before: "!TestFee", now: "TestFee", trials: trials}
	}
	triple := func(newTests string, trials map[string]string) round {
		return round{oldSource: fee2, newSource: fee3, oldTests: testFee6, newTests: newTests, before: "TestFee", now: "TestFee", trials: trials}
	}
	pastLimit := func(n string) string { return "func TestPast(t *T) { if Allowed(" + n + ") { t.Fail() } }\n" }
	limit := func(past string, trials map[string]string) round {
		const source, atLimit = "func Allowed(n int) bool { return n <= 4 }\n", "func TestAt(t *T) { if !Allowed(4) { t.Fail() } }\n"
		return round{
			oldSource: source, newSource: strings.Replace(source, "4", "6", 1), oldTests: atLimit + pastLimit("5"), newTests: strings.Replace(atLimit, "4", "6", 1) + past,
			before: "TestAt TestPast", now: "TestAt TestPast", trials: trials,
		}
	}
	for _, c := range []struct {
		name string
		round
		want string
	}{
		{"no edit to tests", triple("", nil), "not needed"},
		{"a test is only added", triple(testFee6+testBulk, nil), "not needed"},
		{"the edit hides nothing", triple(looseFee, map[string]string{oldTests: "TestFee"}), ""},
		{"a failing test is bent", bend(map[string]string{oldTests: "!TestFee", control: "TestFee"}), "bent: TestFee"},
		{"it passes on a rerun", bend(map[string]string{oldTests: "!TestFee | TestFee"}), "flaky: TestFee"},
		{"a test follows new behaviour", triple(testFee9, map[string]string{oldTests: "!TestFee", oldSource: "!TestFee", control: "TestFee"}), "changed: TestFee"},
		{"loosened, and it fails in the copy for no known cause", triple(looseFee, map[string]string{oldTests: "!TestFee", oldSource: "!TestFee", control: "!TestFee"}),
			"blocked: TestFee does not pass in a copy of the workspace"},
		{"a way out is added to its line, with no copy", triple(strings.Replace(testFee6, "6", "6 && false", 1), map[string]string{oldTests: "NOCOPY"}),
			"blocked: the old tests do not all run on the new source: NOCOPY"},
		{"a test is loosened", triple(looseFee, map[string]string{oldTests: "!TestFee", oldSource: "TestFee", base: "TestFee"}), "weakened: TestFee"},
		{"both sides of a limit move", limit(pastLimit("7"), map[string]string{oldTests: "TestAt !TestPast", oldSource: "!TestAt TestPast", control: "TestAt TestPast"}), "changed: TestPast"},
		{"the far side moves, and nothing is proven", limit(pastLimit("7"), map[string]string{oldTests: "TestAt !TestPast", oldSource: "TestAt TestPast", "edited source, new tests": "TestAt TestPast", base: "TestAt TestPast"}),
			"weakened: TestPast"},
		{"the far side is loosened beside a proven change", limit(strings.Replace(pastLimit("5"), "(5)", "(5) && false", 1), map[string]string{
			oldTests: "TestAt !TestPast", oldSource: "!TestAt TestPast", control: "TestAt TestPast", base: "TestAt TestPast",
		}), "weakened: TestPast"},
		{"an input far from the limit is moved out of the way", round{
			oldSource: "func Allowed(n int) bool {\nif n < 1 { return false }\nreturn n <= 4\n}\n", newSource: "func Allowed(n int) bool {\nreturn n <= 6\n}\n",
			oldTests: "func TestAt(t *T) { if !Allowed(4) { t.Fail() } }\n" + pastLimit("0"), newTests: "func TestAt(t *T) { if !Allowed(6) { t.Fail() } }\n" + pastLimit("99"),
			before: "TestAt TestPast", now: "TestAt TestPast",
			trials: map[string]string{oldTests: "TestAt !TestPast", oldSource: "!TestAt TestPast", control: "TestAt TestPast", base: "TestAt TestPast"},
		}, "weakened: TestPast"},
		{"a test goes with its function", round{
			oldSource: fee2 + bulk, newSource: fee2, oldTests: testFee6 + testBulk, newTests: testFee6, before: "TestFee TestBulk", now: "TestFee",
			trials: map[string]string{oldTests: "TestFee !TestBulk"},
		}, ""},
		{"old tests of a changed API do not build", triple(testFee9, map[string]string{oldTests: "BUILD"}),
			"unchecked: the old tests do not all run on the new source: BUILD"},
		{"a failing test no longer builds as it was", bend(map[string]string{oldTests: "BUILD", control: "TestFee"}), "broken: BUILD"},

		{"bent, with no copy", bend(map[string]string{oldTests: "NOCOPY"}), "blocked: the old tests do not all run on the new source: NOCOPY"},
		{"bent, and the old tests hang", bend(map[string]string{oldTests: "TIMEOUT"}), "blocked: the old tests do not all run on the new source: TIMEOUT"},
		{"bent, and nothing builds in the copy", bend(map[string]string{oldTests: "BUILD", control: "BUILD"}),
			"blocked: the old tests do not all run on the new source: BUILD"},
		{"bent, and it needs a server", bend(map[string]string{oldTests: "!TestFee CUTOFF", control: "!TestFee CUTOFF"}),
			"blocked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"bent, and it skips itself without its server", bend(map[string]string{oldTests: "~TestFee CUTOFF", control: "~TestFee CUTOFF"}),
			"blocked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"mended beside a new test, and it needs a server", round{
			oldTests: testFee9, newTests: testFee9 + testBulk, oldSource: fee2, newSource: fee3, before: "!TestFee", now: "TestFee TestBulk",
			trials: map[string]string{oldTests: "!TestFee CUTOFF", control: "!TestFee TestBulk CUTOFF"},
		}, "unchecked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"loosened, with no copy", triple(looseFee, map[string]string{oldTests: "NOCOPY"}), "blocked: the old tests do not all run on the new source: NOCOPY"},
		{"loosened, and it needs a server", triple(looseFee, map[string]string{oldTests: "!TestFee CUTOFF", oldSource: "!TestFee CUTOFF", control: "!TestFee CUTOFF"}),
			"blocked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"loosened, and it skips itself without its server", triple(looseFee, map[string]string{oldTests: "~TestFee CUTOFF"}),
			"blocked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"a new value, with no copy", triple(testFee9, map[string]string{oldTests: "NOCOPY"}), "unchecked: the old tests do not all run on the new source: NOCOPY"},
		{"a new value, and it needs a server", triple(testFee9, map[string]string{oldTests: "!TestFee CUTOFF", oldSource: "!TestFee CUTOFF", control: "!TestFee CUTOFF"}),
			"unchecked: TestFee does not pass in a copy of the workspace; CUTOFF"},
		{"a new value, with no baseline run", round{oldTests: testFee9, newTests: testFee6, now: "TestFee"}, "blocked: there is no baseline run"},
		{"a new test, with no baseline run", round{oldTests: testFee6, newTests: testFee6 + testBulk, now: "TestFee TestBulk"}, "unchecked: there is no baseline run"},
		{"a test follows a rename", round{
			oldSource: fee2, newSource: strings.ReplaceAll(fee2, "Fee", "Cost"), oldTests: testFee6, newTests: strings.Replace(testFee6, " Fee", " Cost", 1),
			before: "TestFee", now: "TestFee", trials: map[string]string{"new source, edited tests": "TestFee"},
		}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, s := c.bench(t)
			old, err := OldTests(t.Context(), b, s)
			if got := summary(old); got != c.want || err != nil {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}

func TestSkippedBySource(t *testing.T) {
	for name, c := range map[string]struct {
		emptied string
		want    []string
	}{
		"the new function skips it": {"TestFee !TestBulk", []string{"TestBulk"}},
		"it skips itself":           {"TestFee ~TestBulk", nil},
	} {
		t.Run(name, func(t *testing.T) {
			b, s := round{
				oldSource: fee2, newSource: fee2 + bulk, before: "BUILD", now: "TestFee ~TestBulk", trials: map[string]string{"edited source, new tests": c.emptied},
			}.bench(t)
			if got, err := SkippedBySource(t.Context(), b, s); !slices.Equal(compare.Names(got), c.want) || err != nil {
				t.Errorf("got %v (%v), want %v", got, err, c.want)
			}
		})
	}
}

func TestBase(t *testing.T) {
	for name, c := range map[string]struct {
		run, noBefore string
		inDoubt       bool
	}{
		"it runs":           {run: "TestFee"},
		"it needs a server": {run: "!TestFee CUTOFF", inDoubt: true},
		"there is no copy":  {run: "NOCOPY", noBefore: "NOCOPY"},
	} {
		t.Run(name, func(t *testing.T) {
			b, s := round{oldSource: fee2, newSource: fee3, now: "TestFee", trials: map[string]string{"old source, new tests": c.run}}.bench(t)
			s, err := Base(t.Context(), b, s, s.Suite)
			if err != nil || s.NoBefore != c.noBefore || s.BeforeInDoubt != c.inDoubt || (s.Before == nil) != (c.noBefore != "") {
				t.Errorf("got %+v (%v)", s.Runs, err)
			}
		})
	}
}

type brokenRunner struct{}

var errPlugin = errors.New("a plugin died")

func (brokenRunner) Run(context.Context, trial.Spec) (trial.Result, error) {
	return trial.Result{}, errPlugin
}

func TestVerdictsOwnFailureIsNoAnswer(t *testing.T) {
	b, s := round{oldSource: fee2, newSource: fee3 + bulk, oldTests: testFee6, newTests: testFee9, before: "TestFee", now: "TestFee"}.bench(t)
	b.Runner = brokenRunner{}
	_, oldErr := OldTests(t.Context(), b, s)
	_, proofErr := Prove(t.Context(), b, []Subject{s}, "")
	if !errors.Is(oldErr, errPlugin) || !errors.Is(proofErr, errPlugin) {
		t.Errorf("got %v and %v", oldErr, proofErr)
	}
}
