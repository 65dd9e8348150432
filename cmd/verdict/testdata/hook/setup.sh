# Makes app/, a repository with two tests. sum_test.sh passes unless code.txt says "broken".
set -e
mkdir -p app/tests
cd app
echo 'tests "unit" { command = ["sh", "tests/run.sh"] }' >verdict.hcl
echo .worktrees/ >.gitignore
echo first >code.txt
cat >tests/run.sh <<'END'
echo 'TAP version 13'
n=0 status=0
for test in tests/*_test.sh; do
	n=$((n + 1))
	if sh "$test"; then echo "ok $n - $test"; else echo "not ok $n - $test"; status=1; fi
done
echo "1..$n"
exit $status
END
echo '! grep -q broken code.txt' >tests/sum_test.sh
echo 'test -s code.txt' >tests/size_test.sh
git init -q .
git add .
git commit -qm base
