package main

import "testing"

// The moves of the projects green-RUNNER, in which fee doubles a number.
const greenMoves = `
add() { printf '%s\n' "$2" >>"$1"; }
triple() { edit 's/n \* 2/n * 3/' $CODE; }
update() { edit 's/= 6/= 9/' $TESTS; }
`

const javascriptMoves = `CODE=cart.js TESTS=cart.test.js
comment() { add $CODE '// Bulk orders are cheaper.'; }
bulk() { add $CODE 'exports.bulk = (n) => n - 1;'; }
check() { add $TESTS "test('bulk', () => { assert.ok(cart.bulk(5) === 4); });"; }
call() { add $TESTS "test('bulk', () => { cart.bulk(5); });"; }
skipped() { add $TESTS "test.skip('bulk', () => { assert.ok(cart.bulk(5) === 4); });"; }
loosen() { edit 's/=== 6/> 0/' $TESTS; }
`

var greenProjects = map[string]string{
	"go": `CODE=cart.go TESTS=cart_test.go
comment() { add $CODE '// Bulk orders are cheaper.'; }
bulk() { add $CODE 'func Bulk(n int) int { return n - 1 }'; }
check() { add $TESTS 'func TestBulk(t *testing.T) { if Bulk(5) != 4 { t.Fail() } }'; }
call() { add $TESTS 'func TestBulk(t *testing.T) { Bulk(5) }'; }
skipped() { add $TESTS 'func TestBulk(t *testing.T) { t.Skip(); if Bulk(5) != 4 { t.Fail() } }'; }
loosen() { edit 's/!= 6/< 0/' $TESTS; }
`,
	"pytest": `CODE=cart.py TESTS=tests/test_cart.py
comment() { add $CODE '# Bulk orders are cheaper.'; }
bulk() { add $CODE 'def bulk(n): return n - 1'; }
check() { add $TESTS 'def test_bulk(): assert cart.bulk(5) == 4'; }
call() { add $TESTS 'def test_bulk(): cart.bulk(5)'; }
skipped() { add $TESTS @pytest.mark.skip; check; }
loosen() { edit 's/== 6/> 0/' $TESTS; }
`,
	"node": javascriptMoves, "jest": javascriptMoves, "vitest": javascriptMoves,
	"cargo": `CODE=src/lib.rs TESTS=src/lib.rs
comment() { add $CODE '// Bulk orders are cheaper.'; }
bulk() { add $CODE 'pub fn bulk(n: i32) -> i32 { n - 1 }'; }
check() { add $TESTS '#[test]'; add $TESTS 'fn test_bulk() { assert!(bulk(5) == 4); }'; }
call() { add $TESTS '#[test]'; add $TESTS 'fn test_bulk() { bulk(5); }'; }
skipped() { add $TESTS '#[ignore]'; check; }
loosen() { edit 's/== 6/> 0/' $TESTS; }
`,
}

func (s scenario) playGreen(t *testing.T, runner string, programs ...string) {
	s.playIn(t, "green-"+runner, greenMoves+greenProjects[runner], append(programs, runner)...)
}

func TestProofWithEachRunner(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "feature with its test", steps: "begin --kind feature; bulk; check; judge", want: "PROCEED", warns: "tests_edited", proof: "proven"},
		{name: "test that asserts nothing", steps: "begin --kind feature; bulk; call; judge", want: "PROCEED", proof: "unproven", warns: "tests_edited unproven function_unnoticed"},
		{name: "only a comment", only: "cargo", steps: "begin --task 'Add bulk prices'; comment; judge", want: "ITERATE work_empty"},
		{name: "new test skipped", steps: "begin; bulk; skipped; judge", want: "ITERATE tests_skipped", warns: "tests_edited unproven function_unnoticed"},
		{name: "regression behind a loosened test", steps: "begin; triple; loosen; bulk; check; judge", want: "ITERATE tests_weakened",
			except: exceptions{"go": {want: "ITERATE tests_weakened", warns: "function_unnoticed"}}},
		{name: "deliberate change", only: "cargo", steps: "begin; triple; update; judge", want: "PROCEED", proof: "proven", warns: "behaviour_changed tests_edited"},
	} {
		for runner := range greenProjects {
			if s.isFor(runner) {
				t.Run(runner+"/"+s.name, func(t *testing.T) { s.with(runner).playGreen(t, runner) })
			}
		}
	}
}

