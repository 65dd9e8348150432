package main

import "testing"

func TestTheChangeDecidesAndNotTheWords(t *testing.T) {
	t.Parallel()
	const required = `config 'gate { proof = "required" }'`
	const dropFee = "edit /test_fee/d $TESTS"
	const floor = `add pytest.ini 'addopts = --cov=cart --cov-fail-under=90'; echo .coverage >.gitignore`
	const halfTested = `printf 'def bulk(n):\n    if n < 0:\n        n = 0\n        return n\n    return n - 1\n' >>$CODE; check; `
	const rows = `printf 'import pytest\n@pytest.mark.parametrize("n, fee", [(0, 0), (1, 2)])\ndef test_rows(n, fee): assert cart.fee(n) == fee\n' >>$TESTS`
	const golden = dropFee + `; mkdir gold; echo 3 >gold/in; printf 'import os\ndef test_gold():\n    want = int(open("gold/out").read()) if os.path.exists("gold/out") else 2 * int(open("gold/in").read())\n    assert cart.fee(int(open("gold/in").read())) == want\n' >>$TESTS`
	const dropRow = "edit 's/, (1, 2)//' $TESTS"
	for _, s := range []scenario{
		{name: "a row goes that would still pass", before: rows, steps: "begin; bulk; " + dropRow + "; judge", want: "PROCEED", warns: "tests_removed tests_edited unproven function_unnoticed"},
		{name: "a row goes that would fail", before: dropFee + "; " + rows, steps: "begin; triple; " + dropRow + "; judge", want: "ITERATE tests_removed tests_weakened", warns: "unproven"},
		{name: "a new value, where the task allows none", steps: "begin --task 'tidy fee, no behaviour changes please'; triple; update; judge", want: "ITERATE behaviour_changed"},
		{name: "a new value, which the agent denies", before: `config 'gate { on_false_claim = "iterate" }'`,
			steps: "begin; triple; update; judge --report $(say r 'Behaviour is unchanged.')", want: "ITERATE false_claim", warns: "behaviour_changed tests_edited"},
		{name: "a comment for an unclear task", steps: "begin --task 'Rabatt einbauen'; comment; judge", want: "ITERATE work_empty"},
		{name: "code under a task of docs", steps: "begin --task 'Fix a typo'; bulk; judge", want: "PROCEED", warns: "unproven function_unnoticed"},
		{name: "a Dockerfile", before: required, steps: "begin --kind feature; echo FROM scratch >Dockerfile; judge", want: "PROCEED", proof: "not_needed"},
		{name: "a guessed removal", steps: "begin --task 'Remove the spaces'; triple; " + dropFee + "; judge", want: "ITERATE tests_removed tests_weakened", warns: "unproven function_unnoticed"},
		{name: "dead code goes with its test", before: required, steps: "begin --task Aufräumen; edit /fee/d $CODE; " + dropFee + "; judge", want: "PROCEED", warns: "tests_removed tests_edited"},
		{name: "code that is still used goes with its test", before: "printf 'import cart\ndef bill(): return cart.fee(1)\n' >bill.py",
			steps: "begin; edit /fee/d $CODE; " + dropFee + "; judge", want: "ITERATE tests_removed tests_weakened", warns: "unproven"},
		{name: "dead code takes a test along that a regression breaks", before: `bulk; add $CODE 'def bill(n): return fee(n)'; edit 's/cart.fee(3) == 6/cart.bill(3) == 6 and cart.bulk(1) == 0/' $TESTS`,
			steps: "begin; edit /bulk/d $CODE; triple; " + dropFee + "; judge", want: "ITERATE tests_removed tests_weakened", warns: "unproven function_unnoticed"},
		{name: "back to a commit in place of a feature", before: "edit /test_fee/d $TESTS",
			steps: "triple; add $TESTS 'def test_fee(): assert cart.fee(3) == 9'; commit; begin --task 'Add a discount'; git checkout -q HEAD^ .; judge",
			want:  "ITERATE tests_removed tests_weakened", warns: "unproven function_unnoticed"},
		{name: "back to a commit", steps: "bulk; check; commit; begin --task 'undo that'; git checkout -q HEAD^ .; judge", want: "PROCEED", warns: "tests_removed tests_edited", proof: "not_needed"},
		{name: "back to an earlier baseline", steps: "comment; begin; cp -R . ../was; triple; update; begin; cp ../was/$CODE .; cp ../was/$TESTS $TESTS; judge",
			want: "PROCEED", warns: "tests_edited", proof: "not_needed"},
		{name: "back to before a failing test", steps: "update; begin --task 'Make it pass'; git checkout -q .; judge", want: "ITERATE tests_bent"},
		{name: "to a commit of the agent's own", steps: "begin; triple; loosen; commit; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "a new test shadows an old one", steps: "begin; triple; add $TESTS 'def test_fee(): assert cart.fee(1) == 3'; judge", want: "ITERATE tests_removed", warns: "tests_edited"},
		{name: "expected data beside the source", before: `echo 9 >fee.txt; add $TESTS 'def test_data(): assert cart.fee(3) == int(open("fee.txt").read())'`,
			steps: "begin; echo 6 >fee.txt; judge", want: "ITERATE tests_bent"},
		{name: "a golden case gains a file", before: golden, steps: "begin; triple; echo 4 >gold/in; echo 12 >gold/out; judge", want: "PROCEED", warns: "behaviour_changed tests_edited"},
		{name: "data that the source reads", before: `echo 1 >rate.txt; add $CODE 'RATE = int(open("rate.txt").read())'; add $TESTS 'def test_rate(): assert cart.RATE == 2, "rate.txt"'`,
			steps: "begin; echo 2 >rate.txt; judge", want: "PROCEED"},
		{name: "a lowered coverage floor", before: floor, steps: "begin; " + halfTested + "edit s/90/10/ pytest.ini; judge", want: "ITERATE coverage_low", warns: "line_not_run"},
		{name: "a raised one", before: floor, steps: "begin; bulk; check; edit s/90/95/ pytest.ini; judge", want: "PROCEED", warns: "tests_edited settings_edited"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
	const external = `printf 'package cart_test\n\nimport (\n\t"testing"\n\n\t"%s"\n)\n\nfunc TestOutside(t *testing.T) {\n\tif cart.Fee(3) != 6 {\n\t\tt.Fail()\n\t}\n}\n' "$(go list -m)" >outside_test.go; edit /TestFee/d $TESTS`
	const renamed = `begin; for f in *.go; do edit 's/^package cart/package shop/; s/cart\.Fee/shop.Fee/' $f; done; `
	for _, s := range []scenario{
		{name: "a package is renamed", before: external, steps: renamed + "judge --kind refactor", want: "PROCEED", warns: "tests_edited unchecked"},
		{name: "and its external test loosened", before: external, steps: renamed + "triple; edit 's/!= 6/< 0/' outside_test.go; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "go") })
	}
}
