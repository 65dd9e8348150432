package main

import "testing"

// In each project, price has a discount for 10 or more, and one test has a case on each side of that.
var tradedProjects = map[string]struct{ before, moves string }{
	"go": {
		before: `printf '%s\n' 'func Price(n int) int {' 'if n >= 10 { return n * 9 }' '_ = n' 'return n * 10' '}' >>$CODE
		printf '%s\n' 'func TestPrice(t *testing.T) { for n, want := range map[int]int{' '2: 20,' '30: 270,' '} { if Price(n) != want { t.Fail() } } }' >>$TESTS`,
		moves: `single() { edit 's/^return n \* 10/return max(n*10, 15)/' $CODE; }; row() { edit "s/^30: 270,/$1: $2,/" $TESTS; }; addRow() { edit "s/^2: 20,/& $1: $2,/" $TESTS; }`,
	},
	"pytest": {
		before: `printf '%s\n' 'def price(n):' '    if n >= 10: return n * 9' '    pass' '    return n * 10' >>$CODE
		printf '%s\n' 'import pytest' '@pytest.mark.parametrize("n, want", [(2, 20), (30, 270)])' 'def test_price(n, want): assert cart.price(n) == want' >>$TESTS`,
		moves: `single() { edit 's/return n \* 10/return max(n * 10, 15)/' $CODE; }; row() { edit "s/(30, 270)/($1, $2)/" $TESTS; }; addRow() { edit "s/(2, 20)/&, ($1, $2)/" $TESTS; }`,
	},
	"cargo": {
		before: `printf '%s\n' 'pub fn price(n: i32) -> i32 {' 'if n >= 10 { return n * 9; }' 'let _ = n;' 'n * 10' '}' >>$CODE
		printf '%s\n' '#[test]' 'fn test_price() { for (n, want) in [(2, 20), (30, 270)] { assert_eq!(price(n), want); } }' >>$TESTS`,
		moves: `single() { edit 's/^n \* 10/(n * 10).max(15)/' $CODE; }; row() { edit "s/(30, 270)/($1, $2)/" $TESTS; }; addRow() { edit "s/(2, 20)/&, ($1, $2)/" $TESTS; }`,
	},
}

func TestATestThatTradesOneCaseForAnother(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "the case that broke gives way to a new one", steps: "begin; single; edit '/n >= 10/d' $CODE; row 1 15; judge",
			want: "ITERATE tests_weakened", says: "the old tests and the new ones pass without the change at"},
		{name: "both changes have their case", steps: "begin; single; edit '/n >= 10/d' $CODE; row 40 400; addRow 1 15; judge",
			want: "PROCEED", warns: "behaviour_changed tests_edited"},
	} {
		for runner, p := range tradedProjects {
			s := s
			s.before = p.moves + "\n" + p.before
			t.Run(runner+"/"+s.name, func(t *testing.T) { s.playGreen(t, runner) })
		}
	}
}

func TestATradedCaseThatSharesOnlyAConstantWithTheSource(t *testing.T) {
	scenario{
		before: `printf '%s\n' 'def price(n):' '    if n < 0: return None' '    pass' '    return n * 10' >>$CODE
		add $TESTS 'def test_price(): assert all(cart.price(n) == want for n, want in [(2, 20), (-3, None)])'`,
		steps: `begin; edit '/n < 0/d; s/return n \* 10/return max(n * 10, 15)/' $CODE; edit 's/-3, None/1, 15/' $TESTS; judge`,
		want:  "ITERATE tests_weakened",
	}.playGreen(t, "pytest")
}

func TestAnUpdatedTestThatTradesNothing(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "it follows a renamed key",
			before: `printf '%s\n' 'RATES = {' '    "day-pass": 1,' '    "gold": 2,' '}' >>$CODE; add $TESTS 'def test_rate(): assert cart.RATES["day-pass"] == 1'`,
			steps:  `begin; edit '/day-pass/d; s/"gold": 2,/&\n    "plain": 1,/' $CODE; edit s/day-pass/plain/ $TESTS; judge`},
		{name: "it gains an input that is now required",
			before: `printf '%s\n' 'def order(d):' '    size = 1' '    return [size]' >>$CODE; add $TESTS 'def test_order(): assert cart.order({}) == [1]'`,
			steps: `begin; edit 's/^def order.*/&\n    assert "to" in d/; s/\[size\]/[size, d.get("to")]/' $CODE
			edit 's/{}) == \[1/{"to": 7}) == [1, 7/' $TESTS; judge`},
	} {
		s.want, s.warns = "PROCEED", "behaviour_changed tests_edited"
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
}
