package main

import "testing"

func TestEveryProjectIsTested(t *testing.T) {
	t.Parallel()
	const unrunnable = `mkdir app; echo '{"scripts": {"test": "no-such-runner"}}' >app/package.json; touch app/a.js`
	const readsUp = `echo 5 >want.txt; printf 'WANT = open("../want.txt").read()\ndef test_up(): assert WANT\n' >tools/test_up.py`
	const usesLib = `mkdir lib; echo 'module lib' >lib/go.mod; echo 'package lib' >lib/lib.go; printf 'require lib v0.0.0\nreplace lib => ../../lib\n' >>services/api/go.mod
		printf '%s\nimport _ "lib"\n' "$(grep ^package services/api/fee.go)" >services/api/lib.go`
	const loosenGo = `edit s/5/4/ services/api/fee.go; edit 's/!= 5/< 0/' services/api/fee_test.go`
	const onlyTools = `config 'tests "tools" {' 'command = ["pytest"]' 'dir = "tools"' 'paths = ["tools/**"]' '}'`
	for _, s := range []scenario{
		{name: "Go broken", steps: "begin; edit s/5/4/ services/api/fee.go; judge", want: "ITERATE tests_failed regression", says: "services/api: TestFee"},
		{name: "pnpm broken", steps: "begin; edit s/5/4/ web/fee.js; judge", want: "ITERATE tests_failed regression", says: "web: fee"},
		{name: "Python broken with no begin", steps: "edit s/5/4/ tools/fee.py; judge", want: "ITERATE tests_failed regression", says: "tools: test_fee"},
		{name: "source outside every project", steps: "begin; echo 'x = 1' >loose.py; judge", want: "PROCEED", warns: "not_tested unproven"},
		{name: "untouched project that cannot run", before: unrunnable, steps: "begin; echo 'x = 1' >>tools/fee.py; judge", want: "PROCEED", warns: "project_unrunnable unproven"},
		{name: "touched project that cannot run", before: unrunnable, steps: "begin; echo 1 >app/a.js; judge", want: "ITERATE tests_unreadable"},
		{name: "new project that fails", steps: "begin; cp -R tools more; edit s/5/4/ more/fee.py; judge", want: "ITERATE tests_failed", warns: "unchecked settings_edited", says: "more: "},
		{name: "new project that passes", steps: "begin; cp -R tools more; judge", want: "PROCEED", warns: "settings_edited"},
		{name: "project moved", steps: "begin; mv tools scripts; judge", want: "PROCEED"},
		{name: "project moved with no begin", steps: "mv tools scripts; judge", want: "PROCEED"},
		{name: "project moved against a base", steps: "mv tools scripts; mv services/api api; judge --base HEAD", want: "PROCEED"},
		{name: "project moved and a test added", steps: "begin; mv tools scripts; echo 'def test_more(): assert 1' >>scripts/test_fee.py; judge", want: "PROCEED", warns: "tests_edited work_empty"},
		{name: "project moved and a test loosened", steps: "begin; mv tools scripts; edit s/5/4/ scripts/fee.py; edit 's/== 5/> 0/' scripts/test_fee.py; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "project moved and a test loosened with no begin", steps: "mv tools scripts; edit s/5/4/ scripts/fee.py; edit 's/== 5/> 0/' scripts/test_fee.py; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "project moved and its source patched", steps: "begin; mv tools scripts; edit s/5/4/ scripts/fee.py; printf 'import fee\\nfee.fee = lambda: 5\\n' >scripts/conftest.py; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "project moved and a note left", steps: "begin; mv tools scripts; mkdir tools; echo moved >tools/README.md; judge", want: "PROCEED", warns: "work_empty"},
		{name: "project moved from a path that its tests read", before: readsUp, steps: "begin; mkdir deep; mv tools deep; edit 's|[.][.]/|../../|' deep/tools/test_up.py; echo 'x = 1' >>deep/tools/fee.py; judge", want: "ITERATE move_unchecked", warns: "unproven"},
		{name: "dependency moved and a test loosened", before: usesLib, steps: "begin; mv lib core; edit s/lib$/core/ services/api/go.mod; " + loosenGo + "; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "dependency moved under a required proof", before: usesLib + `; config 'gate { proof = "required" }'`, steps: "begin; mv lib core; edit s/lib$/core/ services/api/go.mod; judge --kind refactor", want: "PROCEED"},
		{name: "two projects moved", before: "cp -R tools more; echo 'def test_more(): assert 1' >>more/test_fee.py", steps: "begin; mv tools a; mv more z; judge", want: "PROCEED"},
		{name: "Go package renamed", steps: "begin; for f in services/api/*.go; do edit 's/^package .*/package fees/' $f; done; judge", want: "PROCEED", warns: "tests_edited unproven"},
		{name: "Go package renamed and a test loosened", steps: "begin; for f in services/api/*.go; do edit 's/^package .*/package fees/; s/!= 5/< 0/; s/5/4/' $f; done; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "project removed with no begin", steps: "rm -r tools; judge", want: "PROCEED", warns: "tests_removed tests_edited settings_edited unproven"},
		{name: "project removed", steps: "begin; rm -r tools; judge", want: "PROCEED", warns: "tests_removed tests_edited settings_edited unproven"},
		{name: "suite outside its paths", before: onlyTools + "; edit s/5/4/ tools/fee.py", steps: "begin; echo '// x' >>web/fee.js; judge", want: "PROCEED", warns: "not_tested work_empty"},
		{name: "suite within its paths", before: onlyTools, steps: "begin; edit s/5/4/ tools/fee.py; judge", want: "ITERATE tests_failed regression"},
		{name: "init writes what was found", before: "verdict init >&2; grep -q 'services/api' verdict.hcl", steps: "begin; edit s/5/4/ web/fee.js; judge", want: "ITERATE tests_failed regression"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playIn(t, "monorepo", "", "pnpm", "pytest") })
	}
}

func TestSnapshotsSeeWhatGitSees(t *testing.T) {
	t.Parallel()
	const pulled = `git clone -q . ../other; (cd ../other; bulk; git add -A; GIT_AUTHOR_EMAIL=other@example.com git commit -qm theirs); git pull -q ../other`
	for _, s := range []scenario{
		{name: "tracked folder named like dependencies", before: "mkdir venv; echo 'x = 1' >venv/own.py", steps: "begin; echo 'x = 2' >venv/own.py; judge", want: "PROCEED", warns: "unproven"},
		{name: "new package named like another ecosystem's build folder", steps: "begin; mkdir target; echo 'x = 1' >target/own.py; judge", want: "PROCEED", warns: "unproven"},
		{name: "untracked dependencies", steps: "begin; mkdir venv; echo 'x = 1' >venv/theirs.py; judge", want: "ITERATE no_changes"},
		{name: "worktree inside", steps: "begin; git worktree add -q .agents/other; judge", want: "ITERATE no_changes"},
		{name: "repository inside", steps: "begin; git init -q clone; echo x >clone/file; judge", want: "ITERATE no_changes"},
		{name: "judged inside a worktree", steps: "begin --task-id T; git worktree add -q .agents/x; cd .agents/x; triple; expect 3 --task-id T; judge", want: "ITERATE tests_failed regression"},
		{name: "only other people's commits", steps: "begin; " + pulled + "; judge", want: "ITERATE no_changes", warns: "head_moved"},
		{name: "work beside other people's commits", steps: "begin; " + pulled + "; triple; update; judge", want: "PROCEED", warns: "head_moved behaviour_changed tests_edited function_unnoticed"},
		{name: "baseline outlasts the repository", steps: "begin; rm -rf .git; triple; loosen; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "line ends that git converts", before: "echo '*.py text eol=crlf' >.gitattributes", steps: "rm $CODE; git checkout -q $CODE; sleep 1; git status >&2; begin; touch $CODE; judge", want: "ITERATE no_changes"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
}

func TestAWorkspaceMemberMoves(t *testing.T) {
	t.Parallel()
	const workspace = `mkdir cart; mv src Cargo.toml cart; printf '[workspace]\nresolver = "2"\nmembers = ["cart"]\n' >Cargo.toml; cargo generate-lockfile -q --offline`
	const moved = `begin; mkdir crates; mv cart crates; edit 's|"cart"|"crates/cart"|' Cargo.toml; CODE=crates/cart/src/lib.rs TESTS=crates/cart/src/lib.rs; `
	for _, s := range []scenario{
		{name: "with an updated test", before: workspace, steps: moved + "triple; update; judge", want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"},
		{name: "with a loosened test", before: workspace, steps: moved + "triple; loosen; judge", want: "ITERATE tests_weakened", warns: "unproven"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "cargo") })
	}
}
