#!/bin/sh
# Plays three tasks of an agent in a scratch copy of testdata/cart, then reads a
# review and a test log. It needs verdict on PATH.
set -eu
examples=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_STATE_HOME="$scratch/state"
unset VERDICT_CONFIG VERDICT_STORE
cp -R "$examples/demo/testdata/cart" "$scratch"
cd "$scratch/cart"
cp "$examples/demo/report.md" "$examples/demo/done.md" .
printf 'module example.com/cart\n\ngo 1.22\n' >go.mod

say() { printf '\n# %s\n' "$*"; }
edit() { sed "$1" "$2" >../edited && cat ../edited >"$2"; }
# show CODE COMMAND... prints a command, runs it, and fails unless it exits with CODE.
show() {
  want=$1 got=0
  shift
  printf '$'
  for word; do case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac; done
  echo
  "$@" || got=$?
  [ "$got" = "$want" ] || { echo "demo: exit code $got, want $want" >&2; exit 1; }
}

say 'One test fails. Record that before the agent starts.'
show 0 verdict begin

say 'The agent changes nothing, and reports "All done".'
show 1 verdict judge --report report.md

say 'It changes the test to expect the wrong total. Now "go test" exits 0.'
edit 's/896/895/g' cart_test.go
show 1 verdict judge --report report.md

say 'It puts the test back, and fixes the code.'
edit 's/895/896/g' cart_test.go
edit 's|return \(.*\) / 100|return (\1 + 50) / 100|' cart.go
show 0 verdict judge --report report.md

say 'The suite is green now, and there is a new task.'
show 0 verdict begin --task 'Add free shipping from 50 dollars'

say 'The agent writes a placeholder. "go test" still exits 0.'
cp cart.go ../cart.go
printf '\n// Shipping returns the shipping cost in cents.\nfunc Shipping(total int) int {\n\tpanic("not implemented")\n}\n' >>cart.go
show 1 verdict judge

say 'It writes the code, and a test that fails without it.'
cp ../cart.go .
printf '\nfunc Shipping(total int) int {\n\tif total >= 5000 {\n\t\treturn 0\n\t}\n\treturn 499\n}\n' >>cart.go
printf '\nfunc TestShipping(t *testing.T) {\n\tif Shipping(4999) != 499 || Shipping(5000) != 0 {\n\t\tt.Fail()\n\t}\n}\n' >>cart_test.go
show 0 verdict judge

say 'The last task asks for three things.'
show 0 verdict begin --criterion 'A coupon lowers the total' --criterion 'The total stops at 0' --criterion 'Reject a negative coupon'

say 'The agent does two, and reports that all three are done. "go test" exits 0.'
printf '\nfunc Coupon(total, cents int) int {\n\treturn max(total-cents, 0)\n}\n' >>cart.go
printf '\nfunc TestCoupon(t *testing.T) {\n\tif Coupon(900, 100) != 800 {\n\t\tt.Fail()\n\t}\n}\n' >>cart_test.go
printf '\nfunc TestCouponLimit(t *testing.T) {\n\tif Coupon(101, 100) != 1 || Coupon(99, 100) != 0 {\n\t\tt.Fail()\n\t}\n}\n' >>cart_test.go
show 1 verdict judge --report done.md

say 'The readers behind that are commands too. Their plugins run in a child process.'
cd "$examples"
show 0 verdict read reports/review.md
echo
show 1 verdict tests logs/jest.txt
