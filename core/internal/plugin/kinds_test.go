package plugin_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/sdk"
)

var fullOutline = &sdk.Outline{
	Functions: []sdk.Function{{Name: "f", Span: sdk.Span{End: 5}, Body: sdk.Span{Start: 1, End: 5}, Empty: "{}", Returns: "0"}},
	Tests:     []sdk.TestDefinition{{Name: "t", Group: "g", Span: sdk.Span{Start: 2, End: 3}}},
	Skips:     []sdk.Skip{{Span: sdk.Span{Start: 1, End: 2}, Over: sdk.Span{End: 4}, Conditional: true, Failing: true}},
	Comments:  []sdk.Span{{End: 1}}, Strings: []sdk.Span{{End: 2}}, Imports: []sdk.Span{{End: 3}},
}

func fullChange() *sdk.Change {
	file := sdk.ChangedFile{
		Path: "src/a.lua", Ecosystem: "lua", Role: sdk.SourceRole, Old: &sdk.Version{Opaque: true},
		New:   &sdk.Version{Text: "\uFEFFprint(1)\r\nprint(2)\r\nprint(3)\r\n", Outline: fullOutline},
		Hunks: []sdk.Hunk{{OldLine: 4, OldLines: 5, NewLine: 1, NewLines: 1}, {OldLine: 9, NewLine: 3, NewLines: 1}},
	}
	other := file
	other.Path = "tools/b.lua"
	test := sdk.Test{Suite: "s", Name: "n", Status: sdk.Skipped, File: "f", Line: 2, Message: "m"}
	return &sdk.Change{
		Task: "echo", Kind: sdk.FixTask, Files: []sdk.ChangedFile{file, other}, Related: []sdk.ChangedFile{{Path: "r"}},
		Tests: []sdk.Test{test}, Mended: []sdk.Test{test, test},
	}
}

var fullNote = sdk.Note{Code: "c", Message: "m", Fix: "x", File: "f", Line: 2, Test: "t", Warning: true}

func moodyCheck(_ context.Context, change *sdk.Change) ([]sdk.Note, error) {
	switch change.Task {
	case "echo":
		if diff := cmp.Diff(fullChange(), change); diff != "" {
			return nil, errors.New(strings.ReplaceAll(diff, "\n", " "))
		}
		return []sdk.Note{fullNote}, nil
	case "panic":
		panic("out of ideas")
	case "exit":
		os.Exit(7)
	case "hang":
		time.Sleep(time.Hour)
	}
	return map[string][]sdk.Note{
		"silent": {{}}, "shouted": {{Code: "NO", Message: "m"}}, "outside": {{Message: "m", File: "../f"}}, "negative": {{Message: "m", Line: -1}},
	}[change.Task], nil
}

// judgingPlugins answer with what they were asked.
func judgingPlugins() []sdk.Plugin {
	return []sdk.Plugin{
		&sdk.Check{Name: "moody", Run: moodyCheck},
		&sdk.Linter{Name: "any", Parse: func(_ context.Context, o *sdk.Output) (*sdk.Diagnostics, error) {
			return map[string]*sdk.Diagnostics{"clean": {}, "a:1 bad": {Notes: []sdk.Note{fullNote}}}[o.Text], nil
		}},
		&sdk.Adapter{Name: "busted", Parse: func(context.Context, *sdk.Output) (*sdk.Run, error) { return nil, nil }},
		&sdk.Ecosystem{Name: "plain", Markers: []string{"plain.toml"}, Adapter: "busted"},
		&sdk.Ecosystem{
			Name: "lua", Markers: []string{"*.rockspec"}, Sources: []string{"**/*.lua"}, Tests: []string{"spec/**"},
			Detect: func(_ context.Context, p *sdk.Project) (*sdk.Detection, error) {
				return &sdk.Detection{Name: p.Dir, Commands: [][]string{{p.Files["a"]}}, Adapter: "tap", Covers: []string{"*"}, Guess: true}, nil
			},
			Plan: func(_ context.Context, r *sdk.PlanRequest) (*sdk.Plan, error) {
				return &sdk.Plan{Command: r.Command, Results: r.Temp, Selected: r.Coverage && r.Bail, Env: []string{r.Scratch}, Loads: []string{fmt.Sprint(r.Only, r.Project)}}, nil
			},
			Outline: func(context.Context, *sdk.File) (*sdk.Outline, error) { return fullOutline, nil },
			Mix:     func(_ context.Context, r *sdk.MixRequest) (string, error) { return r.Path + r.Source + r.Tests, nil },
			Tidy:    func(_ context.Context, r *sdk.TidyRequest) (string, error) { return r.Path + r.Text + r.Other, nil },
			Probes: func(_ context.Context, r *sdk.ProbeRequest) ([]sdk.Probe, error) {
				return []sdk.Probe{{Kind: sdk.FileProbe, Span: sdk.Span{Start: 1, End: 2}, Alteration: r.Path, Inserts: []sdk.Insert{{At: r.First, Text: r.Folder}}}}, nil
			},
		},
	}
}

