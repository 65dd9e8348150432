package findings_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/document"
	"github.com/verdict/verdict/core/internal/read/findings"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
	"github.com/verdict/verdict/sdk"
)

func defaults(t testing.TB) *config.Config {
	t.Helper()
	cfg, err := config.Parse("", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// read runs the bundled formats, and any others, over a review.
func read(t testing.TB, cfg *config.Config, text string, extra ...sdk.Plugin) *result.Reading {
	t.Helper()
	report, err := document.Parse(text)
	if err != nil {
		t.Skip(err)
	}
	matches, count := map[string][]sdk.Match{}, 0
	for _, p := range append(plugins.All(), extra...) {
		if p, ok := p.(*sdk.Pattern); ok && p.Kind == sdk.Feedback {
			if matches[p.Name], err = p.Find(context.Background(), report); err != nil {
				t.Fatal(err)
			}
			for _, m := range matches[p.Name] {
				if count++; m.Start < 0 || m.Start > m.End || m.End > len(report.Blocks[m.Block].Text) || !utf8.ValidString(m.Text+m.Label) {
					t.Fatalf("%s gave a match that the host would refuse: %+v", p.Name, m)
				}
			}
		}
	}
	reading := &result.Reading{}
	findings.Read(reading, cfg, report, matches)
	if len(reading.Candidates) != count {
		t.Errorf("%d matches gave %d candidates", count, len(reading.Candidates))
	}
	return reading
}

// summary lists findings as C, W, S or U (unlisted), recommendations as R, and
// warnings other than the stand-in's as "!".
func summary(reading *result.Reading) string {
	var out strings.Builder
	for _, f := range reading.Findings {
		letter := f.Severity[:1]
		if f.Unlisted {
			letter = "U"
		}
		fmt.Fprintf(&out, "%s %s\n", letter, f.Text)
	}
	for _, text := range reading.Recommendations {
		fmt.Fprintf(&out, "R %s\n", text)
	}
	for _, text := range reading.Warnings {
		if !strings.Contains(text, "declares critical findings") {
			fmt.Fprintf(&out, "! %s\n", text)
		}
	}
	return out.String()
}

type review struct{ name, text, want string }

// reviews loads testdata/*.txt, in which "=== name" opens a review and "==>"
// its answer. A name that ends in "(long)" gets enough neutral sections added
// to be read as a long report.
func reviews(t testing.TB) []review {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	var all []review
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range strings.Split("\n"+string(data), "\n=== ")[1:] {
			name, rest, _ := strings.Cut(part, "\n")
			text, want, _ := strings.Cut(rest+"\n", "\n==>\n")
			if strings.HasSuffix(name, "(long)") {
				text += "\n\n## Files read\n" + strings.Repeat("- one more file\n", 30)
			}
			all = append(all, review{strings.TrimSuffix(filepath.Base(file), ".txt") + "/" + name, text, strings.TrimSpace(want)})
		}
	}
	if len(all) == 0 {
		t.Fatal("no reviews in testdata")
	}
	return all
}

func TestReviews(t *testing.T) {
	cfg := defaults(t)
	for _, r := range reviews(t) {
		t.Run(r.name, func(t *testing.T) {
			if got := strings.TrimSpace(summary(read(t, cfg, r.text))); got != r.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, r.want)
			}
		})
	}
}

func TestRivalsChangeNothing(t *testing.T) {
	cfg := defaults(t)
	rivals := []string{"\n\n> CRITICAL: a rival\n", "\n\n<thinking>\n## Critical\n- a rival\n</thinking>\n", "\n\n```text\nCRITICAL: a rival\n```\n"}
	for _, r := range reviews(t) {
		if strings.Contains(r.name, "cut off") {
			continue
		}
		for _, rival := range rivals {
			if got := summary(read(t, cfg, r.text+"\n\nThat is all."+rival)); strings.Contains(got, "rival") {
				t.Errorf("%s with %q:\n%s", r.name, rival, got)
			}
		}
	}
}

