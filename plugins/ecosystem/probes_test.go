package ecosystem_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/sdk"
)

func probeSamples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/probes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func probesOf(t testing.TB, name, text string) []sdk.Probe {
	probes, err := languageOf(name).Probes(t.Context(), &sdk.ProbeRequest{Path: name, Text: text, First: 1, Folder: "/log"})
	if err != nil {
		t.Fatal(err)
	}
	return probes
}

func withProbes(text string, probes []sdk.Probe) string {
	var inserts []sdk.Insert
	for _, p := range probes {
		inserts = append(inserts, p.Inserts...)
	}
	slices.SortStableFunc(inserts, func(a, b sdk.Insert) int { return a.At - b.At })
	for _, insert := range slices.Backward(inserts) {
		text = text[:insert.At] + insert.Text + text[insert.At:]
	}
	return text
}

func TestProbes(t *testing.T) {
	for pair := range slices.Chunk(probeSamples(t), 2) {
		t.Run(pair[0].Name, func(t *testing.T) {
			clean := string(pair[0].Data)
			for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				probes, got := probesOf(t, pair[0].Name, text), ""
				for _, p := range slices.SortedStableFunc(slices.Values(probes[1:]), func(a, b sdk.Probe) int { return a.Span.Start - b.Span.Start }) {
					kind := strings.TrimSuffix(string(p.Kind)+" ", "statement ")
					got += strings.TrimSpace(fmt.Sprintf("%d %s%s", strings.Count(text[:p.Span.Start], "\n")+1, kind, p.Alteration)) + "\n"
				}
				if diff := cmp.Diff(string(pair[1].Data), got); diff != "" {
					t.Fatalf("(-want +got):\n%s", diff)
				}
				checkSyntax(t, pair[0].Name, strings.TrimPrefix(withProbes(text, probes), "\ufeff"))
			}
		})
	}
}

// checkSyntax asks the language's own tool.
func checkSyntax(t *testing.T, name, text string) {
	command := map[string][]string{"a.go": {"gofmt", "-e"}, "a.py": {"python3", "-m", "py_compile"}, "a.ts": {"esbuild"}}[name]
	need(t, command[0])
	if output, err := run(t, write(t, files{name: text}), sdk.Plan{Command: append(command, name)}); err != nil {
		t.Errorf("%v: %s\n%s", err, output, text)
	}
}

func FuzzProbes(f *testing.F) {
	for pair := range slices.Chunk(probeSamples(f), 2) {
		f.Add(string(pair[0].Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.go", "a.py", "a.ts", "a.jsx"} {
			probes := probesOf(t, name, text)
			for _, p := range probes {
				checkSpans(t, name, len(text), &sdk.Outline{Comments: []sdk.Span{p.Span}})
			}
			if len(withProbes(text, probes)) < len(text) {
				t.Errorf("as %s, the probes took text away", name)
			}
		}
	})
}