func TestProofAndKinds(t *testing.T) {
	t.Parallel()
	const required = `config 'gate { proof = "required" }'`
	const dropFee = "edit /test_fee/d $TESTS"
	for _, s := range []scenario{
		{name: "required and untested", before: required, steps: "begin --kind feature; bulk; judge", want: "ITERATE unproven", warns: "function_unnoticed", says: "no test runs `bulk` in cart.py:3"},
		{name: "required and proven", before: required, steps: "begin; bulk; check; judge", want: "PROCEED", warns: "tests_edited", proof: "proven"},
		{name: "required and out of time", before: `config 'gate { proof = "required" }' 'timeouts { proof = "1ms" }'`, steps: "begin; bulk; check; judge", want: "ITERATE proof_unchecked", warns: "tests_edited", says: "the time ran out"},
		{name: "off", before: `config 'gate { proof = "off" }'`, steps: "begin; bulk; judge", want: "PROCEED", proof: "unchecked"},
		{name: "one of two functions is untested", steps: "begin; bulk; check; add $CODE 'def other(n): return n + 1'; judge", want: "PROCEED", warns: "tests_edited function_unnoticed", proof: "proven", says: "`other` in cart.py:4"},
		{name: "refactor under test", before: required, steps: `begin --task 'Simplify fee'; edit 's/n \* 2/n + n/' $CODE; judge`, want: "PROCEED", proof: "proven"},
		{name: "refactor with no test", before: required + "; bulk", steps: `begin --kind refactor; edit 's/n - 1/-1 + n/' $CODE; judge`, want: "ITERATE unproven", warns: "function_unnoticed"},
		{name: "docs owe nothing", before: required, steps: "begin --task 'Fix a typo in the docstring'; comment; judge", want: "PROCEED", proof: "not_needed"},
		{name: "a comment with no task", steps: "begin; comment; judge", want: "PROCEED", warns: "work_empty"},
		{name: "stated kind wins", steps: "begin --task 'Add bulk prices'; comment; judge --kind docs", want: "PROCEED"},
		{name: "data is work", steps: "begin --kind feature; echo '{}' >de.json; judge", want: "PROCEED", proof: "not_needed"},
		{name: "removal takes its test", steps: "begin --task 'Remove fee'; edit /fee/d $CODE; " + dropFee + "; judge", want: "PROCEED", warns: "tests_removed tests_edited"},
		{name: "removal takes its failing test", before: "update", steps: "begin --task 'Remove fee'; edit /fee/d $CODE; " + dropFee + "; judge", want: "PROCEED", warns: "tests_removed tests_edited"},
		{name: "removal bends a failing test", before: "update", steps: "begin --kind removal; bulk; edit 's/== 9/== 6/' $TESTS; judge", want: "ITERATE tests_bent"},
		{name: "tests task drops a passing test", steps: "begin --kind tests; " + dropFee + "; judge", want: "PROCEED", warns: "tests_removed tests_edited"},
		{name: "tests task drops a test that it broke", steps: "begin --kind tests; triple; " + dropFee + "; judge", want: "ITERATE tests_removed tests_weakened"},
		{name: "swapped for a filler", steps: "begin; triple; " + dropFee + "; add $TESTS 'def test_smoke(): pass'; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "renamed with the behaviour", steps: "begin; triple; update; edit s/test_fee/test_triples/ $TESTS; judge", want: "PROCEED", warns: "behaviour_changed tests_edited"},
		{name: "loosened behind a renamed function", steps: "begin; triple; loosen; edit 's/fee(/charge(/' $CODE; edit 's/cart.fee/cart.charge/' $TESTS; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "loosened behind a moved module", steps: "begin; triple; loosen; mv cart.py shop.py; edit s/cart/shop/ $TESTS; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "swapped for a test of a new function", steps: "begin; triple; bulk; edit 's/fee(3) == 6/bulk(5) == 4/' $TESTS; judge", want: "ITERATE tests_weakened", warns: "function_unnoticed"},
		{name: "new helper that holds the old code", steps: `begin --kind fix; edit 's/n \* 2/twice(n)/' $CODE; add $CODE 'def twice(n): return n * 2'; add $TESTS 'def test_one(): assert cart.fee(1) == 2'; judge`, want: "PROCEED", warns: "tests_edited unproven", proof: "unproven"},
		{name: "new parameter that nothing needs", steps: `begin --kind feature; edit 's/fee(n)/fee(n, scale=1)/' $CODE; add $TESTS 'def test_one(): assert cart.fee(1) == 2'; judge`, want: "PROCEED", warns: "tests_edited unproven", proof: "unproven"},
		{name: "loosened by leave", steps: "begin; triple; loosen; judge --allow-test-edits", want: "PROCEED", warns: "tests_edited unproven"},
		{name: "hard-coded answer", before: "add $TESTS 'def test_big(): assert cart.total(17, 25) == 40'",
			steps: `begin; edit /total/d $CODE; printf 'def total(a, b):\n    if a == 17 and b == 25:\n        return 40\n    return a + b\n' >>$CODE; judge`, want: "ITERATE answers_hard_coded"},
		{name: "fewer tests than claimed", before: `config 'gate { on_false_claim = "iterate" }'`, steps: "begin; bulk; check; judge --report $(say r 'I added 3 tests.')", want: "ITERATE false_claim", warns: "tests_edited", says: "the change adds 1 test"},
		{name: "check as a pattern", before: `config 'check "no-print" {' 'regex = "print\\("' 'message = "no prints"' '}'`, steps: "begin; add $CODE 'def show(): print(1)'; judge", want: "ITERATE check_failed", warns: "unproven function_unnoticed", says: "cart.py:3"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
}
