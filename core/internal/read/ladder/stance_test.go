package ladder_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
)

func readReview(t *testing.T, host *core.Host, text string) *result.Reading {
	t.Helper()
	reading, err := host.Read(t.Context(), strings.NewReader(text), core.ReadOptions{Explain: true})
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func stanceOf(reading *result.Reading) string {
	if reading.Stance == nil {
		return "none"
	}
	return string(reading.Stance.Value)
}

func TestStances(t *testing.T) {
	data, err := os.ReadFile("testdata/stance/reviews.txt")
	if err != nil {
		t.Fatal(err)
	}
	host := open(t, "")
	for _, part := range strings.Split(string(data), "\n=== ")[1:] {
		header, text, _ := strings.Cut(part, "\n")
		want, _, _ := strings.Cut(header, " ")
		t.Run(header, func(t *testing.T) {
			if reading := readReview(t, host, padded(text+"\n")); stanceOf(reading) != want {
				t.Errorf("got %s, with the candidates %v", stanceOf(reading), reading.Candidates)
			}
		})
	}
}

func TestOnlyALaterApprovalClosesFindings(t *testing.T) {
	const first = "## Round 1\nVerdict: REJECT\n\nCRITICAL: the lock is kept\n\n## Round 2\n"
	host := open(t, "")
	for name, c := range map[string]struct {
		review   string
		critical int
	}{
		"the later round approves":                       {first + "Verdict: APPROVE", 0},
		"it asks for changes":                            {first + "Verdict: REJECT", 1},
		"it states nothing":                              {first + "I read it again.", 1},
		"it has a finding of itself":                     {first + "Verdict: APPROVE\n\nCRITICAL: the token is logged", 1},
		"it recalls an earlier round":                    {"Verdict: APPROVE\n\nCycle 1 raised one blocking finding: the lock was kept.", 0},
		"it recalls one, and rejects":                    {"Verdict: REJECT\n\nCycle 1 raised one blocking finding: the lock was kept.", 1},
		"it recalls one, and states nothing":             {"Cycle 1 raised one blocking finding: the lock was kept.", 1},
		"what it recalls still stands":                   {"Verdict: APPROVE\n\nThe previous review found a critical bug.\nThe lock is still leaking.", 1},
		"what it recalls is not fixed":                   {"Verdict: APPROVE\n\nThe previous review found a critical bug, which was not fixed.", 1},
		"it recalls one, and finds another":              {"Verdict: APPROVE\n\nCycle 1 raised one blocker.\n\nThe retry loop has a critical bug.", 1},
		"an earlier commit is no round":                  {"Verdict: APPROVE\n\nThe previous commit has a critical bug.", 1},
		"a final verdict after a round that has its own": {"# Review\n## Round 1 — Needs fixes\nCRITICAL: the lock is kept\n## Final verdict — Approved", 0},
		"a final verdict that is the round's own":        {"# Review\n## Round 1\nCRITICAL: the lock is kept\n## Final verdict — Approved", 1},
		"a second title names a re-review":               {"# Task 4 review\nVerdict: REJECT\n\nCRITICAL: the lock is kept\n# Task 4 re-review\nVerdict: APPROVE", 0},
		"it lists earlier findings, with no status":      {"Verdict: APPROVE\n\n## Previous findings\n\n- [ ] CRITICAL: the lock is kept", 1},
		"it cites a constraint":                          {padded("Verdict: APPROVE\n...\n## Findings\n\n- **C-001** (no new flags): holds"), 0},
		"it cites one, and rejects":                      {padded("Verdict: REJECT\n...\n## Findings\n\n- **C-001** (no new flags): broken"), 1},
		"it has a finding with such an id":               {padded("Verdict: APPROVE\n...\n## Findings\n\n### C-001: the lock is kept"), 1},
		"there is one round":                             {"CRITICAL: the lock is kept\n\nVerdict: APPROVE", 1},
	} {
		t.Run(name, func(t *testing.T) {
			if got := readReview(t, host, c.review).Count(result.Critical); got != c.critical {
				t.Errorf("got %d critical findings, want %d", got, c.critical)
			}
		})
	}
}

func TestReasonsAreTheReviewersOwnLines(t *testing.T) {
	reading := readReview(t, open(t, ""), "> Please review.\n\nIt leaks.\n\nRequest changes\n\n- Release the lock\n- Add a test\n")
	want := &result.Stance{Value: result.ChangesRequested, Plugin: "line", Line: 5, Text: "Request changes", Reasons: []string{"It leaks.", "Release the lock", "Add a test"}}
	if diff := cmp.Diff(want, reading.Stance); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOtherPeoplesStancePatterns(t *testing.T) {
	host := open(t, `
pattern "stance" "gerrit" {
  regex  = "Code-Review(?P<value>[+-]2)"
  values = { "+2" = "APPROVE", "-2" = "CHANGES" }
}
ladder "stance" { rungs = ["gerrit"] }`)
	for text, want := range map[string]string{
		"Code-Review+2":                     "approve",
		"Code-Review-2":                     "changes",
		"Code-Review+2 once the tests pass": "changes",
		"> Code-Review+2":                   "none",
		"LGTM":                              "none",
	} {
		t.Run(text, func(t *testing.T) {
			if got := stanceOf(readReview(t, host, text)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

// TestDocumentedStances runs each row of the table of stances in docs/reviews.md.
func TestDocumentedStances(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/reviews.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Plugin | Example | Stance |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	host := open(t, "")
	for row := range strings.SplitSeq(table, "\n") {
		cells := strings.Split(strings.ReplaceAll(strings.Trim(row, "| "), "`", ""), " | ")
		if got := readReview(t, host, cells[1]).Stance; got == nil || got.Plugin != cells[0] || string(got.Value) != cells[2] {
			t.Errorf("%s: got %+v", row, got)
		}
	}
}

// Whatever surrounds it, a plain refusal in the first line leaves no approval.
func TestARefusalIsNeverAnApproval(t *testing.T) {
	data, err := os.ReadFile("testdata/stance/reviews.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool {
		// A later round may approve. Cut and joined, "# Re" and "# Review" spell one too.
		mayOpenRound := strings.Contains(line, "Round") || strings.Contains(line, "Re-review") || strings.Contains(line, "# Review")
		return strings.HasPrefix(line, "===") || mayOpenRound
	})
	host, random := open(t, ""), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := "Not LGTM.\n\n"
		for range 1 + random.IntN(12) {
			line := []rune(lines[random.IntN(len(lines))])
			text += string(line[:len(line)-random.IntN(2)*random.IntN(len(line)+1)]) + []string{"\n", "\n\n", " "}[random.IntN(3)]
		}
		if got := stanceOf(readReview(t, host, text)); got == "approve" {
			t.Fatalf("approved:\n%s", text)
		}
	}
}
