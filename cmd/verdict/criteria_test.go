package main

import (
	"testing"
)

func TestCriteriaWithEachRunner(t *testing.T) {
	t.Parallel()
	const two = `begin --criterion 'Add bulk prices' --criterion 'Triple the fee'; `
	const cite = `judge --report $(say r "Criterion 1: $BULK" "Criterion 2: $FEE")`
	for _, s := range []scenario{
		{name: "both are done", steps: two + "bulk; check; triple; update; " + cite, want: "PROCEED", warns: "behaviour_changed tests_edited", says: "2 of 2 done, 2 proven"},
		{name: "an old test is cited", only: "pytest", steps: two + "bulk; check; " + cite, want: "PROCEED", warns: "tests_edited", says: "2 of 2 done, 1 proven"},
		{name: "a cited test is missing", only: "pytest", steps: two + "triple; update; " + cite, want: "ITERATE criterion_unmet", warns: "behaviour_changed tests_edited", says: "1 of 2 done, 1 proven"},
		{name: "a cited test asserts nothing", only: "pytest", steps: two + "bulk; call; triple; update; " + cite,
			want: "PROCEED", warns: "behaviour_changed tests_edited function_unnoticed", says: "2 of 2 done, 1 proven"},
	} {
		for runner, names := range map[string]string{"go": "BULK=TestBulk FEE=TestFee", "pytest": "BULK=test_bulk FEE=test_fee", "jest": "BULK=bulk FEE=fee", "node": "BULK=bulk FEE=fee"} {
			s.before = names
			if s.isFor(runner) {
				t.Run(runner+"/"+s.name, s.in(runner))
			}
		}
	}
}

func (s scenario) in(runner string) func(*testing.T) {
	return func(t *testing.T) { s.playGreen(t, runner) }
}

func TestWhereCriteriaComeFromAndWhenTheyBind(t *testing.T) {
	t.Parallel()
	const (
		boxes    = `$(say task 'Bulk prices' '- [ ] Add bulk' '- [ ] Document it')`
		work     = "; bulk; check; "
		first    = `$(say r 'Criterion 1: TestBulk')`
		required = `config 'gate { criteria = "required" }'`
	)
	for _, s := range []scenario{
		{name: "a task's boxes only warn", steps: "begin --task-file " + boxes + work + "judge --report " + first, want: "PROCEED", warns: "criterion_unmet tests_edited"},
		{name: "unless required", before: required, steps: "begin --task-file " + boxes + work + "judge --report " + first, want: "ITERATE criterion_unmet", warns: "tests_edited"},
		{name: "off", before: `config 'gate { criteria = "off" }'`, steps: "begin --criterion a" + work + "judge", want: "PROCEED", warns: "tests_edited"},
		{name: "another list", before: required, steps: "begin --task-file $(say task 'Add:' '1. bulk' '2. docs')" + work + "judge", want: "PROCEED", warns: "tests_edited", says: `"optional": true`},
		{name: "an edit to the task drops none", before: required + "; cp " + boxes + " task.md",
			steps: "begin --task-file task.md" + work + "edit /Document/d task.md; judge --task-file task.md --report " + first, want: "ITERATE criterion_unmet", warns: "tests_edited"},
		{name: "a citation stands in later rounds", steps: "begin --criterion a --criterion b" + work + "expect 1 --report " + first + "; echo a >README.md; judge --report $(say r 'Criterion 2: README.md')",
			want: "PROCEED", warns: "tests_edited", says: "2 of 2 done, 1 proven"},
		{name: "a ticked box", before: "cp " + boxes + " tasks.md", steps: "begin" + work + `edit 's/\[ \] Doc/[x] Doc/' tasks.md; judge`,
			want: "PROCEED", warns: "criterion_unmet tests_edited", says: "criterion 1 (Document it) is uncited"},
		{name: "declined", steps: "begin" + work + "judge --criterion a --report $(say r 'Criterion 1: not done, too hard')", want: "ITERATE criterion_unmet", warns: "tests_edited", says: `"declined"`},
		{name: "one test for all", steps: "begin --criterion a --criterion b" + work + "judge --report $(say r 'Criteria 1-2: TestBulk')", want: "PROCEED", warns: "same_test_cited tests_edited"},
		{name: "a panic hides no proof", steps: `begin --criterion a --criterion b; add $CODE 'func Rates() []int { return []int{1} }'
			add $TESTS 'func TestRates(t *testing.T) { if Rates()[0] != 1 { t.Fail() } }'` + work + "judge --report $(say r 'Criterion 1: TestRates' 'Criterion 2: TestBulk')",
			want: "PROCEED", warns: "tests_edited", says: "2 of 2 done, 2 proven"},
		{name: "a test that searches the source proves nothing", steps: `begin --criterion a --criterion b; add $CODE 'const Rate = 3'
			printf 'package %s\nimport ("os"; "strings"; "testing")\n' "$(go list -f '{{.Name}}')" >text_test.go
			add text_test.go 'func TestText(t *testing.T) { b, _ := os.ReadFile("'$CODE'"); if !strings.Contains(string(b), "= 3") { t.Fail() } }'` +
			work + "judge --report $(say r 'Criterion 1: TestText' 'Criterion 2: TestBulk')", want: "PROCEED", warns: "tests_edited", says: "2 of 2 done, 1 proven"},
		{name: "a runner that names no test", before: `config 'tests "t" { command = ["sh", "-c", "go test ./..."] }'`,
			steps: "begin --criterion a --criterion b" + work + "judge --report $(say r 'Criterion 1: TestBulk' 'Criterion 2: TestMadeUp')", want: "ITERATE criterion_unmet", warns: "tests_edited unchecked", says: "1 of 2 done, 0 proven"},
		{name: "a team's own form", before: `config 'pattern "citation" "covers" { regex = "Covers-(?P<value>[0-9]+) (?P<text>.+)" }' 'ladder "citation" { rungs = ["covers"] }'`,
			steps: "begin --criterion a" + work + "judge --report $(say r 'Covers-1 TestBulk')", want: "PROCEED", warns: "tests_edited", says: "1 of 1 done, 1 proven"},
		{name: "a pull request with its template", before: required + "; mkdir .github; echo '- [ ] Changelog updated' >.github/pull_request_template.md",
			steps: "git checkout -qb pr" + work + `commit; printf '%s\r\n' '- [ ] Add bulk' '' 'Criterion 1: TestBulk' '## Also' '- [ ] Changelog updated' '## Checklist' '- [ ] I have read the guide' >pr.md
			judge --base HEAD^ --config-from-base --only '*.go' --task-file pr.md --report pr.md`, want: "PROCEED", warns: "tests_edited", says: "1 of 1 done, 1 proven"},
	} {
		t.Run(s.name, s.in("go"))
	}
}

