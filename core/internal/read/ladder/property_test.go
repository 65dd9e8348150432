package ladder_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/verdict/verdict/core/result"
)

// check runs a property on the examples, padded to either side of the length
// at which a reply becomes a long report.
func check(t *testing.T, change func(t *rapid.T, text string) string) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = flag.Set(name, value)
		}
	}
	host, all := open(t, ""), examples(t)
	rapid.Check(t, func(t *rapid.T) {
		text := all[rapid.Uint32().Draw(t, "example")*2654435761%uint32(len(all))].text
		if lines := rapid.SampledFrom([]int{0, 17, 18, 19, 20}).Draw(t, "padding"); lines > 0 {
			text += "\n" + strings.Repeat("The module was read.\n", lines)
		}
		changed := change(t, text)
		if got, want := summary(read(t, host, changed)), summary(read(t, host, text)); got != want {
			t.Fatalf("got %q for %q, but %q for %q", got, changed, want, text)
		}
	})
}

func TestAnEnvelopeChangesNothing(t *testing.T) {
	wrappers := []string{
		`{"type":"result","subtype":"success","is_error":false,"result":%s}`,
		`[{"type":"system","subtype":"init"},{"type":"result","subtype":"success","is_error":false,"result":%s}]`,
		`{"type":"turn.started"}` + "\n" + `{"type":"item.completed","item":{"type":"agent_message","text":%s}}` + "\n" + `{"type":"turn.completed"}`,
		"{\n  \"session_id\": \"1\",\n  \"response\": %s\n}",
		`{"type":"init","session_id":"1"}` + "\n" + `{"type":"message","role":"assistant","content":%s}` + "\n" + `{"type":"result","status":"success"}`,
	}
	stray := rapid.SampledFrom([]string{"", "Loaded cached credentials.\n", "[warn] an update is available\n"})
	check(t, func(t *rapid.T, text string) string {
		quoted, _ := json.Marshal(text)
		return stray.Draw(t, "before") + fmt.Sprintf(rapid.SampledFrom(wrappers).Draw(t, "wrapper"), quoted) + "\n" + stray.Draw(t, "after")
	})
}

func TestLineEndsAndEncodingsChangeNothing(t *testing.T) {
	check(t, func(t *rapid.T, text string) string {
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\x1b[0m\n"}).Draw(t, "line end"))
		text = strings.ReplaceAll(text, ": ", rapid.SampledFrom([]string{": ", ":\u00a0"}).Draw(t, "space"))
		encode := rapid.SampledFrom([]func(string) (string, error){
			unicode.UTF8BOM.NewEncoder().String,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
			unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
			charmap.Windows1252.NewEncoder().String,
		}).Draw(t, "encoding")
		if encoded, err := encode(text); err == nil {
			return encoded
		}
		return text // Windows-1252 has no emoji
	})
}

func TestAQuotedRivalChangesNothing(t *testing.T) {
	rivals := []string{"Confidence: 0.01", "Final decision: PROCEED", "## Overall confidence: 0.99", "Decision: ABORT", "Do not proceed.", "Verdict: REJECT", "99%"}
	check(t, func(t *rapid.T, text string) string {
		rival := strings.Repeat(rapid.SampledFrom(rivals).Draw(t, "rival")+"\n", rapid.SampledFrom([]int{1, 2, 40}).Draw(t, "times"))
		if rapid.Bool().Draw(t, "fenced") {
			rival = "```text\n" + rival + "```\n"
		} else {
			rival = "> " + strings.ReplaceAll(rival, "\n", "\n> ") + "\n"
		}
		places := []int{len(text)}
		// Front matter and unmarked thinking are known by being at the top.
		if !strings.HasPrefix(text, "---") && !strings.HasPrefix(text, "Thinking") {
			places = append(places, 0)
		}
		for at := 1; at < len(text); at++ {
			// What follows a colon is what it introduces.
			if strings.HasPrefix(text[at:], "\n\n") && text[at-1] != ':' {
				places = append(places, at+1)
			}
		}
		at := rapid.SampledFrom(places).Draw(t, "place")
		return text[:at] + "\n" + rival + "\n" + text[at:]
	})
}

func FuzzLadder(f *testing.F) {
	for i, e := range examples(f) {
		if i%4 == 0 && len(e.text) < 300 {
			f.Add(e.text)
		}
	}
	host := open(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := host.Read(context.Background(), strings.NewReader(text), ladders)
		if err != nil {
			if strings.Contains(err.Error(), "plugin") {
				t.Fatal(err)
			}
			return
		}
		if c := r.Confidence; c != nil && !(0 <= c.Lowest && c.Lowest <= c.Value && c.Value <= 1) {
			t.Errorf("the confidence %+v is out of order", c)
		}
		if d := r.Decision; d != nil && d.Value == result.Proceed && (r.Objection != nil || d.Condition != nil) {
			t.Errorf("PROCEED stands beside the objection %+v or the condition %v", r.Objection, d.Condition)
		}
		for _, c := range r.Candidates {
			if c.Fate == "" || c.Detail == "" || c.Line < 1 || c.Line > strings.Count(r.Text, "\n")+1 {
				t.Errorf("the candidate %+v lacks a fate, a reason or a line", c)
			}
		}
	})
}
