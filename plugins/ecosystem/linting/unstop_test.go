package linting

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/verdict/verdict/sdk"
)

func TestUnstoppedCodeInAShell(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"a chain":                         {"false && expr 7", "failed 1 false|7"},
		"set -e, in a loop":               {"set -e; for n in 0 7; do expr $n; done", "0|failed 1 expr n|7"},
		"a function":                      {"main() { false && expr 7; }; main", "failed 1 false|7"},
		"a negated pipeline":              {"! expr 1 | cat >/dev/null && expr 7", "failed 1 expr 1 | cat >/dev/null|7"},
		"a step that may fail":            {"false || true; expr 7", "7"},
		"a question":                      {"[ -f none ] && expr 1; if false; then expr 2; fi; expr 7", "7"},
		"a search that must find nothing": {"expr 1 && exit 3; expr 7", "1|failed 3 exit 3|7"},
		"an exit that is no failure":      {"true && exit 0; expr 7", ""},
		"an exit after a step":            {"expr 1; if true; then exit 4; fi; expr 7", "1|failed 4 exit 4|7"},
		"a message and an exit":           {"false || { echo no; exit 1; }; expr 7", "failed 1 false|7"},
		"a here-document":                 {"cat <<E\n1\nE\nfalse && expr 7", "1|failed 1 false|7"},
	} {
		t.Run(name, func(t *testing.T) {
			unstopped, _ := unstop(c.code, c.code, "$?")
			cmd := exec.Command("sh", "-c", unstopped)
			cmd.Dir = t.TempDir()
			out, _ := cmd.CombinedOutput()
			if got := strings.NewReplacer("\n", "|", sdk.StepFailed, "failed ").Replace(strings.TrimSpace(string(out))); got != c.want {
				t.Errorf("%s\nprinted %q, want %q", unstopped, got, c.want)
			}
		})
	}
}

func TestAnUnstoppedTaskKeepsItsQuotesUnderDeno(t *testing.T) {
	if _, err := exec.LookPath("deno"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs deno")
	}
	cmd := exec.Command("deno", "task", "--quiet", "--eval", unstopTask("expr 'a b' && expr 'c d'"))
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "DENO_DIR="+cmd.Dir, "DENO_NO_UPDATE_CHECK=1")
	if out, err := cmd.CombinedOutput(); string(out) != "a b\nc d\n" {
		t.Errorf("printed %q, with the error %v", out, err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("a && b || { c; exit 1; }\nlint: x\n\t@a | b && $(B) \\\n c <<E\nE\n")
	f.Add(`{"scripts": {"lint": "a && b", "prelint": ["c"]}}`)
	f.Add("A = $(A) $(A)\ninclude $(wildcard $(B)/*.mk)\ndefine C\nd && e\nendef\nlint: $(A) x-y\nx-%: ; $(C)\n")
	f.Add("[tool.pdm.scripts]\nlint = {composite = ['lint', 'b']}\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"lint.sh", "Makefile", "package.json", "pyproject.toml"} {
			req := &sdk.ScriptRequest{File: sdk.File{Path: path, Text: text}, Calls: []string{"make lint; npm run lint; pdm lint"}, IsRun: path == "lint.sh" || path == "Makefile"}
			if _, err := script(t.Context(), req); err != nil {
				t.Fatal(err)
			}
		}
	})
}
