package main

import "testing"

// In each language, ship has a branch that its test does not take, and a count that its test does not look at.
const javascriptShip = `CODE=cart.js TESTS=cart.test.js
ship() {
	printf '%s\n' 'let shipped = 0;' 'exports.ship = (weight) => {' '  if (weight > 20) {' '    throw new Error("heavy");' '  }' '  shipped++;' '  return weight * 2;' '};' >>$CODE
	echo "test('ship', () => { assert.ok(cart.ship(2) === 4); });" >>$TESTS
}
`

var shipMoves = map[string]string{
	"go": `ship() {
	printf '%s\n' 'var shipped int' 'func Ship(weight int) int {' 'if weight > 20 {' 'return -1' '}' 'shipped++' 'return weight * 2' '}' >>cart.go
	echo 'func TestShip(t *testing.T) { if Ship(2) != 4 { t.Fail() } }' >>cart_test.go
}
`,
	"pytest": `CODE=cart.py TESTS=tests/test_cart.py
ship() {
	printf '%s\n' 'shipped = []' 'def ship(weight):' '    if weight > 20:' '        raise ValueError("heavy")' '    shipped.append(weight)' '    return weight * 2' >>$CODE
	echo 'def test_ship(): assert cart.ship(2) == 4' >>$TESTS
}
`,
	"node": javascriptShip, "jest": javascriptShip, "vitest": javascriptShip, "mocha": javascriptShip,
}

// Required lines have all the time that they need, so the answer does not depend on the machine's load.
const linesRequired = `config 'gate { lines = "required" }'`

func TestLinesWithEachRunner(t *testing.T) {
	t.Parallel()
	javascript := "no test checks cart.js:8: none fails when it is left out"
	for runner, says := range map[string]string{
		"go": "no test checks cart.go:11: none fails when it is left out", "pytest": "no test runs cart.py:6",
		"node": javascript, "jest": javascript, "vitest": javascript, "mocha": javascript,
	} {
		t.Run(runner, func(t *testing.T) {
			s := scenario{before: linesRequired, steps: "begin; ship; judge", want: "ITERATE line_not_run line_unnoticed", warns: "tests_edited", proof: "proven", says: says}
			s.playIn(t, "green-"+runner, shipMoves[runner], runner)
		})
	}
}

func TestLines(t *testing.T) {
	t.Parallel()
	const moves = `
code() { printf '%s\n' "$@" >>cart.py; }
tests() { printf '%s\n' "$@" >>tests/test_cart.py; }
guard() { code 'def half(n):' '    if n < 0:' '        raise ValueError(n)' '    return n // 2'; tests 'def test_half(): assert cart.half(4) == 2'; }
`
	for _, s := range []scenario{
		{name: "reported by default", steps: "begin; guard; judge", want: "PROCEED", warns: "tests_edited line_not_run", proof: "proven", says: "no test runs cart.py:5"},
		{name: "a whole function", steps: "begin; code 'def half(n):' '    return n // 2'; judge", want: "PROCEED", warns: "unproven function_unnoticed", says: `"code": "line_not_run"`},
		{name: "generated", steps: "begin; code '# Generated: DO NOT EDIT'; guard; judge", want: "PROCEED", warns: "tests_edited", says: `"lines": []`},
		{name: "only a message", before: `code 'def fail():' '    raise ValueError(' '        "bad")'`, steps: "begin; edit s/bad/worse/ cart.py; judge",
			want: "PROCEED", warns: "unproven function_unnoticed", says: `"lines": []`},
		{name: "off", before: `config 'gate { lines = "off" }'`, steps: "begin; guard; judge", want: "PROCEED", warns: "tests_edited", says: `"lines": []`},
		{name: "all checked", before: linesRequired, steps: "begin; guard; tests 'def test_below():' '    with pytest.raises(ValueError): cart.half(-2)'; judge",
			want: "PROCEED", warns: "tests_edited", says: "3 of 3 changed lines checked"},
		{name: "an endless loop is noticed", before: linesRequired,
			steps: "begin; code 'def down(n):' '    while n > 0:' '        n -= 1' '    return n'; tests 'def test_down(): assert cart.down(2) == 0'; judge",
			want:  "PROCEED", warns: "tests_edited", says: "3 of 3 changed lines checked"},
		{name: "checked through a cache, by a test that does not reach it", before: linesRequired,
			steps: "begin; code 'import functools' '@functools.cache' 'def rates():' '    return [5]'; " +
				"tests 'def test_a(): cart.rates()' 'def test_b(): assert cart.rates() == [5]'; judge",
			want: "PROCEED", warns: "tests_edited", says: "1 of 1 changed line checked"},
		{name: "checked in a process with no environment", before: linesRequired,
			steps: "begin; code 'def show():' '    return 7'; tests 'import subprocess, sys' " +
				`'def test_show(): assert subprocess.check_output([sys.executable, "-Bc", "import cart; print(cart.show())"], env={}) == b"7\n"'; judge`,
			want: "PROCEED", warns: "tests_edited unchecked", proof: "proven", says: "with the environment cleared"},
		{name: "functions that cancel out",
			steps: "begin; code 'def name(item): return item[0]' 'def tidy(text): return text.strip()' 'def label(item): return tidy(name(item))'; " +
				`tests 'def test_label(): assert cart.label([" a"]) == cart.tidy(" a")'; judge`,
			want: "PROCEED", warns: "tests_edited function_unnoticed", proof: "proven", says: "no test fails when `tidy`"},
		{name: "a test that only reads the source",
			steps: `begin; edit 's/n \* 2/max(n, 0) * 2/' cart.py; tests 'def test_text(): assert "return max(n, 0)" in open("cart.py").read()'; judge`,
			want:  "PROCEED", warns: "tests_edited unproven", proof: "unproven", says: "because of its text"},
		{name: "one that reads a constant", steps: `begin; code 'LIMIT = 3'; tests 'def test_text(): assert "LIMIT = 3" in open("cart.py").read()'; judge`,
			want: "PROCEED", warns: "tests_edited unproven", proof: "unproven"},
		{name: "one that looks for what is gone", steps: `begin; edit 's/n \* 2/n + n/' cart.py; tests 'def test_text(): assert "* 2" not in open("cart.py").read()'; judge`,
			want: "PROCEED", warns: "tests_edited unproven", proof: "unproven"},
		{name: "a test that needs another before it, and asserts nothing of the change", before: "tests 'seen = []' 'def test_a(): seen.append(1)'",
			steps: "begin; code 'def half(n): return n // 2'; tests 'def test_b(): cart.half(4); assert seen'; judge",
			want:  "PROCEED", warns: "tests_edited unproven function_unnoticed", proof: "unproven"},
		{name: "a change to a decorator", before: `code 'routes = []' 'def route(path): routes.append(path); return lambda f: f' '@route("/a")' 'def page(): return 1'`,
			steps: `begin; edit 's|"/a"|"/b"|' cart.py; tests 'def test_routes(): assert cart.routes == ["/b"]'; judge`,
			want:  "PROCEED", warns: "tests_edited function_unnoticed", proof: "proven"},
		{name: "a test of a constant", steps: `begin; code 'LIMIT = 3'; edit 's/a + b/b + a/' cart.py; tests 'def test_limit(): assert getattr(cart, "LIM" + "IT", 0) == 3'; judge`,
			want: "PROCEED", warns: "tests_edited", proof: "proven"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playIn(t, "green-pytest", moves, "pytest") })
	}
}
