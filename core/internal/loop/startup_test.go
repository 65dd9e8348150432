package loop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const refuses = `printf '\033[31mThis folder is not trusted.\033[0m\n' >&2; exit 55`

func TestAnAgentThatCannotStartUsesNoRound(t *testing.T) {
	const untilMended = `[ -e "$OUT/mended" ] || { ` + refuses + `; }; `
	for name, scripts := range map[string][3]string{
		"implementer coder": {untilMended + fixes, approves, accepts},
		"reviewer critic":   {fixes, untilMended + approves, accepts},
		"owner po":          {fixes, approves, untilMended + accepts},
	} {
		t.Run(name, func(t *testing.T) {
			p := newSample(t).coder(scripts[0]).critic(scripts[1]).owner(scripts[2])
			p.wantError(Options{}, name+" could not start (it exited with status 55: This folder is not trusted.)")
			p.wantCalls(strings.Fields(name)[1], 1)
			p.write("mended", "")
			p.want(Options{Resume: true}, "PROCEED 1")
		})
	}
}

func TestAnAgentThatHasWorkedDidStart(t *testing.T) {
	t.Run("in this call", func(t *testing.T) {
		p := newSample(t).coder(fixes + "; " + refuses)
		run := p.want(Options{MaxIterations: 1}, "ABORT 1 implementer_failed max_iterations")
		p.wantIn(run.Reasons[0].Message, "status 55: This folder is not trusted.")
	})
	t.Run("in an earlier round", func(t *testing.T) {
		p := newSample(t).coder(`case $CALL in 1) echo Hm.;; 2) ` + refuses + `;; *) ` + fixes + `;; esac`)
		p.want(Options{}, "PROCEED 3")
	})
}

func TestTheSchemaIsFilledIn(t *testing.T) {
	p := newSample(t).coder(fixes)
	p.write("schema.sh", `printf %s "$1" > ../inline.json; cp "$2" ../file.json; printf %s "$2" > ../path; `+approves)
	block := fmt.Sprintf(`"critic" { command = ["sh", %q, "{schema}", "{schema_file}"] }`, filepath.Join(p.out, "schema.sh"))
	p.with(`agent "reviewer" `+block).want(Options{}, "PROCEED 1")
	if schema := p.read("inline.json"); schema != p.read("file.json") || !json.Valid([]byte(schema)) {
		t.Errorf("the argument was %s, and the file held %s", schema, p.read("file.json"))
	}
	p.wantIn(p.read("inline.json"), `"stance"`, `"findings"`)
	if _, err := os.Stat(p.read("path")); err == nil {
		t.Error("the schema's file was left behind")
	}
}
