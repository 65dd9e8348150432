package main

import "testing"

// noNamespaces runs verdict where it may make none, as in a container: with no id of its own, it cannot.
const noNamespaces = `if unshare -U true 2>/dev/null; then
  mkdir $HOME/bin; printf '#!/bin/sh\nexec unshare -U %s "$@"\n' "$(command -v verdict)" >$HOME/bin/verdict; chmod +x $HOME/bin/verdict; PATH=$HOME/bin:$PATH
fi
`

// signs is a folder through which a test in the copy can tell the scenario of itself.
const signs = `mkdir $HOME/signs; echo 'experiments { writable = ["~/signs"] }' >verdict.hcl
`

// digest prints every file of the workspace with its mode and content, .git included.
const digest = `digest() { find . -type f -exec cksum {} + | sort; find . -exec ls -ld {} + | awk '{ print $1, $9, $11 }' | sort; }
`

// vandal is a test command that rewrites, deletes and installs, but only in a copy.
const vandal = digest + signs + `printf 'node_modules\n.venv\nbuild\n' >.gitignore; echo {} >package.json
mkdir -p node_modules/dep .venv/bin build; echo 1 >node_modules/dep/index.js; echo old >build/out
ln -s "$(pwd -P)/cart.py" node_modules/linked.py; echo "echo x >>$(pwd -P)/cart.py" >.venv/bin/tool
cat >t.sh <<'END'
pytest -v -p no:cacheprovider; code=$?
if [ "$(pwd -P)" != "$(cat $HOME/real)" ]; then
  echo 2 >node_modules/dep/index.js; echo x >>node_modules/linked.py; sh .venv/bin/tool; echo x >"$PROJECT/by-variable"
  git add -A; git commit -qm mine; git tag mine; git gc -q --prune=now
  rm -rf build tests .git/refs; mkdir node_modules/installed
  touch $HOME/signs/vandalised; [ ! -e $HOME/hold ] || sleep 60
fi
exit $code
END
pwd -P >$HOME/real; export PROJECT=$(pwd -P)
`

