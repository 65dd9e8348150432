package ladder_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
)

// open returns a host with the bundled plugins and this config.
func open(t testing.TB, config string) *core.Host {
	t.Helper()
	options := core.Options{Plugins: plugins.All(), Dir: t.TempDir()}
	options.Config = filepath.Join(options.Dir, "verdict.hcl")
	if err := os.WriteFile(options.Config, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	host, err := core.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = host.Close() })
	return host
}

var ladders = core.ReadOptions{Kinds: []sdk.Kind{sdk.Confidence, sdk.Decision}, Explain: true}

func read(t interface{ Fatalf(string, ...any) }, host *core.Host, text string) *result.Reading {
	reading, err := host.Read(context.Background(), strings.NewReader(text), ladders)
	if err != nil {
		t.Fatalf("reading %q: %v", text, err)
	}
	return reading
}

// summary writes a reading in the form that testdata/confidence.txt describes.
func summary(r *result.Reading) string {
	weak := map[bool]string{true: "~"}
	confidence, decision := "-", "-"
	if c := r.Confidence; c != nil {
		if confidence = fmt.Sprint(weak[c.Weak], c.Value); c.Lowest != c.Value {
			confidence += fmt.Sprint("/", c.Lowest)
		}
	}
	if d := r.Decision; d != nil {
		decision = weak[d.Weak] + string(d.Value)
	}
	if r.Objection != nil {
		decision += "!"
	}
	return confidence + " " + decision
}

type example struct{ name, want, text string }

func padded(text string) string {
	return strings.ReplaceAll(text, "\n...\n", "\n\n## Details\n\n"+strings.Repeat("The module was read line by line.\n", 35)+"\n")
}

func examples(t testing.TB) []example {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	var all []example
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n=== ")[1:] {
			header, text, _ := strings.Cut(part, "\n")
			fields := strings.SplitN(header, " ", 3)
			all = append(all, example{filepath.Base(file) + "/" + fields[2], fields[0] + " " + fields[1], padded(text + "\n")})
		}
	}
	if len(all) == 0 {
		t.Fatal("testdata holds no cases")
	}
	return all
}

func TestExamples(t *testing.T) {
	host := open(t, "")
	for _, e := range examples(t) {
		if reading := read(t, host, e.text); summary(reading) != e.want {
			t.Errorf("%s: got %q, want %q\n%v", e.name, summary(reading), e.want, reading.Candidates)
		}
	}
}

func TestWhatComesWithADecision(t *testing.T) {
	type extras struct {
		Condition, Reasoning string
		Deliverables         []string
	}
	host := open(t, "")
	for text, want := range map[string]extras{
		"Decision: PROCEED": {},
		"Decision: ITERATE\nReasoning: costs $5 per call":                                 {Reasoning: "costs $5 per call"},
		"Decision: ITERATE\nBecause: it is slow\nand it leaks.\nConfidence: 0.4":          {Reasoning: "it is slow and it leaks."},
		"Explanation: it leaks.\nDecision: ITERATE":                                       {Reasoning: "it leaks."},
		"Decision: ITERATE. Reason: it leaks.":                                            {Reasoning: "it leaks."},
		"Decision: ITERATE - it leaks.":                                                   {Reasoning: "it leaks."},
		"Decision: ITERATE\nConfidence: 0.4\n\nOne line,\nand the next.\n\nNot this.":     {Reasoning: "One line, and the next."},
		"Decision: ITERATE\n\n## Reasoning\n\n- slow\n- leaks":                            {Reasoning: "slow; leaks"},
		"> Reasoning: theirs\n\nDecision: ABORT":                                          {},
		"Decision: PROCEED once the tests pass.":                                          {Condition: "once the tests pass"},
		"Decision: PROCEED (pending CI)":                                                  {Condition: "pending CI"},
		"Decision: PROCEED\nDeliverables: a.go, b.go":                                     {Deliverables: []string{"a.go", "b.go"}},
		"Decision: PROCEED\nDeliverables: none":                                           {},
		"Decision: PROCEED\n**Deliverables:**\n- `a.go`\n  - tested\n- b.go\n\nThanks.":   {Deliverables: []string{"a.go", "b.go"}},
		`{"decision":"PROCEED","reasoning":"green","deliverables":["a, b",{"path":"c"}]}`: {Reasoning: "green", Deliverables: []string{"a, b", "c"}},
		`{"decision":"ABORT","reasons":["gone","late"],"deliverables":"a, b"}`:            {Reasoning: "gone; late", Deliverables: []string{"a", "b"}},
	} {
		d := read(t, host, text).Decision
		if d == nil || d.Deliverables == nil {
			t.Errorf("%q: got %+v, want a decision with a list of deliverables", text, d)
			continue
		}
		got := extras{Deliverables: append([]string(nil), d.Deliverables...)}
		if d.Condition != nil {
			got.Condition = *d.Condition
		}
		if d.Reasoning != nil {
			got.Reasoning = *d.Reasoning
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func TestWarnings(t *testing.T) {
	host := open(t, "")
	for text, want := range map[string]string{
		"Confidence: 7":       `line 1: confidence "7" is ambiguous`,
		"\nConfidence: 150%":  `line 2: confidence "150%" is out of range`,
		"Confidence: 11/10":   "out of range",
		"Confidence: 1/0":     "not a number",
		`{"confidence": 250}`: "out of range",
	} {
		if r := read(t, host, text); r.Confidence != nil || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], want) {
			t.Errorf("%q: got %+v and warnings %q, want no value and %q", text, r.Confidence, r.Warnings, want)
		}
	}
}

func TestOtherPeoplesPatterns(t *testing.T) {
	host := open(t, `
pattern "confidence" "grade" {
  regex  = "Grade: (?P<value>[A-C])"
  values = { A = "0.95", B = "0.8", C = "0.6" }
}
pattern "decision" "review" {
  regex  = "(?P<value>APPROVE|REQUEST_CHANGES|DEFER)"
  values = { APPROVE = "PROCEED", REQUEST_CHANGES = "ITERATE" }
}
ladder "confidence" { rungs = ["grade", "field"] }
ladder "decision" { rungs = ["review"] }
cues { example = ["Beispiel"] }`)
	for text, want := range map[string]string{
		"Grade: A\nAPPROVE":                                   "0.95 PROCEED",
		"Confidence: 0.9\nGrade: C":                           "0.6 -",
		"> Grade: A\n\nTarget Grade: A\n\nBeispiel: Grade: A": "- -",
		"Verdict: APPROVE | REQUEST_CHANGES":                  "- -",
		"I cannot APPROVE this.":                              "- -!",
		"APPROVE once the tests pass":                         "- ITERATE",
		`{"review": "APPROVE"}`:                               "- PROCEED",
		"DEFER":                                               "- -",
		"# Review\n...\n**Grade:** B\nReview: APPROVE\n":      "0.8 PROCEED",
		"# Review\n...\n## Verdict\nAPPROVE\n...\n":           "- PROCEED",
		"# Review\n...\nGrade: A\nAPPROVE is fine\n...\n":     "- -",
	} {
		if reading := read(t, host, padded(text)); summary(reading) != want {
			t.Errorf("%q: got %q, want %q\n%v", text, summary(reading), want, reading.Candidates)
		}
	}
}
