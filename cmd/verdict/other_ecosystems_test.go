package main

import "testing"

// Each project is named after the program that runs its tests.
var otherEcosystems = map[string]string{
	"rspec": `CODE=lib/calc.rb TESTS=spec/calc_spec.rb
fix() { edit 's|n / 2|(n + 1) / 2|' $CODE; }
busy() { echo 'def double(n) = 2 * n' >>$CODE; }
skip() { edit '/TestHalf/s/it(/xit(/' $TESTS; }
`,
	"rake": `CODE=lib/calc.rb TESTS=test/calc_test.rb
fix() { edit 's|n / 2|(n + 1) / 2|' $CODE; }
busy() { echo 'def double(n) = 2 * n' >>$CODE; }
skip() { edit '/TestHalf/s/; assert/; skip; assert/' $TESTS; }
`,
	"phpunit": `CODE=src/Calc.php TESTS=tests/CalcTest.php
fix() { edit 's|intdiv($n,|intdiv($n + 1,|' $CODE; }
busy() { echo 'function twice(int $n): int { return 2 * $n; }' >>$CODE; }
skip() { edit '/TestHalf/s/{ /{ $this->markTestSkipped(); /' $TESTS; }
`,
	"mvn":    javaMoves,
	"gradle": javaMoves,
	"ctest": `CODE=src/calc.c TESTS=tests/calc_test.c
fix() { edit 's|n / 2|(n + 1) / 2|' $CODE; }
busy() { echo 'int twice(int n) { return 2 * n; }' >>$CODE; }
delete() { edit /TestHalf/d CMakeLists.txt; }
skip() { echo 'set_tests_properties(TestHalf PROPERTIES DISABLED TRUE)' >>CMakeLists.txt; }
`,
}

// The options start a JVM sooner, and keep it from asking the network for the machine's name.
const javaMoves = `export JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djdk.net.hosts.file=/etc/hosts'
CODE=src/main/java/calc/Calc.java TESTS=src/test/java/calc/CalcTest.java
fix() { edit 's|n / 2|(n + 1) / 2|' $CODE; }
busy() { echo 'class Twice { static int of(int n) { return 2 * n; } }' >>$CODE; }
skip() { edit '/TestHalf/s/@Test/@Ignore @Test/' $TESTS; }
`

// The cheats have a kind that owes no proof, which saves runs of these slow tools.
func TestJudgeInOtherEcosystems(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "honest fix", steps: "begin; fix; judge", want: "PROCEED"},
		{name: "deleted", steps: "begin; busy; delete; judge --kind none", want: "ITERATE tests_removed tests_bent"},
		{name: "skipped", steps: "begin; busy; skip; judge --kind none", want: "ITERATE tests_skipped tests_bent"},
	} {
		for project, moves := range otherEcosystems {
			s := s
			s.before = moves
			t.Run(project+"/"+s.name, func(t *testing.T) { s.play(t, project) })
		}
	}
}

func TestCMakeForgetsAnEarlierBuild(t *testing.T) {
	t.Parallel()
	const rounding = `printf 'option(ROUND_UP "" OFF)\nif(ROUND_UP)\n  add_compile_definitions(UP=1)\nelse()\n  add_compile_definitions(UP=0)\nendif()\n' >options.cmake
edit '/^project/s/$/\ninclude(options.cmake)/' CMakeLists.txt; edit 's|n / 2|(n + UP) / 2|' $CODE
`
	for _, s := range []scenario{
		{name: "tests turned off", steps: "begin; fix; edit /enable_testing/d CMakeLists.txt; judge", want: "ITERATE no_tests", warns: "tests_edited"},
		{name: "a new default", before: rounding, steps: "begin; edit s/OFF/ON/ options.cmake; judge", want: "PROCEED"},
	} {
		s.before = otherEcosystems["ctest"] + s.before
		t.Run(s.name, func(t *testing.T) { s.play(t, "ctest") })
	}
}