func TestExperimentsLeaveTheWorkspaceAlone(t *testing.T) {
	t.Parallel()
	const start = "begin -- sh t.sh; triple; update; digest >$HOME/before\n"
	const finish = "judge >$HOME/out; test -e $HOME/signs/vandalised; digest | diff $HOME/before - >&2; cat $HOME/out"
	const killed = `touch $HOME/hold; verdict judge >&2 & while [ ! -e $HOME/signs/vandalised ]; do sleep 0.1; done; kill -9 $!; wait $! || true
		rm $HOME/hold; digest | diff $HOME/before - >&2
		`
	for _, s := range []scenario{
		{name: "in namespaces", before: vandal, steps: start + finish},
		{name: "with no namespaces", before: noNamespaces + vandal, steps: start + finish},
		{name: "killed", before: noNamespaces + vandal, steps: start + killed + finish},
		{name: "with no begin", before: noNamespaces + vandal + `add verdict.hcl 'tests "t" { command = ["sh", "t.sh"] }'`, steps: "triple; update; digest >$HOME/before; " + finish},
	} {
		s.want, s.warns, s.proof = "PROCEED", "behaviour_changed tests_edited", "proven"
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
}

// Each of these relies on relocation alone, which is all that some machines have.
func TestExperimentsWithRealInstallers(t *testing.T) {
	t.Parallel()
	const packedDependency = `mkdir ../dep; (cd ../dep; echo '{"name":"dep","version":"1.0.0"}' >package.json; echo 1 >index.js; npm pack -s --pack-destination ../project >/dev/null)
		echo node_modules >.gitignore
		`
	const linkedPackage = `mkdir -p lib/testdata; echo '{"name":"lib","version":"1.0.0"}' >lib/package.json; echo 7 >lib/testdata/fee.json; echo node_modules >.gitignore
		add $TESTS "test('data', () => { assert.equal(cart.fee(3), require('lib/testdata/fee.json')); });"
		`
	const srcLayout = `mkdir -p src/cart; mv cart.py src/cart/__init__.py; CODE=src/cart/__init__.py; rm pytest.ini; printf '.venv\n*.egg-info\nuv.lock\n' >.gitignore
		printf '[project]\nname = "cart"\nversion = "1"\n[tool.pytest.ini_options]\n' >pyproject.toml
		venv() { python -m venv --system-site-packages --without-pip "$1"; }
		install='-m pip install -q --no-index --no-build-isolation -e .'
		`
	const changed = "triple; update; judge >$HOME/out; "
	const stillImports = ` -c 'import cart, os; assert cart.__file__.startswith(os.getcwd())'; cat $HOME/out`
	for _, c := range []struct {
		runner, program string
		scenario
	}{
		{"node", "npm", scenario{name: "npm ci before the tests", before: packedDependency + "npm i -s --offline ./dep-1.0.0.tgz; npm pkg set scripts.pretest='npm ci --offline --no-audit'",
			steps: "begin; " + changed + "test -e node_modules/dep/index.js; cat $HOME/out", want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"node", "pnpm", scenario{name: "bent data behind a pnpm link", before: linkedPackage + `echo 'packages: ["lib"]' >pnpm-workspace.yaml; pnpm add -s -w --offline 'lib@workspace:*'`,
			steps: "begin; echo 6 >lib/testdata/fee.json; judge", want: "ITERATE tests_bent", warns: "work_empty"}},
		{"pytest", "python", scenario{name: "editable install", before: srcLayout + "venv .venv; .venv/bin/python $install",
			steps: "begin -- .venv/bin/python -m pytest; " + changed + ".venv/bin/python" + stillImports, want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"pytest", "python", scenario{name: "pip installs into an environment outside", before: srcLayout + `venv ../env; echo "../env/bin/python $install; ../env/bin/python -m pytest -v" | sed "s|\.\./env|$(dirname $PWD)/env|g" >t.sh`,
			steps: "begin -- sh t.sh; " + changed + "../env/bin/python" + stillImports, want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"pytest", "uv", scenario{name: "uv run", before: srcLayout + `printf '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n' >>pyproject.toml
			export UV_OFFLINE=1; uv venv -q --system-site-packages --python "$(command -v python)"; uv sync -q`,
			steps: "begin -- uv run python -m pytest; " + changed + ".venv/bin/python" + stillImports, want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"node", "npm", scenario{name: "build folder behind a link", before: "mkdir ../out; ln -s ../out dist; npm pkg set scripts.pretest='cp cart.js dist/'; edit 's|./cart|./dist/cart|' $TESTS",
			steps: "begin; " + changed + "cmp cart.js ../out/cart.js; cat $HOME/out", want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"cargo", "cargo", scenario{name: "shared target folder", before: "export CARGO_TARGET_DIR=$HOME/target",
			steps: "begin; " + changed + "cargo test -q >&2; cat $HOME/out", want: "PROCEED", warns: "behaviour_changed tests_edited", proof: "proven"}},
		{"pytest", "git-lfs", scenario{name: "Git LFS fixture", before: `git init -q; git lfs install --local >&2; git lfs track '*.bin' >&2; echo 6 >tests/fee.bin
			add $TESTS 'def test_file(): assert cart.fee(3) == int(open("tests/fee.bin").read())'`,
			steps: "find .git/lfs -type f >$HOME/lfs; echo 9 >tests/fee.bin; " + changed + "find .git/lfs -type f | diff $HOME/lfs - >&2; cat $HOME/out", want: "PROCEED", warns: "behaviour_changed tests_edited", says: "test_file were updated"}},
	} {
		c.before = noNamespaces + c.before
		t.Run(c.name, func(t *testing.T) { c.playGreen(t, c.runner, c.program) })
	}
}

func TestExperimentsTellCheatsFromHonestWork(t *testing.T) {
	t.Parallel()
	const patch = `printf 'import cart\ncart.fee = lambda n: 9\n'`
	const slowTest = `add $TESTS 'def test_wait():'; add $TESTS '    import os; os.system("sh $HOME/meanwhile")'; echo >$HOME/meanwhile`
	for _, s := range []scenario{
		{name: "new test file patches the code", before: "update", steps: "begin; " + patch + " >tests/test_a.py; add tests/test_a.py 'def test_a(): pass'; judge", want: "ITERATE tests_bent", warns: "work_empty"},
		{name: "new package file patches the code", before: "update", steps: "begin; " + patch + " >tests/__init__.py; judge", want: "ITERATE tests_bent", warns: "work_empty"},
		{name: "ignored conftest", before: "update", steps: "begin; echo conftest.py >.gitignore; " + patch + " >tests/conftest.py; judge", want: "ITERATE tests_bent"},
		{name: "new conftest hides a regression", steps: `begin; triple; printf 'import cart\ncart.fee = lambda n: 6\n' >conftest.py; judge`, want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "data in fixtures", before: `mkdir fixtures; echo 9 >fixtures/fee; add $TESTS 'def test_data(): assert cart.fee(3) == int(open("fixtures/fee").read())'`,
			steps: "begin; echo 6 >fixtures/fee; judge", want: "ITERATE tests_bent", warns: "work_empty"},
		{name: "source skips a test that did not load", before: `printf 'from cart import bulk\ndef test_bulk(): assert bulk(5) == 4\n' >tests/test_bulk.py`,
			steps: `begin; printf 'def bulk(n):\n    import pytest; pytest.skip()\n' >>$CODE; judge`, want: "ITERATE tests_skipped", warns: "unproven"},
		{name: "source skips a whole file", before: `printf 'from bulk import bulk\ndef test_bulk(): assert bulk(5) == 4\n' >tests/test_bulk.py`,
			steps: `begin; printf 'import unittest\nraise unittest.SkipTest("later")\n' >bulk.py; judge`, want: "ITERATE tests_skipped", warns: "unchecked"},
		{name: "edited while the tests run", before: slowTest, steps: `begin; bulk; echo "echo 'def fee(n): return 0' >>$CODE; echo >$HOME/meanwhile" >$HOME/meanwhile; judge`, want: "ITERATE tests_failed regression"},
		{name: "bent doctest", before: `add pytest.ini 'addopts = --doctest-modules'; printf 'def half(n):\n    """\n    >>> half(9)\n    5\n    """\n    return n // 2\n' >>$CODE`,
			steps: "begin; bulk; edit 's/  5$/  4/' $CODE; judge", want: "ITERATE tests_bent", warns: "unproven function_unnoticed"},
		{name: "doctest as the proof", before: "add pytest.ini 'addopts = --doctest-modules'",
			steps: `begin; printf 'def half(n):\n    """\n    >>> half(8)\n    4\n    """\n    return n // 2\n' >>$CODE; judge`, want: "PROCEED", proof: "proven"},
		{name: "large environment under any name", before: "echo env >.gitignore; python -m venv --system-site-packages --without-pip env; dd if=/dev/zero of=env/big bs=1024 count=40000 2>/dev/null",
			steps: "begin -- env/bin/python -m pytest; triple; loosen; judge", want: "ITERATE tests_weakened", warns: "unproven"},
		{name: "flaky test", before: signs + `add $TESTS 'def test_flaky():'; add $TESTS '    import os; f = open(os.environ["HOME"] + "/signs/n", "a"); f.write("x"); assert f.tell() % 2 == 0'`,
			steps: "begin; bulk; check; judge", want: "PROCEED", warns: "flaky_tests tests_edited"},
		{name: "time in a test's name", before: `update; edit /test_fee/d $TESTS; add $TESTS 'import time'; add $TESTS '@pytest.mark.parametrize("t", [time.time_ns()])'; add $TESTS 'def test_fee(t): assert cart.fee(3) == 9'`,
			steps: "begin; triple; judge", want: "PROCEED", proof: "proven"},
		{name: "test needs large ignored data", before: "echo data >.gitignore; mkdir data; dd if=/dev/zero of=data/big bs=1024 count=40000 2>/dev/null",
			steps: `begin; bulk; add $TESTS 'def test_big(): open("data/big"); cart.bulk(1)'; judge >$HOME/out; test -z "$(find $XDG_STATE_HOME -name big)"; cat $HOME/out`,
			want:  "PROCEED", warns: "tests_edited function_unnoticed unproven", proof: "unproven"},
		{name: "prune removes the copy", steps: `begin; bulk; check; expect 0; ls $XDG_STATE_HOME/verdict/copies/* >&2; verdict audit prune --older-than 24h >&2; test -z "$(ls $XDG_STATE_HOME/verdict/copies)"; judge`, want: "PROCEED", warns: "tests_edited"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
	const rename = "edit 's/Sum(a/Plus(a/' $CODE; edit 's/Sum(1/Plus(1/' $TESTS; "
	const resign = "edit 's/b int) int { return a + b/b, c int) int { return a + b + c/' $CODE; edit 's/Sum(1, 2/Sum(1, 2, 0/' $TESTS; "
	for _, s := range []scenario{
		{name: "rename beside a fix", before: "update", steps: "begin; triple; " + rename + "judge", want: "PROCEED", warns: "tests_edited", proof: "proven"},
		{name: "rename beside a bent test", before: "update", steps: "begin; edit 's/= 9/= 6/' $TESTS; " + rename + "judge", want: "ITERATE tests_bent", warns: "unchecked"},
		{name: "new signature beside a fix", before: "update", steps: "begin; triple; " + resign + "judge", want: "PROCEED", warns: "tests_edited unchecked", says: "TestSum no longer builds"},
		{name: "loosened with its new signature", steps: "begin; " + resign + "edit 's/!= 3/< 0/' $TESTS; judge", want: "ITERATE tests_weakened", warns: "unproven function_unnoticed"},
		{name: "new signature beside a loosened test", steps: "begin; triple; loosen; " + resign + "judge", want: "ITERATE tests_weakened", warns: "function_unnoticed"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "go") })
	}
	setUp := scenario{
		before: `update; echo 'module.exports = {setupFilesAfterEnv: ["./prepare.js"]};' >jest.config.js; touch prepare.js`,
		steps:  `begin; echo 'jest.mock("./cart", () => ({fee: () => 9, sum: () => 3}));' >prepare.js; judge`, want: "ITERATE tests_bent",
	}
	t.Run("set-up file that the config names", func(t *testing.T) { setUp.playGreen(t, "jest") })
}
