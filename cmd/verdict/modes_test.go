package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/verdict/verdict/core"
	"github.com/verdict/verdict/plugins"
)

func openInMode(t testing.TB, mode string) *core.Host {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "verdict.hcl"), fmt.Appendf(nil, "bundled { run = %q }\ntimeouts { plugin = \"2m\" }", mode), 0o644); err != nil {
		t.Fatal(err)
	}
	host, err := core.Open(core.Options{Plugins: plugins.All(), Serve: []string{"verdict", "plugin", "serve"}, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = host.Close() })
	return host
}

// fixtureInputs returns the examples' reports and logs, and the input of every
// bundled plugin's fixtures, by path.
func fixtureInputs(t testing.TB) map[string][]byte {
	inputs := map[string][]byte{}
	paths, _ := filepath.Glob("../../plugins/*/*/testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		inputs[path] = archive.Files[0].Data
	}
	paths, _ = doublestar.FilepathGlob("../../examples/*/{*,*/*}.{md,log}")
	for _, path := range paths {
		inputs[path], _ = os.ReadFile(path)
	}
	if len(inputs) == 0 {
		t.Fatal("found no fixtures")
	}
	return inputs
}

// readBothWays reads the input as agent output and as a test log.
func readBothWays(t *testing.T, host *core.Host, input []byte) []any {
	reading, readErr := host.Read(t.Context(), bytes.NewReader(input), core.ReadOptions{Explain: true})
	run, testsErr := host.ReadTests(t.Context(), bytes.NewReader(input), "")
	errs := fmt.Sprint(readErr, testsErr)
	if strings.Contains(errs, "plugin") {
		t.Errorf("a bundled plugin failed: %s", errs)
	}
	return []any{reading, run, errs}
}

func TestTheThreeModesAgree(t *testing.T) {
	inProcess, shared, isolated := openInMode(t, "in-process"), openInMode(t, "shared"), openInMode(t, "isolated")
	for path, input := range fixtureInputs(t) {
		want := readBothWays(t, inProcess, input)
		for mode, host := range map[string]*core.Host{"shared": shared, "isolated": isolated} {
			if diff := cmp.Diff(want, readBothWays(t, host, input)); diff != "" {
				t.Errorf("%s, %s:\n%s", path, mode, diff)
			}
		}
	}
}