// judging returns a host that has judgingPlugins both bundled and as the block "acme".
func judging(t *testing.T, source string, serve ...string) *plugin.Host {
	cfg := parse(t, fmt.Sprintf("plugin \"acme\" { command = [%q, \"act\", \"judging\"] }\n%s", self(), source))
	h := plugin.New(plugin.Options{Config: cfg, Bundled: judgingPlugins(), Serve: serve})
	t.Cleanup(func() { _ = h.Close() })
	return h
}

func wantSame[T any](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v; difference:\n%s", err, diff)
		}
	}
}

func TestEveryCheckInUseAnswers(t *testing.T) {
	h := judging(t, `check "acme.moody" { level = "warn" }
		check "Prints" {
			regex = "^print\\(\\d\\)$"
			paths = ["src/**"]
			message = "it prints"
			fix = "log it"
		}
		check "quiet" { regex = "nowhere" }
		check "acme.absent" { level = "off" }`)
	prints := func(line int) sdk.Note {
		return sdk.Note{Code: "check_failed", Message: "it prints", Fix: "log it", File: "src/a.lua", Line: line}
	}
	wantSame(t, []plugin.Notes{
		{Check: "Prints", Level: config.LevelFail, Notes: []sdk.Note{prints(1), prints(3)}},
		{Check: "quiet", Level: config.LevelFail},
		{Check: "acme.moody", Level: config.LevelWarn, Notes: []sdk.Note{fullNote}},
		{Check: "moody", Level: config.LevelFail, Notes: []sdk.Note{fullNote}},
	})(h.Check(t.Context(), fullChange()))
}

