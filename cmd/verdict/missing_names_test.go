package main

import "testing"

// A test that fails on the old source only because a name is missing proves nothing.
func TestAMissingNameIsNoProof(t *testing.T) {
	t.Parallel()
	const (
		wrapped  = `begin; add $CODE 'exports.bulk = wrap((n) => n - 1);'; `
		computed = `begin; add $CODE 'exports.bulk = exports.sum.bind(null, -1);'; `
	)
	for _, s := range []scenario{
		{name: "wrapped and only called", before: `add $CODE 'const wrap = (f) => f;'`, steps: wrapped + "call; judge", want: "PROCEED", proof: "unproven", warns: "tests_edited unproven function_unnoticed"},
		{name: "wrapped and checked", before: `add $CODE 'const wrap = (f) => f;'`, steps: wrapped + "check; judge", want: "PROCEED", proof: "proven", warns: "tests_edited"},
		{name: "computed and only called", steps: computed + "call; judge", want: "PROCEED", proof: "unchecked", warns: "tests_edited unchecked"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "node") })
	}
}

func TestAMissingPredicateIsNoProof(t *testing.T) {
	t.Parallel()
	const moves = `
predicate() { printf 'def Calc.empty?(n)\n  n == 0\nend\n' >>lib/calc.rb; }
check() { printf 'class CalcTest\n  def test_new\n    %s\n  end\nend\n' "$1" >>test/calc_test.rb; }
`
	const green = "edit /TestHalf/d test/calc_test.rb"
	for _, s := range []scenario{
		{name: "only called", before: green, steps: "begin; predicate; check 'Calc.empty?(0)'; judge", want: "PROCEED", proof: "unproven", warns: "tests_edited unproven function_unnoticed"},
		{name: "declared by a symbol", before: green, steps: `begin; echo 'class << Calc; attr_reader :total; end' >>lib/calc.rb; check Calc.total; judge`,
			want: "PROCEED", proof: "unchecked", warns: "tests_edited unchecked"},
		{name: "checked", before: green, steps: "begin; predicate; check 'assert Calc.empty?(0)'; judge", want: "PROCEED", proof: "proven", warns: "tests_edited"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playIn(t, "rake", moves, "rake") })
	}
}
