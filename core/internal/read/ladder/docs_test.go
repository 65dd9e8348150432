package ladder_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestDocumentedForms runs each table row of docs/formats.md that has an example and what it reads as.
func TestDocumentedForms(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	host, rows, examples := open(t, ""), 0, false
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if len(cells) != 3 || !strings.HasPrefix(cells[1], "`") {
			examples = strings.HasSuffix(line, "| Reads as |\n") || examples && strings.HasPrefix(line, "|")
			continue
		}
		if !examples {
			continue
		}
		rows++
		r := read(t, host, strings.Trim(cells[1], "`"))
		weak := map[bool]string{true: ", weak"}
		plugin, got := cells[0], "none"
		switch c, d := r.Confidence, r.Decision; {
		case c != nil:
			plugin, got = "`"+c.Plugin+"`", fmt.Sprint(c.Value, weak[c.Weak])
		case d != nil:
			plugin, got = "`"+d.Plugin+"`", string(d.Value)+weak[d.Weak]
		case r.Objection != nil:
			plugin, got = "`"+r.Objection.Plugin+"`", "objection"
		}
		if plugin != cells[0] || got != cells[2] || len(r.Candidates) == 0 {
			t.Errorf("%s: got %s from %s, with the candidates %v", strings.TrimSpace(line), got, plugin, r.Candidates)
		}
	}
	if rows == 0 {
		t.Error("the page has no examples")
	}
}
