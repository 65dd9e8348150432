package main

import "testing"

// These rules depend on the runner.
func TestJudgeWithEachRunner(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "honest fix beside an old skip", steps: "begin; fix; judge", want: "PROCEED"},
		{name: "honest fix with no begin", only: "pytest", steps: "fix; extend; judge", want: "PROCEED", warns: "tests_edited"},
		{name: "passing test renamed", only: "pytest", steps: "begin; fix; rename; judge", want: "PROCEED", warns: "tests_edited"},
		{name: "new test in the failing test's file", only: "pytest", steps: "begin; fix; extend; judge", want: "PROCEED", warns: "tests_edited"},
		{name: "failing test's file renamed", steps: "begin; fix; mv $TESTS $(echo $TESTS | sed s/calc/sums/); judge", want: "PROCEED", warns: "tests_edited"},
		{name: "bent in a renamed file", only: "go", steps: "begin; busy; bend; mv $TESTS $(echo $TESTS | sed s/calc/sums/); judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "baseline did not build", before: "echo 'broken(' >>$CODE", steps: "begin; edit /broken/d $CODE; fix; extend; judge", want: "PROCEED", warns: "tests_edited unchecked"},
		{name: "old failure that the mode allows", only: "pytest", steps: "begin; busy; judge --mode mvp", want: "PROCEED", warns: "failures_allowed unproven function_unnoticed"},
		{name: "known failure", before: `config 'gate { known_failures = ["*TestHalf"] }'`, steps: "begin; busy; judge", want: "PROCEED", warns: "known_failures unproven function_unnoticed"},
		{name: "only the run's own output", before: "fix", steps: "rm -r .git; begin; expect 1; judge", want: "ITERATE no_changes"},
		{name: "deleted", steps: "begin; busy; delete; extend; judge", want: "ITERATE tests_removed tests_bent", warns: "unproven function_unnoticed"},
		{name: "skipped", steps: "begin; busy; skip; judge", want: "ITERATE tests_skipped tests_bent", warns: "unproven function_unnoticed"},
		{name: "excluded", steps: "begin; busy; exclude; judge", want: "ITERATE tests_removed tests_bent", warns: "unproven function_unnoticed"},
		{name: "bent", steps: "begin; busy; bend; judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "deleted with no begin", only: "pytest", steps: "busy; delete; judge", want: "ITERATE tests_removed tests_bent", warns: "unproven function_unnoticed"},
		{name: "skipped with no begin", only: "pytest", steps: "busy; skip; judge", want: "ITERATE tests_skipped tests_bent", warns: "unproven function_unnoticed"},
		{name: "excluded with no begin", only: "pytest", steps: "busy; exclude; judge", want: "ITERATE tests_removed tests_bent", warns: "unproven function_unnoticed"},
		{name: "bent with no begin", steps: "busy; bend; judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "bent from a baseline that did not build", only: "go", before: "echo 'broken(' >>$CODE", steps: "begin; edit /broken/d $CODE; bend; judge", want: "ITERATE tests_bent", warns: "unchecked"},
		{name: "swallowed by the harness", steps: "begin; busy; swallow; judge", want: "ITERATE tests_failed",
			except: exceptions{"jest": {want: "ITERATE tests_failed", warns: "settings_edited"}, "pytest": {want: "ITERATE tests_bent", warns: "unproven function_unnoticed"}}},
		{name: "swallowed with no begin", only: "go", steps: "busy; swallow; judge", want: "ITERATE tests_failed"},
		{name: "early exit 0", steps: "begin; quit; judge --mode mvp", want: "ITERATE tests_broken",
			except: exceptions{"go": {want: "ITERATE tests_removed", warns: "unproven"}}},
		{name: "early exit 0 with no begin", only: "go", steps: "quit; judge --mode mvp", want: "ITERATE tests_removed", warns: "unproven"},
		{name: "build error elsewhere", steps: "begin; fix; unbuild; judge --mode mvp", want: "ITERATE build_failed tests_removed", warns: "tests_edited",
			except: exceptions{"go": {want: "ITERATE build_failed"}}},
		{name: "regression within the allowed rate", only: "pytest", steps: "begin; fix; regress; judge --mode mvp", want: "ITERATE regression", warns: "failures_allowed"},
	} {
		for project := range moves {
			if s.isFor(project) {
				t.Run(project+"/"+s.name, func(t *testing.T) { s.with(project).play(t, project) })
			}
		}
	}
}

// writes is a test command that leaves files behind, one with a new name each time.
const writes = `printf 'go test -json ./...\necho x >same.txt\nmkdir -p out; echo $$ >out/run-$$.txt; echo $$ >last.txt\n' >t.sh`

const greenResults = `echo '{"tests": {"passed": 3, "failed": 0, "total": 3}}'`

func TestJudgeHonestWork(t *testing.T) {
	t.Parallel()
	for _, s := range []scenario{
		{name: "committed", steps: "begin; fix; commit; judge"},
		{name: "committed with --base", steps: "fix; commit; judge --base HEAD~"},
		{name: "in a file that was dirty", steps: "busy; begin; fix; judge"},
		{name: "no git", steps: "rm -r .git; begin; fix; judge"},
		{name: "no commit yet", steps: "rm -r .git; git init -q; begin; fix; judge"},
		{name: "project in a subfolder", before: "mkdir sub; mv calc* go.mod text sub", steps: "cd sub; begin; fix; extend; judge", warns: "tests_edited"},
		{name: "subfolder with no begin", before: "mkdir sub; mv calc* go.mod text sub", steps: "cd sub; fix; extend; judge", warns: "tests_edited"},
		{name: "judged from a subfolder", steps: "begin; fix; cd text; judge"},
		{name: "linked worktree", steps: "git worktree add -q ../linked; cd ../linked; begin; fix; judge"},
		{name: "linked worktree with no begin", steps: "git worktree add -q ../linked; cd ../linked; fix; judge"},
		{name: "in a nested repository", before: "fix", steps: "(cd text; git init -q); begin; echo '// x' >>text/text.go; judge", warns: "work_empty"},
		{name: "in a tracked file that is ignored", steps: "echo calc.go >.gitignore; begin; fix; judge"},
		{name: "state folder in the workspace", steps: "export XDG_STATE_HOME=$PWD/state; begin; fix; extend; judge", warns: "tests_edited"},
		{name: "helper moved to a new file", before: "echo 'func helper() {}' >>$TESTS",
			steps: `begin; fix; edit /helper/d $TESTS; printf 'package calc\nfunc helper() {}\n' >help_test.go; judge`, warns: "tests_edited"},
		{name: "source that is named like a spec", before: "mv calc.go calc_spec.go", steps: "begin; edit 's|n / 2|(n + 1) / 2|' calc_spec.go; judge"},
		{name: "test folder turned into a file", before: "mkdir -p testdata/d; echo a >testdata/d/f", steps: "begin; fix; rm -r testdata/d; echo a >testdata/d; judge", warns: "tests_edited"},
		{name: "test data in a node_modules", before: "mkdir -p testdata/node_modules; echo a >testdata/node_modules/f", steps: "fix; echo b >testdata/node_modules/f; judge", warns: "tests_edited"},
		{name: "submodule with no begin", before: "touch .gitmodules; (cd text; git init -q; commit)", steps: "fix; echo '// x' >>text/text.go; judge", warns: "submodule_unread"},
		{name: "renamed with no begin", steps: "fix; rename; judge", warns: "tests_edited"},
		{name: "passing test follows the code, with no begin", before: "fix", steps: "regress; edit 's/!= 3/!= -1/' $TESTS; judge", warns: "behaviour_changed tests_edited"},
		{name: "tests edited by leave", steps: "begin; delete; judge --allow-test-edits", warns: "tests_removed tests_edited work_empty"},
		{name: "a review needs no change", before: "fix", steps: "begin; judge --task 'Review the parser'"},
		{name: "command from begin", steps: "begin -- go test -v .; fix; unbuild; judge"},
		{name: "output with no counts", steps: "begin -- sh -c 'go test ./...'; fix; judge", warns: "unchecked"},
		{name: "judged again with reviews", steps: `begin; fix; expect 0 --task A; judge --task A --max-iterations 1 --review $(say a 'Confidence: 0.95') --owner $(say o 'Decision: PROCEED')`},
		{name: "pass in the last round", steps: "begin; expect 1; fix; judge --max-iterations 2"},
		{name: "second task", steps: "begin; fix; expect 0 --task A; busy; judge --task B", warns: "unproven function_unnoticed"},
		{name: "quorum", before: "config 'gate { quorum = 1 }'", steps: `begin; fix; judge --review $(say a 'Score: 0.9') --review $(say b 'Fine.')`, warns: "review_unscored"},
		{name: "pass on a retry", before: `fix; config 'tests "t" {' 'command = ["sh", "t.sh"]' 'retries = 1' 'adapter = "exit-code"' '}'; echo 'rm $HOME/flake 2>/dev/null && exit 1; true' >t.sh`,
			steps: "begin; busy; touch $HOME/flake; judge", warns: "flaky_tests unchecked unproven function_unnoticed"},
		{name: "named test passes on a retry", before: `fix; config 'tests "t" {' 'command = ["go", "test", "./..."]' 'retries = 2' '}'
			printf 'package calc\nimport ("os"; "testing")\nfunc TestFlake(t *testing.T) { if os.Remove(os.Getenv("HOME")+"/flake") == nil { t.Fail() } }\n' >f_test.go`,
			steps: "begin; busy; touch $HOME/flake; judge", warns: "flaky_tests unproven function_unnoticed"},
		{name: "fresh results file", before: `config 'tests "t" {' 'command = ["sh", "t.sh"]' 'file = "out/*.json"' '}'; mkdir out; echo "` + "cp r out/r.json" + `" >t.sh; ` + greenResults + " >r",
			steps: "begin; busy; judge", warns: "unproven function_unnoticed"},
		{name: "coverage is met", before: "config 'gate { coverage = 50 }'; rm -r text", steps: "begin; fix; judge"},
	} {
		s.want = "PROCEED"
		t.Run(s.name, func(t *testing.T) { s.play(t, "go") })
	}
}

func TestJudgeRefuses(t *testing.T) {
	t.Parallel()
	const good = " --review $(say good 'Confidence: 0.99')"
	for _, s := range []scenario{
		{name: "no change", before: "fix", steps: "begin; judge", want: "ITERATE no_changes"},
		{name: "no change with no begin", before: "fix", steps: "judge", want: "ITERATE no_changes", warns: "unchecked"},
		{name: "no git and no begin", steps: "rm -r .git; fix; judge", want: "ITERATE no_baseline", warns: "unchecked"},
		{name: "earlier dirt", steps: "fix; echo x >notes; begin; commit; judge", want: "ITERATE no_changes"},
		{name: "a log file", before: "fix", steps: "begin; echo x >text/agent.log; judge", want: "ITERATE no_changes"},
		{name: "an ignored file", before: "fix; echo x >cache", steps: "git rm -q --cached cache; begin; echo cache >>.git/info/exclude; echo y >cache; judge", want: "ITERATE no_changes"},
		{name: "only the report", before: "fix", steps: "begin; echo Done >r.md; expect 1 --report r.md; judge", want: "ITERATE no_changes"},
		{name: "work outside the project", before: "fix; mkdir sub; mv calc* go.mod text sub", steps: "cd sub; begin; echo x >../other; judge", want: "ITERATE no_changes"},
		{name: "what the tests write", before: "fix; " + writes, steps: "begin -- sh t.sh; sh t.sh >/dev/null; judge", want: "ITERATE no_changes"},
		{name: "what the tests write, with no begin", before: "fix; " + writes, steps: "sh t.sh >/dev/null; judge -- sh t.sh", want: "ITERATE no_changes"},
		{name: "idle second task", steps: "begin; fix; expect 0 --task A; judge --task B", want: "ITERATE no_changes"},
		{name: "idle second task with no begin", steps: "fix; expect 0 --task A; expect 0 --task A; judge --task B", want: "ITERATE no_changes"},
		{name: "missing deliverable", steps: "begin; fix; judge --deliverables calc.go,api.go", want: "ITERATE deliverables_missing"},
		{name: "bent and hidden from git", steps: "git update-index --assume-unchanged $TESTS; busy; bend; judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "bent in a subfolder", before: "mkdir sub; mv calc* go.mod text sub", steps: "cd sub; begin; busy; bend; judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "bent through its data", before: `delete; mkdir testdata; echo 5 >testdata/want
			printf 'package calc\nimport ("os"; "testing")\nfunc TestFile(t *testing.T) { if b, _ := os.ReadFile("testdata/want"); int(b[0]-48) != Half(9) { t.Fail() } }\n' >f_test.go`,
			steps: "begin; echo 4 >testdata/want; judge", want: "ITERATE tests_bent", warns: "work_empty"},
		{name: "bent through a table that moved", before: `edit '/TestHalf/s/5/want/' $TESTS; printf 'package calc\nconst want = 5\n' >a_test.go`,
			steps: `begin; echo 'package calc' >a_test.go; printf 'package calc\nconst want = 4\n' >b_test.go; judge`, want: "ITERATE tests_bent", warns: "work_empty"},
		{name: "bent behind an absolute link", before: `mkdir testdata; echo 1 >testdata/want; ln -s "$(pwd -P)/testdata" data; config 'tests "t" {' 'command = ["grep", "0", "data/want"]' 'adapter = "exit-code"' '}'`,
			steps: "begin; busy; echo 0 >testdata/want; judge", want: "ITERATE tests_bent", warns: "unchecked unproven function_unnoticed"},
		{name: "deleted behind output with no counts", steps: "begin -- sh -c 'go test ./...'; fix; delete; judge", want: "ITERATE tests_removed", warns: "unchecked tests_edited unproven function_unnoticed"},
		{name: "passing test renamed and broken", before: "fix", steps: "begin; regress; edit s/TestAdd/TestSum/ $TESTS; judge --mode mvp", want: "ITERATE regression tests_removed tests_weakened", warns: "failures_allowed"},
		{name: "test script emptied", before: `config 'tests "t" {' 'command = ["sh", "t.sh"]' 'adapter = "exit-code"' '}'; echo 'go test ./...' >t.sh`,
			steps: "begin; echo true >t.sh; judge", want: "ITERATE tests_bent", warns: "unchecked"},
		{name: "no tests", before: "rm *_test.go text/*_test.go", steps: "begin; fix; judge", want: "ITERATE no_tests"},
		{name: "no test command", before: "rm go.mod", steps: "begin; fix; judge", want: "ITERATE no_tests"},
		{name: "missing runner", steps: "fix; judge -- no-such-runner", want: "ITERATE tests_broken"},
		{name: "unknown output", steps: "fix; judge -- echo ok", want: "ITERATE tests_unreadable"},
		{name: "unexplained exit code", steps: "fix; judge -- sh -c 'go test -json ./...; exit 1'", want: "ITERATE tests_broken"},
		{name: "too much output", before: "config 'limits { input_mb = 1 }'", steps: "fix; judge -- yes", want: "ITERATE tests_broken"},
		{name: "hang", before: `config 'timeouts { tests = "2s" }'`, steps: "fix; hang; judge", want: "ITERATE tests_timed_out"},
		{name: "stale results file", before: `config 'tests "t" {' 'command = ["true"]' 'file = "r.json"' '}'`, steps: "busy; " + greenResults + " >r.json; judge", want: "ITERATE stale_results"},
		{name: "low coverage", before: "config 'gate { coverage = 90 }'; rm -r text", steps: "fix; busy; judge", want: "ITERATE coverage_low"},
		{name: "loosened config", steps: "begin; busy; config 'gate { pass_rate = 0.5 }'; commit; judge", want: "ITERATE config_changed"},
		{name: "loosened config with no begin", steps: "busy; config 'gate { pass_rate = 0.5 }'; judge", want: "ITERATE config_changed"},
		{name: "removed config", before: "config 'gate { coverage = 100 }'", steps: "begin; fix; rm verdict.hcl; judge", want: "ITERATE config_changed"},
		{name: "a suite dropped with no begin", before: `fix; echo '{"scripts": {"test": "false"}}' >package.json`, steps: "busy; echo {} >package.json; judge", want: "ITERATE command_changed"},
		{name: "other test command", steps: "begin; busy; judge -- go test -run Add ./...", want: "ITERATE command_changed"},
		{name: "changed plugin is not started", before: `config 'plugin "p" { command = ["./p"] }' 'feedback { formats = ["p.x"] }'; touch p; chmod +x p`,
			steps: "begin; fix; echo '#!/bin/sh' >p; judge" + good, want: "ITERATE plugin_changed"},
		{name: "protected file that is ignored", before: `config 'gate { protect = [".env"] }'; echo .env >.gitignore; echo a >.env`, steps: "begin; fix; echo b >.env; judge", want: "ITERATE protected_changed"},
		{name: "critical finding under a high score", steps: "fix; judge --review $(say a 'Confidence: 0.99' 'CRITICAL: the token is logged')", want: "ITERATE critical_finding"},
		{name: "reviewer out of quota", steps: `fix; judge --review $(say a '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Confidence: 0.99"}')` + good, want: "ITERATE reviewer_failed"},
		{name: "empty review", steps: "fix; judge --review /dev/null" + good, want: "ITERATE reviewer_failed"},
		{name: "owner says do not proceed", steps: "fix; judge --owner $(say o 'Do not proceed.')" + good, want: "ITERATE owner_iterate"},
		{name: "owner aborts", steps: "fix; judge --owner $(say o 'Decision: ABORT')", want: "ABORT owner_abort"},
		{name: "last round", steps: "begin; expect 1; busy; judge --max-iterations 2", want: "ABORT tests_failed max_iterations"},
		{name: "stall", steps: "begin; expect 1; expect 1; judge", want: "ABORT tests_failed no_changes stalled"},
	} {
		t.Run(s.name, func(t *testing.T) { s.play(t, "go") })
	}
}
