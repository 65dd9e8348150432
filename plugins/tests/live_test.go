package tests_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core/result"
)

// TestLive runs the real runners on a project in which "rounds" fails until the
// file "fixed" exists. Each test must have the same name in both runs.
func TestLive(t *testing.T) {
	for _, c := range []struct{ command, want string }{
		{"go test -count=1 -json ./...", "example.com/tax|TestAdds passed, example.com/tax|TestLater skipped, example.com/tax|TestRounds failed at tax_test.go:12"},
		{"go test -count=1 -v ./...", "example.com/tax|TestAdds passed, example.com/tax|TestLater skipped, example.com/tax|TestRounds failed at tax_test.go:12"},
		{"jest -i --json", "tax.test.js|tax adds passed, tax.test.js|tax later skipped, tax.test.js|tax rounds failed at tax.test.js:4"},
		{"jest -i --verbose", "tax.test.js|tax › adds passed, tax.test.js|tax › later skipped, tax.test.js|tax › rounds failed at tax.test.js:4"},
		{"pytest -v -rA", "test_tax.py|TestTax::test_rounds failed at test_tax.py:10, test_tax.py|test_adds passed, test_tax.py|test_later skipped"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			argv := strings.Fields(c.command)
			if _, err := exec.LookPath(argv[0]); err != nil && os.Getenv("CI") != "" {
				t.Fatalf("CI must install %s", argv[0])
			} else if err != nil {
				t.Skipf("needs %s", argv[0])
			}
			dir, read := project(t), reader(t)
			run := func() *result.TestRun {
				cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
				cmd.Dir = dir
				output, _ := cmd.CombinedOutput()
				t.Logf("%s", output)
				return read(strings.ReplaceAll(string(output), dir+"/", ""))
			}

			red := run()
			if diff := cmp.Diff(c.want, outcomes(red)); diff != "" || red.PassRate != 0.5 || red.Skipped != 1 {
				t.Fatalf("rate %v with %d skipped and errors %v, want 0.5 and 1 (-want +got):\n%s", red.PassRate, red.Skipped, red.Errors, diff)
			}
			if message := red.Failures[0].Message; message == nil || !strings.Contains(*message, "not fixed") {
				t.Errorf("the failure's message lacks %q", "not fixed")
			}

			if err := os.WriteFile(filepath.Join(dir, "fixed"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
			green := run()
			want := strings.Replace(c.want, fmt.Sprintf("failed at %s:%d", *red.Failures[0].File, *red.Failures[0].Line), "passed", 1)
			if diff := cmp.Diff(want, outcomes(green)); diff != "" || !green.Green {
				t.Errorf("after the fix green is %v with %v (-want +got):\n%s", green.Green, green.Errors, diff)
			}
		})
	}
}

func project(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func outcomes(run *result.TestRun) string {
	var all []string
	for _, test := range run.Tests {
		outcome := fmt.Sprintf("%s|%s %s", test.Suite, test.Name, test.Status)
		if test.Status == result.Failed && test.File != nil && test.Line != nil {
			outcome += fmt.Sprintf(" at %s:%d", *test.File, *test.Line)
		}
		all = append(all, outcome)
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}
