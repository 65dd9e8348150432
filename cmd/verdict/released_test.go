package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// released is the commit of the first release, whose promises every later one keeps.
const released = "51c9da0"

// TestWhatWasReleasedStillWorks builds that commit, and mixes its parts with today's.
func TestWhatWasReleasedStillWorks(t *testing.T) {
	t.Parallel()
	if out, err := exec.Command("git", "cat-file", "-e", released+"^{commit}").CombinedOutput(); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI must fetch the history back to commit %s: %s", released, out)
		}
		t.Skipf("commit %s is not in this checkout: %s", released, out)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/released/compatible.txt"}, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("RELEASED", released)
			return setUp(t)(env)
		},
	})
}
