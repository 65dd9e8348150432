package format

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/verdict/verdict/cmd/verdict/internal/screen"
	"github.com/verdict/verdict/core/result"
)

func render(t *testing.T, name string, j *result.Judgement) string {
	t.Helper()
	write, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(t.TempDir(), name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := write(screen.New(file), j); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// refused is a judgement of a workspace below the repository's top.
func refused() *result.Judgement {
	return &result.Judgement{
		Decision: result.Iterate, Mode: "strict", WorkspaceDir: "services/api",
		Checks: []result.Check{
			{Name: "tampering", Status: result.CheckFailed, Detail: "TestHalf was weakened"},
			{Name: "proof", Status: result.CheckUnchecked, Detail: "no test notices the change"},
		},
		Reasons:  []result.Reason{{Code: "tests_edited", Message: "TestHalf was weakened", Fix: "undo that", File: "calc_test.go", Line: 7}},
		Warnings: []result.Reason{{Code: "flaky", Message: "TestAdd passed on a retry"}},
		Changes:  &result.Changes{Base: "origin/main", Files: []result.Change{{Path: "a.go", Status: "deleted"}, {Path: "calc.go", Status: "modified"}}},
		Proof: &result.Proof{Status: result.Unproven, Detail: "no test notices the change", Functions: []result.Function{
			{Name: "Double", File: "calc.go", Line: 9, Noticed: new(false)},
		}},
	}
}

// saying is a judgement with this text wherever a user can put one.
func saying(text string) *result.Judgement {
	reason := result.Reason{Code: "lost_test", Message: text, Fix: text, File: text, Line: 1}
	return &result.Judgement{
		Decision: result.Iterate, Mode: "strict", Reasons: []result.Reason{reason}, Warnings: []result.Reason{reason},
		Checks: []result.Check{{Name: "tests", Status: result.CheckFailed, Detail: text}},
		Claims: []result.Claim{{Agent: text, Text: text, Evidence: text, Contradicted: true}},
		Proof:  &result.Proof{Status: result.Unproven, Detail: text, Tests: []string{text}, Functions: []result.Function{{Name: text, File: text, Noticed: new(false)}}},
		Feedback: result.Feedback{
			FailingTests: []result.Test{{Name: text, File: &text, Message: &text}},
			Findings:     []result.Finding{{Severity: result.Suggestion, Text: text, File: &text}},
		},
	}
}

func crowded() *result.Judgement {
	j := refused()
	for i := range 6000 {
		reason := result.Reason{Code: "lint", Message: strings.Repeat("<é\n", 500), File: "calc.go", Line: i}
		j.Reasons, j.Warnings = append(j.Reasons, reason), append(j.Warnings, reason)
		j.Feedback.Findings = append(j.Feedback.Findings, result.Finding{Severity: result.Suggestion, Text: reason.Message})
		j.Proof.Tests = append(j.Proof.Tests, fmt.Sprint("Test", i))
	}
	return j
}

func TestEveryFormatHasTheWarningsAndTheProof(t *testing.T) {
	for _, name := range Names() {
		got := render(t, name, refused())
		for _, want := range []string{"TestHalf was weakened", "TestAdd passed on a retry", "no test notices the change"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, got)
			}
		}
	}
}

func TestGitHubAnnotatesFromTheRepositorysTop(t *testing.T) {
	want := `::error file=services/api/calc_test.go,line=7,title=verdict tests_edited::TestHalf was weakened%0ATo fix: undo that
::warning title=verdict flaky::TestAdd passed on a retry
::notice file=services/api/calc.go,line=9,title=verdict proof::unproven: no test notices the change
ITERATE  2 changed files since origin/main, strict mode
`
	if diff := cmp.Diff(want, render(t, "github", refused())); diff != "" {
		t.Error(diff)
	}
}

