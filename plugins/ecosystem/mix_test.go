package ecosystem_test

import (
	"strings"
	"testing"

	"github.com/verdict/verdict/plugins/ecosystem/golang"
	"github.com/verdict/verdict/plugins/ecosystem/node"
	"github.com/verdict/verdict/plugins/ecosystem/python"
	"github.com/verdict/verdict/plugins/ecosystem/rust"
	"github.com/verdict/verdict/sdk"
)

func TestMix(t *testing.T) {
	for name, c := range map[string]struct {
		plugin     *sdk.Ecosystem
		path, text string
	}{
		"package.json":    {node.Plugin, "package.json", "\ufeff{\"version\": \"REST\",\r\n\t\"scripts\": {\"test\": \"a && TEST\"}}"},
		"pyproject.toml":  {python.Plugin, "pyproject.toml", "[tool.pytest.ini_options] # ours\r\na = [\r\n  ['b'],\r\n  'TEST']\r\n[project]\r\nname = 'REST'"},
		"setup.cfg":       {python.Plugin, "setup.cfg", "[metadata]\nname = REST\n[tool:pytest]\naddopts = TEST"},
		"Cargo.toml":      {rust.Plugin, "Cargo.toml", "[[test]]\nname = 'TEST'\n[package]\nname = 'REST'\n"},
		"a test module":   {rust.Plugin, "src/lib.rs", "/// TEST\n#[cfg(test)]\nmod tests { fn a() { '}'; } }\nfn REST() {}\n"},
		"a nested module": {rust.Plugin, "src/lib.rs", "mod a {\n  fn REST() {}\n  #[test]\n  fn TEST() {}\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			version := func(rest, test string) string { return strings.NewReplacer("REST", rest, "TEST", test).Replace(c.text) }
			mix := func(source, tests string) string {
				mixed, err := c.plugin.Mix(t.Context(), &sdk.MixRequest{Path: c.path, Source: source, Tests: tests})
				if err != nil {
					t.Fatal(err)
				}
				return mixed
			}
			old, newRest, newTests := version("r1", "t1"), version("r2", "t1"), version("r1", "t2")
			if mix(newRest, old) != newRest || mix(old, newRest) != old || mix(newTests, old) != old || mix(old, newTests) != newTests {
				t.Error("a mix that says the same as one version is not that version")
			}
			both := mix(newRest, newTests)
			if !strings.Contains(both, "r2") || !strings.Contains(both, "t2") || strings.Contains(both, "r1") || strings.Contains(both, "t1") {
				t.Errorf("want r2 and t2 only:\n%s", both)
			}
			if mix(both, newTests) != both {
				t.Errorf("the mix's tests read differently:\n%s", both)
			}
		})
	}
}

func TestAddingTheFirstInlineTestsLeavesTheRest(t *testing.T) {
	const old = "fn a() {}\n"
	got, err := rust.Plugin.Mix(t.Context(), &sdk.MixRequest{Path: "src/lib.rs", Source: old + "\n#[cfg(test)]\nmod tests {}\n", Tests: old})
	if err != nil || got != old {
		t.Errorf("got %q and error %v, want %q", got, err, old)
	}
}

func TestTidyMendsImports(t *testing.T) {
	got, err := golang.Plugin.Tidy(t.Context(), &sdk.TidyRequest{
		Text:  "package a\nimport \"os\"\nimport (\n_ \"embed\"\n\"fmt\"\n)\nfunc f(fmt T) { fmt.X(yaml.A) }\n",
		Other: "package a\nimport (\n\"gopkg.in/yaml.v3\"\n\"io\"\n)\n",
	})
	if want := "package a; import \"gopkg.in/yaml.v3\"\n\nimport (\n_ \"embed\"\n\n)\nfunc f(fmt T) { fmt.X(yaml.A) }\n"; err != nil || got != want {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}
