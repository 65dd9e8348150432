package main

import "testing"

func TestWhatOnlyLooksLikeEvidence(t *testing.T) {
	t.Parallel()
	const setUp = `add $TESTS 'var ready bool'; add $TESTS 'func TestSetUp(t *testing.T) { ready = true }'`
	for _, s := range []scenario{
		{name: "a test that fails alone whatever the code does", before: setUp,
			steps: `begin; edit 's/n \* 2/n + n/' $CODE
			add $TESTS 'func TestLater(t *testing.T) { if Fee(1); !ready { t.Fail() } }'; judge`,
			want: "PROCEED", warns: "tests_edited unproven", proof: "unproven"},
		{name: "a test that needs another, and notices the change", before: setUp,
			steps: `begin; bulk; add $TESTS 'func TestLater(t *testing.T) { if !ready || Bulk(5) != 4 { t.Fail() } }'; judge`,
			want:  "PROCEED", warns: "tests_edited", proof: "proven"},
		{name: "a test that is cited under the wrong file", steps: "begin --criterion a; bulk; check; judge --report $(say r 'Criterion 1: TestBulk in bill_test.go')",
			want: "ITERATE criterion_unmet", warns: "tests_edited", says: "TestBulk is in cart_test.go, not in bill_test.go"},
		{name: "an --except with a typo", before: "mkdir docs; echo a >docs/a.md",
			steps: "verdict begin --except dosc/ --except docs --json | grep 'dosc/ matches no file' >&2; echo b >README.md; judge --kind docs",
			want:  "PROCEED", warns: "unchecked", says: "--except dosc/ matches no file"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "go") })
	}
}

func TestATestBreaksWhileItsNamesakeIsMended(t *testing.T) {
	scenario{
		before: `config 'gate { mode = "mvp" }'; add $TESTS "test('other', () => {});"
		add $TESTS "test('works', () => { expect(cart.fee(0)).toBe(0); });"; add $TESTS "test('works', () => { expect(cart.fee(0)).toBe(1); });"`,
		steps: `begin; edit 's/n \* 2/n * 2 || 1/' $CODE; judge`, want: "ITERATE regression", warns: "failures_allowed",
	}.playGreen(t, "jest")
}

// Poetry names an environment after its project's folder, so only the workspace has one.
func TestBacktestFindsACheckerInAnOutsideEnvironment(t *testing.T) {
	scenario{
		before: mypyInPoetry,
		steps:  "add $CODE 'def tax(n): return n'; commit; verdict backtest -n 1 | grep no-untyped-def >&2; begin; judge --kind none", want: "PROCEED",
	}.playIn(t, "empty", typeMoves, "poetry", "mypy")
}
