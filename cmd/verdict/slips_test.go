package main

import "testing"

func TestFunctionsThatOnlyTestsCall(t *testing.T) {
	t.Parallel()
	const (
		private = `begin; add $CODE 'def _bulk(n): return n - 1'; add $TESTS 'def test_bulk(): assert cart._bulk(5) == 4'; judge`
		crowd   = `mkdir many; i=0; while [ $i -le 5000 ]; do : >many/m$i.py; i=$((i + 1)); done`
	)
	for _, s := range []scenario{
		{name: "no caller", steps: private, want: "PROCEED", warns: "tests_edited never_called"},
		{name: "a caller that was waiting", before: `add shop.py 'def price(cart): return cart._bulk(1)'`, steps: private, want: "PROCEED", warns: "tests_edited"},
		{name: "too many files to search", before: crowd, steps: private, want: "PROCEED", warns: "tests_edited"},
	} {
		t.Run(s.name, func(t *testing.T) { s.playGreen(t, "pytest") })
	}
}