func TestScope(t *testing.T) {
	t.Parallel()
	const work = "; bulk; check; "
	const twoFunctions = `add $CODE 'func Tax(n int) int { return n }'; add $CODE 'func Bill(n int) int { return Fee(n) }'`
	for _, s := range []scenario{
		{name: "within", before: "mkdir docs; echo a >docs/a.md", steps: "begin --only '*.go' --except docs" + work + "judge", want: "PROCEED", warns: "tests_edited"},
		{name: "outside", steps: "begin --only cart.go" + work + "judge", want: "ITERATE out_of_scope", warns: "tests_edited", says: "cart_test.go changed, in spite of --only cart.go"},
		{name: "deleted in a folder", before: "mkdir docs; echo a >docs/a.md", steps: "begin" + work + "rm docs/a.md; judge --except '*.md'", want: "ITERATE out_of_scope", warns: "tests_edited"},
		{name: "a name without its folder", before: "mkdir docs; echo a >docs/a.md", steps: "begin" + work + "echo b >docs/a.md; judge --except a.md", want: "ITERATE out_of_scope", warns: "tests_edited"},
		{name: "a criterion's test may be added", steps: "begin --task 'Only touch cart.go' --criterion a" + work + "judge --report $(say r 'Criterion 1: TestBulk')", want: "PROCEED", warns: "tests_edited"},
		{name: "the task's own file", before: "echo Add bulk >task.md", steps: "begin" + work + "echo more >>task.md; judge --task-file task.md --except task.md", want: "ITERATE out_of_scope", warns: "tests_edited"},
		{name: "by the task's words", before: "mkdir docs; echo a >docs/a.md", steps: `begin --task 'Add bulk. Do not touch docs/.'` + work + "rm -r docs; judge", want: "PROCEED", warns: "out_of_scope tests_edited"},
		{name: "to add a test changes none", steps: `begin --task "Add bulk, and don't change the tests"` + work + "judge", want: "PROCEED", warns: "tests_edited"},
		{name: "to edit one does", steps: `begin --task "Triple it, and don't change the tests"; triple; update; judge`, want: "PROCEED", warns: "out_of_scope behaviour_changed tests_edited"},
		{name: "a function is left alone", before: twoFunctions, steps: "begin --task 'Change Fee and Tax'; triple; update; judge", want: "PROCEED", warns: "function_untouched behaviour_changed tests_edited"},
		{name: "it calls the changed one", before: twoFunctions, steps: "begin --task 'Change Fee and Bill'; triple; update; judge", want: "PROCEED", warns: "behaviour_changed tests_edited"},
	} {
		t.Run(s.name, s.in("go"))
	}
}
