package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/sdk"
)

func parse(source string) (*Config, error) { return Parse("/p", "/p/verdict.hcl", []byte(source)) }

const everything = `
ladder "confidence" { rungs = ["words", "grade", "acme.stars"] }
gate {
  mode            = "mvp"
  consensus       = 0.7
  coverage        = 0.57
  quorum          = 2
  require_changes = false
}
timeouts { tests = "90s" }
store { url = "redis://me:secret@localhost:1/0" }
cues { negation = ["NICHT"] }
tests "unit" { command = ["go", "test"] }
agent "reviewer" "far" { remote = true }
lint "vet" { command = ["go", "vet"] }
ecosystem "acme.lua" {}
ecosystem "go" { tests = [] }
check "no-console" { regex = "console" }
plugin "acme" {
  command = ["./acme"]
  env     = { A = "$${b} \"%%{c}\" \\d\n\u0007", "e f" = "" }
}
pattern "confidence" "grade" {
  regex  = "Grade: (?P<value>[A-C])"
  values = { A = 0.95 }
}
`

func TestOverridesAttributeByAttribute(t *testing.T) {
	c, err := parse("\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	mode, _ := c.Thresholds("")
	got := []any{mode, c.Confidence.Weak, c.Gate.Coverage, c.Gate.RequireChanges, c.Gate.StallRounds, c.Timeouts.Tests, c.Timeouts.Owner, c.Cues["negation"], c.Patterns[0].Values}
	want := []any{Mode{0.7, 0.7, 5}, []string{"percent", "parens"}, Coverage{Lines: 57}, "false", 3, 90 * time.Second, time.Minute, []string{"nicht"}, map[string]string{"A": "0.95"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestShowReadsBackAndHidesSecrets(t *testing.T) {
	c, _ := parse(everything)
	shown, origins := string(c.Show()), regexp.MustCompile(`(?m) # verdict.hcl:\d+$`)
	again, err := parse(shown)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(origins.ReplaceAllString(shown, ""), origins.ReplaceAllString(string(again.Show()), "")); diff != "" || strings.Contains(shown, "secret") || len(again.Ecosystems) != 2 {
		t.Errorf("%s\n%s", diff, shown)
	}
	for _, url := range []string{"redis://:secret@h", "secret@h", "unix:///s?password=secret", "redis://h?password=a@secret", "redis://u:a/b@secret@h"} {
		if got := Redact(url); strings.Contains(got, "secret") {
			t.Errorf("Redact(%q) = %q", url, got)
		}
	}
}

func TestMistakes(t *testing.T) {
	known := []sdk.Info{{Kind: sdk.Confidence, Name: "field"}}
	for source, want := range map[string]string{
		"\ngaet {}":                                          `verdict.hcl:2: unknown block "gaet"; did you mean "gate"?`,
		"gate { pas_rate = 1 }":                              `did you mean "pass_rate"?`,
		"gate { max_cost = 1 }":                              "it belongs in loop",
		`mode = "mvp"`:                                       "it belongs in gate",
		"gate { pass_rate = 95 }":                            "from 0 to 1, not 95",
		"gate { stall_rounds = 1.5 }":                        "whole number",
		"gate { mode = mvp }":                                "needs quotes",
		`gate { mode = "fast" }`:                             `verdict.hcl:1: unknown mode "fast"`,
		`gate { ignore = ["["] }`:                            "not a glob",
		"gate { coverage = { line = 1 } }":                   "bad coverage",
		`gate { protect = ["/tests"] }`:                      "not inside the workspace",
		`gate { protect = ["../tests"] }`:                    "not inside the workspace",
		`gate { ignore = ["!a.log"] }`:                       "cannot make an exception",
		`tests "a" { command = ["go test ./..."] }`:          "give each word its own quotes",
		`tests "a" { command = ["a", "&&", "b"] }`:           `"&&" needs a shell`,
		"gate { protect = null }":                            "list of strings",
		"gate {\n coverage {}\n}":                            "holds no blocks",
		"gate {}\ngate {}":                                   "repeats the one at verdict.hcl:1",
		`pattern "decision" "a" { regex = "\d" }`:            "each backslash twice",
		`check "a" { message = "m" }`:                        "has no regex",
		`check "a" { level = "error" }`:                      "use one of fail, warn, off",
		`check "a" { regex = "(" }`:                          "bad regex",
		`check "a" { level = "warn" }`:                       `unknown check plugin "a"`,
		`check "a.b" { regex = "x" }`:                        "without a dot",
		`ecosystem "a.b.c" {}`:                               "no name",
		`ecosystem "acme.lua" {}`:                            `needs a block plugin "acme"`,
		`ecosystem "a" { command = ["x"] }`:                  "no markers",
		`ecosystem "a" { markers = ["b/c"] }`:                "is a path",
		`ecosystem "a" { adapter = "tpa" }`:                  `unknown tests plugin "tpa"`,
		`pattern "lint" "a" { regex = "(?P<file>x)" }`:       "no (?P<line>...) group",
		`gate { proof = "on" }`:                              "bad proof",
		"gate {":                                             "verdict.hcl:1: unclosed",
		`timeouts { owner = "1s" }`:                          "from 10s to 1h, not 1s",
		"timeouts { tests = 5 }":                             "a duration in quotes",
		`bundled { run = "inprocess" }`:                      `did you mean "in-process"?`,
		`mode "mine" { pass_rate = 1 }`:                      "needs consensus",
		`tests { command = ["x"] }`:                          `tests "NAME" { ... }`,
		`tests "a" { command = "go test" }`:                  "list of strings",
		`tests "a" { command = [] }`:                         "a program and its arguments",
		`plugin "a.b" { command = ["x"] }`:                   "no name",
		`agent "boss" "a" {}`:                                "use one of implementer, reviewer, owner",
		`agent "owner" "a" {}`:                               "either a command or remote",
		`pattern "decision" "a" { regex = "x" }`:             "no (?P<value>...) group",
		`ladder "confidence" { rungs = ["feild"] }`:          `verdict.hcl:1: unknown confidence plugin "feild"; did you mean "field"?`,
		`ladder "confidence" { rungs = ["acme.x"] }`:         `needs a block plugin "acme"`,
		`ladder "confidence" { rungs = ["field", "field"] }`: "named twice",
	} {
		c, err := parse(source)
		if err == nil {
			err = c.CheckNames(known)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got: %v\nwant: %s", source, err, want)
		}
	}
}

func TestUnusedDeclarationsWarn(t *testing.T) {
	c, _ := parse("pattern \"decision\" \"a\" { regex = \"(?P<value>x)\" }\nplugin \"b\" { command = [\"b\"] }")
	if got := c.Warnings(); len(got) != 2 || !strings.HasPrefix(got[0], `verdict.hcl:1: pattern "a" is not used`) {
		t.Errorf("got %q", got)
	}
}

func TestFindStopsAtTheRepositoryRoot(t *testing.T) {
	top := t.TempDir()
	deep := filepath.Join(top, "repo", "a", "b")
	write := func(path ...string) string {
		name := filepath.Join(path...)
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	if err := os.MkdirAll(deep, 0o700); err != nil {
		t.Fatal(err)
	}
	write(top, FileName)
	write(top, "repo", ".git")
	if got := Find(deep); got != "" {
		t.Errorf("found %s above the repository", got)
	}
	if want := write(top, "repo", FileName); Find(deep) != want {
		t.Errorf("did not find %s", want)
	}
	if _, err := Load(deep, "", strings.Repeat("0", 64)); err == nil || !strings.Contains(err.Error(), "--config-sha256") {
		t.Errorf("a wrong digest gave %v", err)
	}
}
