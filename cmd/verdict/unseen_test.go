package main

import "testing"

func TestWhatNoPlainSnapshotHolds(t *testing.T) {
	t.Parallel()
	const (
		inRepository = "mkdir app; mv cart.py pytest.ini app; mv tests shared; ln -s ../shared app/tests"
		outside      = "mv tests ../shared; ln -s ../shared tests"
		updated      = "behaviour_changed tests_edited"
		dependency   = `echo node_modules >.gitignore; mkdir -p node_modules/rate; echo {} >node_modules/rate/package.json; echo 'exports.rate = 1' >node_modules/rate/index.js
			edit 's/n \* 2/n * require("rate").rate/' $CODE`
	)
	for _, c := range []struct {
		runner string
		scenario
	}{
		{"pytest", scenario{name: "loosened behind a link", before: outside, steps: "begin; triple; loosen; judge", want: "ITERATE tests_weakened", warns: "unproven"}},
		{"pytest", scenario{name: "updated behind a link", before: outside, steps: "begin; triple; update; judge", want: "PROCEED", warns: updated, proof: "proven"}},
		{"pytest", scenario{name: "behind a link, with no baseline", before: inRepository, steps: "cd app; triple; update; judge", want: "PROCEED", warns: updated, proof: "proven"}},
		{"node", scenario{name: "a linked file that imports from where it is",
			before: "mkdir app; mv cart.js package.json app; edit 's|./cart|./app/cart|' $TESTS; ln -s ../$TESTS app",
			steps:  "cd app; begin; triple; update; judge", want: "PROCEED", warns: updated, proof: "proven"}},
		{"pytest", scenario{name: "outside a sparse checkout", before: "mkdir -p far/x; echo a >far/x/a.txt",
			steps: "git sparse-checkout set --sparse-index tests; begin --except far; mkdir -p far/x; echo b >far/x/a.txt; judge", want: "ITERATE out_of_scope"}},
		{"node", scenario{name: "edited dependency", before: dependency, steps: "begin; edit s/1/2/ node_modules/rate/index.js; echo a >notes.txt; judge",
			want: "ITERATE dependency_edited", says: "node_modules/rate/index.js was edited"}},
		{"pytest", scenario{name: "needed source in an ignored folder", before: "echo lib >.gitignore",
			steps: `begin; mkdir lib; echo 'RATE = 3' >lib/rates.py; echo 'print(1)' >lib/unused.py; edit 's/n \* 2/n * RATE/' $CODE; add $CODE 'from lib.rates import RATE'; update; judge`,
			want:  "PROCEED", warns: updated + " source_ignored", says: "the tests need lib/rates.py, which"}},
		{"go", scenario{name: "needed source in the same package", before: "echo 'core*' >.gitignore",
			steps: `begin; { grep ^package $CODE; echo 'const rate = 3'; } >core.go; edit 's/n \* 2/n * rate/' $CODE; update; judge`,
			want:  "PROCEED", warns: updated + " source_ignored"}},
	} {
		t.Run(c.name, func(t *testing.T) { c.playGreen(t, c.runner) })
	}
}