func TestABrokenCheckIsAnError(t *testing.T) {
	for task, want := range map[string]string{
		"panic": "out of ideas", "exit": "exited with status 7", "hang": "did not answer within",
		"silent": "has no message", "shouted": "not in snake case", "outside": "not inside the workspace", "negative": "on line -1",
	} {
		t.Run(task, func(t *testing.T) {
			source := `check "acme.moody" { level = "warn" }` + "\n" + `check "moody" { level = "off" }`
			if task == "hang" {
				source += "\n" + `timeouts { plugin = "3s" }`
			}
			notes, err := judging(t, source).Check(t.Context(), &sdk.Change{Task: task})
			if notes != nil || err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"acme.moody"`) {
				t.Errorf("got %v, %v; want an error with %q", notes, err, want)
			}
		})
	}
}

func TestEcosystemCallsCrossTheProtocol(t *testing.T) {
	all, err := judging(t, `ecosystem "acme.lua" {}`).Ecosystems(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	e, ctx, project := all[0], t.Context(), sdk.Project{Dir: "/p", Files: map[string]string{"a": "busted"}}
	wantSame(t, &sdk.Detection{Name: "/p", Commands: [][]string{{"busted"}}, Adapter: "tap", Covers: []string{"*"}, Guess: true})(e.Detect(ctx, &project))
	wantSame(t, &sdk.Plan{Command: []string{"run"}, Results: "/t", Selected: true, Env: []string{"A=b"}, Loads: []string{"[{f n}] {/p map[a:busted]}"}})(
		e.Plan(ctx, &sdk.PlanRequest{Project: project, Command: []string{"run"}, Temp: "/t", Coverage: true, Bail: true, Scratch: "A=b", Only: []sdk.Selection{{File: "f", Name: "n"}}}))
	wantSame(t, fullOutline)(e.Outline(ctx, &sdk.File{Text: "12345"}))
	wantSame(t, "p\xe9s\xfft")(e.Mix(ctx, &sdk.MixRequest{Path: "p", Source: "\xe9s", Tests: "\xfft"}))
	wantSame(t, "pto")(e.Tidy(ctx, &sdk.TidyRequest{Path: "p", Text: "t", Other: "o"}))
	wantSame(t, []sdk.Probe{{Kind: sdk.FileProbe, Span: sdk.Span{Start: 1, End: 2}, Alteration: "p", Inserts: []sdk.Insert{{At: 3, Text: "/f"}}}})(
		e.Probes(ctx, &sdk.ProbeRequest{Path: "p", Text: "123", First: 3, Folder: "/f"}))

	_, probeErr := e.Probes(ctx, &sdk.ProbeRequest{Text: "123", First: 4})
	_, spanErr := e.Outline(ctx, &sdk.File{Text: "1234"})
	_, commandErr := e.Detect(ctx, &sdk.Project{})
	_, variableErr := e.Plan(ctx, &sdk.PlanRequest{Scratch: "A"})
	for want, err := range map[string]error{"byte 4 of a file of 3": probeErr, "to 5 of a file of 4": spanErr, "gives no program": commandErr, "is not NAME=VALUE": variableErr} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func describe(all []*sdk.Ecosystem) (lines []string) {
	for _, e := range all {
		lines = append(lines, fmt.Sprintf("%s %v %v %v %q detects: %t", e.Name, e.Markers, e.Tests, e.Command, e.Adapter, e.Detect != nil))
	}
	return lines
}

func TestEcosystemsAreOrderedAndOverriddenWithoutTheBundledProcess(t *testing.T) {
	h := judging(t, `ecosystem "lua" {
			tests = []
			command = ["make"]
		}
		ecosystem "acme.plain" { tests = ["t/**"] }
		ecosystem "zig" { markers = ["build.zig"] }`, "no-such-program")
	all, err := h.Ecosystems(t.Context())
	want := []string{
		`zig [build.zig] [] [] "" detects: false`,
		`acme.plain [plain.toml] [t/**] [] "acme.busted" detects: false`,
		`plain [plain.toml] [] [] "busted" detects: false`,
		`lua [*.rockspec] [] [make] "" detects: false`,
	}
	wantSame(t, want)(describe(all), err)
	wantSame(t, []string{want[0], want[2], want[3]})(describe(h.LocalEcosystems()), nil)
}

func TestLintTakesTheFirstFormatThatKnowsTheOutput(t *testing.T) {
	h := judging(t, `pattern "lint" "own" { regex = "^(?P<file>\\w+):(?P<line>\\d+) (?P<message>.*)$" }`)
	for name, c := range map[string]struct {
		text, format string
		want         []sdk.Note
		read         bool
	}{
		"the project's pattern comes first": {"a:1 bad", "", []sdk.Note{{Message: "bad", File: "a", Line: 1}}, true},
		"a named format":                    {"a:1 bad", "acme.any", []sdk.Note{fullNote}, true},
		"known output with no notes":        {"clean", "", nil, true},
		"unknown output":                    {"command not found", "", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			notes, read, err := h.Lint(t.Context(), c.text, c.format)
			wantSame(t, c.want)(notes, err)
			wantSame(t, c.read)(read, nil)
		})
	}
}