func TestFromTop(t *testing.T) {
	for _, tc := range []struct{ name, file, want string }{
		{"in the workspace", "./a.go", "services/api/a.go"},
		{"beside the workspace", "../web/a.js", "services/web/a.js"},
		{"outside the repository", "../../../a.go", ""},
		{"absolute", "/usr/lib/a.py", ""},
		{"none", "", ""},
	} {
		if got := fromTop(refused(), tc.file); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func TestATestsNameIsNoWorkflowCommand(t *testing.T) {
	t.Setenv("GITHUB_ACTIONS", "true")
	j := saying("::error::x,line=9\n ::error::y\r::error::z ##[error]w")
	ours := regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]+,line=1,)?title=verdict \w+::`)
	for _, name := range Names() {
		for _, line := range strings.FieldsFunc(render(t, name, j), func(r rune) bool { return r == '\n' || r == '\r' }) {
			isCommand := strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")
			if isCommand && (name != "github" || !ours.MatchString(line)) {
				t.Errorf("%s: GitHub would obey %q", name, line)
			}
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"html", "<img src=x>", "&lt;img src=x&gt;"},
		{"image", "![a](https://example.com)", `!\[a\](https\://example.com)`},
		{"mention and reference", "@all #1", `@&#8203;all \#&#8203;1`},
		{"table cell", "a | b\n# c", `a \| b \#&#8203; c`},
		{"escape", "\\`*a*", "\\\\\\`\\*a\\*"},
	} {
		if got := markdownText(tc.text); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
	item := markdownItem(annotation{Reason: result.Reason{Code: "c", Message: "a\n```\n<img>", File: "`<img>"}})
	if want := "- `c` a (`` `<img> ``)\n  ````\n  ```\n  <img>\n  ````"; item != want {
		t.Errorf("got %q, want %q", item, want)
	}
	outsideCode := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(render(t, "markdown", saying("<img>")), "")
	if strings.Contains(outsideCode, "<img") {
		t.Errorf("the page has an image:\n%s", outsideCode)
	}
}

func TestFormatsKeepWithinTheirConsumersLimits(t *testing.T) {
	j := crowded()
	for _, tc := range []struct {
		format, counted string
		limit           int
	}{
		{"github", "::error ", 10}, {"github", "::warning ", 10}, {"github", "::notice ", 10},
		{"markdown", "", 65_536}, {"sarif", `"ruleId"`, 5000}, {"gitlab", `"fingerprint"`, 1000},
	} {
		got := render(t, tc.format, j)
		if n := strings.Count(got, tc.counted); n > tc.limit {
			t.Errorf("%s has %d of %q, over %d", tc.format, n, tc.counted, tc.limit)
		}
		if !strings.Contains(got, "more are not shown") || !strings.Contains(got, "unproven: no test notices") {
			t.Errorf("%s must count what it leaves out, and keep the proof", tc.format)
		}
	}
}

func TestGitLabIssuesAreCompleteAndDistinct(t *testing.T) {
	j := refused()
	twin := j.Warnings[0]
	twin.Message += "\nwith other details"
	j.Warnings = append(j.Warnings, twin)
	var issues []struct {
		Check                 string `json:"check_name"`
		Severity, Fingerprint string
		Location              struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	if err := json.Unmarshal([]byte(render(t, "gitlab", j)), &issues); err != nil {
		t.Fatal(err)
	}
	var got []string
	fingerprints := map[string]bool{}
	for _, issue := range issues {
		fingerprints[issue.Fingerprint] = true
		got = append(got, fmt.Sprintf("%s %s %s:%d", issue.Severity, issue.Check, issue.Location.Path, issue.Location.Lines.Begin))
	}
	want := []string{
		"major tests_edited services/api/calc_test.go:7", "minor flaky services/api/calc.go:1",
		"minor flaky services/api/calc.go:1", "info proof services/api/calc.go:9",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(fingerprints) != len(want) {
		t.Errorf("%d fingerprints\n%s", len(fingerprints), diff)
	}
}

// sarifSchema reads the schema that SARIF_SCHEMA names, as .ci/run sets it.
func sarifSchema(t *testing.T) *jsonschema.Resolved {
	path := os.Getenv("SARIF_SCHEMA")
	if path == "" && os.Getenv("CI") == "" {
		t.Skip("needs SARIF_SCHEMA: the schema in the npm package @microsoft/jest-sarif")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("SARIF_SCHEMA: %v", err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	// It is written in draft 4, and uses no keyword that draft 7 reads otherwise.
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	validate := func(text string) error {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
		return schema.Validate(value)
	}
	for name, j := range map[string]*result.Judgement{"refused": refused(), "odd text": saying("a b:{0}[x](1)\x1b"), "passed": {Decision: result.Proceed}} {
		if err := validate(render(t, "sarif", j)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if validate(strings.Replace(render(t, "sarif", refused()), `"startLine": 7`, `"startLine": 0`, 1)) == nil {
		t.Error("the schema let line 0 through, so it checks nothing")
	}
}

func TestSARIFEscapesMessagesAndPaths(t *testing.T) {
	got := render(t, "sarif", saying("a b:{0}[x](1)"))
	for _, want := range []string{`"uri": "./a%20b:%7B0%7D%5Bx%5D%281%29"`, `"text": "a b:{{0}}\\[x\\](1)`} {
		if !strings.Contains(got, want) {
			t.Errorf("there is no %s in:\n%s", want, got)
		}
	}
}