func TestPlace(t *testing.T) {
	cfg := defaults(t)
	for text, want := range map[string]string{
		`{"findings":[{"severity":"low","text":"x y","file":"a.go","line":3}]}`:                         "a.go:3",
		`{"issues":[{"severity":"low","text":"x y","location":{"path":"Makefile","start_line":"12"}}]}`: "Makefile:12",
		"CRITICAL: `src/a.go:10-20` leaks":                                                              "src/a.go:10",
		"CRITICAL: leak in a.py (line 7)":                                                               "a.py:7",
		"CRITICAL: leak at lib/a.rb#L4":                                                                 "lib/a.rb:4",
		"CRITICAL: json.dump in Node.js, see https://example.com/a.html":                                "",
		"### [P1] Leak in b.go\n- **File:** `a.go`\n- **Lines:** 5-9":                                   "a.go:5",
		"## Major\n### web/a.ts\n- Leaks a handle\n":                                                    "web/a.ts",
		"| Severity | File | Line | Issue |\n|-|-|-|-|\n| High | a.c | 8 | Leaks a handle |":            "a.c:8",
		"### Leak\n| Field | Value |\n|-|-|\n| Severity | High |\n| Location | a.c:8 |":                 "a.c:8",
	} {
		found, got := read(t, cfg, text).Findings, ""
		if len(found) != 1 {
			t.Errorf("%q: got %d findings, want 1", text, len(found))
			continue
		}
		if f := found[0]; f.FileLine != nil {
			got = fmt.Sprintf("%s:%d", *f.File, *f.FileLine)
		} else if f.File != nil {
			got = *f.File
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOwnPatternGainsFromTheWalk(t *testing.T) {
	cfg := defaults(t)
	cfg.Formats = append(slices.Clone(cfg.Formats), "acme.boom")
	boom := &sdk.Pattern{Name: "acme.boom", Kind: sdk.Feedback, Find: func(ctx context.Context, report *sdk.Report) ([]sdk.Match, error) {
		matches, err := sdk.Regexp(`^(?P<value>BOOM|HUH)\b`)(ctx, report)
		for i := range matches {
			matches[i].Value = strings.Replace(matches[i].Value, "BOOM", "critical", 1)
		}
		return matches, err
	}}
	text := "## Critical\n- Lock is kept\n\n## Ours\nBOOM: Token is logged\nBOOM: Old leak (fixed)\nBOOM: none\nHUH: what\n> BOOM: theirs\n"
	for _, padding := range []string{"", strings.Repeat("\nMore text.\n", 40)} {
		if diff := cmp.Diff("C Lock is kept\nC Token is logged\n", summary(read(t, cfg, text+padding, boom))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCuesAreConfigurable(t *testing.T) {
	cfg := defaults(t)
	text := "CRITICAL: Token is logged (opgelost)"
	before := len(read(t, cfg, text).Findings)
	cfg.Cues["finding_closed"] = []string{"opgelost"}
	if after := len(read(t, cfg, text).Findings); before != 1 || after != 0 {
		t.Errorf("got %d findings and then %d, want 1 and then 0", before, after)
	}
}

func FuzzRead(f *testing.F) {
	cfg := defaults(f)
	for _, r := range reviews(f) {
		f.Add(r.text)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, err := text.Decode([]byte(data))
		if err != nil {
			t.Skip(err)
		}
		checkFindings(t, cfg, text)
	})
}

func BenchmarkRead(b *testing.B) {
	example, err := os.ReadFile("../../../examples/reports/review.md")
	if err != nil {
		b.Fatal(err)
	}
	many := func(format string, n int) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	inputs := [][2]string{{"example", string(example)}, {"example5", strings.Repeat(string(example), 5)}}
	for _, n := range []int{1000, 10000} {
		for _, shape := range [][2]string{
			{"lines", "CRITICAL: leak number %d\n"},
			{"sections", "## Critical\n### WR-%[1]d: leak in part %[1]d\n**File:** a.go\nStatus: open\n"},
			{"fields", "Severity: high\nIssue: leak %d\n\n"},
			{"totals", "- Critical: %d\n"},
			{"rows", "| high | leak number %d | a.go |\n"},
			{"oneline", "a critical bug (%d): high. "},
		} {
			inputs = append(inputs, [2]string{fmt.Sprint(shape[0], n), many(shape[1], n)})
		}
	}
	cfg := defaults(b)
	for _, input := range inputs {
		b.Run(input[0], func(b *testing.B) {
			b.SetBytes(int64(len(input[1])))
			for b.Loop() {
				read(b, cfg, input[1])
			}
		})
	}
}

// Lines of different layouts, mixed and cut short, make outlines that no fixture has.
func TestMixedLayouts(t *testing.T) {
	cfg := defaults(t)
	var lines []string
	for _, r := range reviews(t) {
		text, _, _ := strings.Cut(r.text, "## Files read")
		lines = append(lines, strings.Split(text, "\n")...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		var text strings.Builder
		for range 1 + random.IntN(30) {
			line := []rune(lines[random.IntN(len(lines))])
			switch cut := random.IntN(len(line) + 1); random.IntN(8) {
			case 0:
				line = line[:cut]
			case 1:
				line = line[cut:]
			}
			text.WriteString(string(line) + []string{"\n", "\n", "\n\n", "\n  ", " "}[random.IntN(5)])
		}
		checkFindings(t, cfg, text.String())
	}
}

func checkFindings(t *testing.T, cfg *config.Config, text string) {
	t.Helper()
	for _, found := range read(t, cfg, text).Findings {
		if found.Text == "" || !utf8.ValidString(found.Text) || found.Line < 1 || found.Line > strings.Count(text, "\n")+1 {
			t.Fatalf("bad finding %+v in %q", found, text)
		}
	}
}
