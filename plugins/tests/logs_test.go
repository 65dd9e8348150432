// These tests read logs with all the adapters at once, as a user's would be read.
package tests_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/plugins"
)

// capture is a real runner's output, labelled by the construction of its project.
// A count lists every accepted value, and is nil where the text cannot tell.
type capture struct {
	ID, File                string
	Passed, Failed, Skipped []int
	Green, Broken           bool
	FailedNames             []string
	text                    string
}

func captures(t testing.TB) []capture {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []capture
	for line := range strings.Lines(string(data)) {
		var c capture
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(filepath.Join("testdata", c.File))
		if err != nil {
			t.Fatal(err)
		}
		c.text = string(text)
		all = append(all, c)
	}
	return all
}

func open(t testing.TB) *core.Host {
	t.Helper()
	host, err := core.Open(core.Options{Plugins: plugins.All(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	return host
}

func reader(t testing.TB) func(log string) *result.TestRun {
	host := open(t)
	return func(log string) *result.TestRun {
		run, err := host.ReadTests(t.Context(), strings.NewReader(log), "")
		if err != nil {
			t.Fatalf("%v, in:\n%.2000s", err, log)
		}
		return run
	}
}

func TestCaptures(t *testing.T) {
	checkLabels(t, captures(t))
}

// These logs were written or spliced by hand, and are model-labelled.
func TestEditedLogs(t *testing.T) {
	data, err := os.ReadFile("testdata/edited.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var all []capture
	for line := range strings.Lines(string(data)) {
		var c struct {
			capture
			Log string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		c.text = c.Log
		all = append(all, c.capture)
	}
	checkLabels(t, all)
}

func checkLabels(t *testing.T, all []capture) {
	t.Helper()
	read := reader(t)
	for _, c := range all {
		run := read(c.text)
		count := func(what string, got int, want []int) {
			if want != nil && !slices.Contains(want, got) {
				t.Errorf("%s: %d %s, want one of %v", c.ID, got, what, want)
			}
		}
		count("passed", run.Passed, c.Passed)
		count("failed", run.Failed, c.Failed)
		count("skipped", run.Skipped, c.Skipped)
		if run.Green != c.Green || c.Green != (run.PassRate == 1) || c.Broken && run.PassRate != 0 {
			t.Errorf("%s: green %v at rate %v with %v, want green %v and broken %v", c.ID, run.Green, run.PassRate, run.Errors, c.Green, c.Broken)
		}
		for _, name := range c.FailedNames {
			if !slices.ContainsFunc(run.Failures, func(f result.Test) bool { return strings.Contains(f.Name, name) }) {
				t.Errorf("%s: no failure is named %q", c.ID, name)
			}
		}
	}
}

func TestDressingChangesNothing(t *testing.T) {
	t.Parallel()
	prefixed := func(prefix string) func(string) string {
		return func(log string) string {
			return prefix + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n"+prefix) + "\n"
		}
	}
	forms := map[string]func(string) string{
		"crlf": func(log string) string { return strings.ReplaceAll(log, "\n", "\r\n") },
		"utf-16": func(log string) string {
			out := []byte{0xff, 0xfe}
			for _, unit := range utf16.Encode([]rune(log)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
		"github":       prefixed("2026-01-05T10:00:00.0070000Z "),
		"gh run view":  prefixed("unit\tRun tests\t2026-01-05T10:00:00.0070000Z "),
		"gitlab":       prefixed("2026-01-05T10:00:00.007000Z 01O "),
		"jenkins":      prefixed("10:00:00  "),
		"pipeline":     prefixed("[2026-01-05T10:00:00.007Z] "),
		"compose":      prefixed("web-1  | "),
		"buildkit":     prefixed("#12 0.345 "),
		"turbo":        prefixed("@shop/web:test: "),
		"pnpm":         prefixed("packages/web test: "),
		"concurrently": prefixed("[web] "),
		"turbo in CI":  prefixed("2026-01-05T10:00:00.0070000Z web:test: "),
	}
	read := reader(t)
	for _, c := range captures(t) {
		if strings.Contains(c.text, "\r") || strings.Contains(c.ID, "timestamps") {
			continue
		}
		want := read(c.text)
		for name, dress := range forms {
			if diff := cmp.Diff(want, read(dress(c.text))); diff != "" {
				t.Errorf("%s as %s (-plain +dressed):\n%s", c.ID, name, diff)
			}
		}
	}
}

// summaries are how the line that closes a run starts, or what it holds.
var summaries = map[string][]string{
	"jest":   {"Tests: ", `"wasInterrupted"`},
	"go":     {"ok  \t", "FAIL\t", `ok  \t`, `FAIL\t`},
	"pytest": {" passed", " failed"},
	"vitest": {"Duration  ", "Duration \x1b[22m ", `"name"`, "not ok"},
	"mocha":  {" passing", `"passes": [`, "1.."},
	"node":   {"\n1..", "ℹ duration_ms"},
	"cargo":  {"test result: "},
	"junit":  {"</testsuite"},
}

func TestCutLogIsNeverGreen(t *testing.T) {
	t.Parallel()
	read := reader(t)
	for _, c := range captures(t) {
		runner, _, _ := strings.Cut(c.ID, "-")
		end := len(c.text)
		for _, summary := range summaries[runner] {
			if i := strings.Index(c.text, summary); i >= 0 {
				end = min(end, i+len(summary))
			}
		}
		if end == len(c.text) && c.Green {
			t.Errorf("%s has no known summary", c.ID)
		}
		for cut := range end {
			// Every cut near the summary, where the risk is, and a sample of the rest.
			if (end-cut < 40 || c.text[cut] == '\n' || cut%101 == 0) && read(c.text[:cut]).Green {
				t.Errorf("%s is green when cut after %q", c.ID, c.text[max(0, cut-60):cut])
				break
			}
		}
	}
}

// A workspace or a Makefile prints one run after another.
func TestRunsInOneLog(t *testing.T) {
	t.Parallel()
	read := reader(t)
	all := captures(t)
	var greens []capture
	for _, c := range all {
		if slices.Contains([]string{"jest-pass", "jest-json-pass", "go-pass-v", "go-bench-fuzz-json", "go-cached-quiet-cover", "pytest-pass", "pytest-green-q",
			"vitest-green", "mocha-pass-pending", "node-spec-pass", "node-green-tap", "cargo-pass-doc-ignored", "junit-pytest-pass-skip"}, c.ID) {
			greens = append(greens, c)
		}
	}
	for _, c := range all {
		alone := read(c.text)
		// Alone these are not green for want of a test, which the other run supplies.
		if len(alone.Errors) > 0 && slices.Contains([]string{result.RunNoTests, result.RunUnknownFormat}, alone.Errors[0].Kind) || strings.Contains(c.ID, "timestamps") {
			continue
		}
		for _, green := range greens {
			for order, log := range map[string]string{"before": c.text + "\n" + green.text, "after": green.text + "\n" + c.text} {
				if run := read(log); run.Green != c.Green {
					t.Errorf("%s %s %s: green is %v with %v, want %v", c.ID, order, green.ID, run.Green, run.Errors, c.Green)
				}
			}
		}
	}
}

func TestNestingLimit(t *testing.T) {
	host := open(t)
	deep := strings.Repeat("[", 201) + strings.Repeat("]", 201)
	for _, log := range []string{
		deep,
		strings.Repeat("<a>", 201),
		"log\n" + strings.Repeat("<testsuite>", 201),
		"log\n" + `{"tests":{"passed":1,"failed":0},"x":` + deep + "}",
		"log\n" + `{"numFailedTestSuites":0,"x":` + deep + "}",
		"log\n" + `{"stats":{"passes":1},"x":` + deep + "}",
	} {
		if _, err := host.ReadTests(t.Context(), strings.NewReader(log), ""); err == nil || !strings.Contains(err.Error(), "nesting depth limit of 200") {
			t.Errorf("%.40q: got %v, want the nesting limit", log, err)
		}
	}
}

// No adapter may take another's output for its own.
func TestFixturesReadAlikeWithAllAdapters(t *testing.T) {
	t.Parallel()
	host := open(t)
	for _, adapter := range strings.Fields("unittest rspec minitest phpunit maven gradle ctest dotnet trx nunit xunit ctrf") {
		paths, _ := filepath.Glob(adapter + "/testdata/*.txtar")
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			read := func(adapter string) *result.TestRun {
				run, err := host.ReadTests(t.Context(), bytes.NewReader(archive.Files[0].Data), adapter)
				if err != nil {
					t.Fatal(err)
				}
				return run
			}
			alone := read(adapter)
			if diff := cmp.Diff(alone, read("")); diff != "" && len(alone.Adapters) > 0 {
				t.Errorf("%s (-alone +with all):\n%s", path, diff)
			}
		}
	}
}
