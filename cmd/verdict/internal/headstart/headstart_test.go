package headstart

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNeedsPlugins(t *testing.T) {
	for line, want := range map[string]bool{
		"process-loop2 --validator-id v": true,
		"read --config-sha256 abc":       true,
		"":                               false,
		"plugin serve":                   false,
		"judge":                          false,
		"read --help":                    false,
		"read --config a.hcl":            false,
		"read --config=a.hcl":            false,
		"process-loop2 --consensus":      false,
	} {
		if got := needsPlugins(strings.Fields(line)); got != want {
			t.Errorf("needsPlugins(%q) = %v, want %v", line, got, want)
		}
	}
}

func TestConfigMayObject(t *testing.T) {
	for name, test := range map[string]struct {
		config, variable string
		want             bool
	}{
		"other settings":   {config: "# bundled plugins\ngate { mode = \"mvp\" }\n"},
		"a bundled block":  {config: "gate {}\r\n  bundled { run = \"isolated\" }\r\n", want: true},
		"after a BOM":      {config: "\ufeffbundled { run = \"in-process\" }", want: true},
		"an include":       {config: `include "org" { source = "org.hcl" }`, want: true},
		"a config by name": {variable: "other.hcl", want: true},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			below := filepath.Join(root, "src")
			if err := os.Mkdir(below, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(root, "verdict.hcl"), []byte(test.config), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Chdir(below)
			t.Setenv("VERDICT_CONFIG", test.variable)
			if got := configMayObject(); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
