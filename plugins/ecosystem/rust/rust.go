// Package rust is the ecosystem of Rust and Cargo.
package rust

import (
	"context"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

const testFiles = "**/{tests/**/*,tests,test,*_tests,*_test,test_utils,testutil,testutils}.rs"

// Plugin takes every source file for one that may hold tests.
var Plugin = &sdk.Ecosystem{
	Name:     "rust",
	Doc:      "Rust crates and workspaces, with cargo test",
	Markers:  []string{"Cargo.toml"},
	Sources:  []string{"**/*.rs"},
	Tests:    []string{testFiles, layout.TestData, layout.TestHelpers},
	Settings: []string{"Cargo.toml", ".cargo/config{,.toml}", ".config/nextest.toml"},
	Mixed:    []string{"Cargo.toml", "**/*.rs"},
	Caches:   []string{"target"},
	Detect:   detect,
	Plan:     plan,
	Outline:  outlineFile,
	Mix:      mixFile,
}

type manifest struct {
	Workspace    *struct{ Members, Exclude []string }
	Dependencies map[string]any
}

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	if !layout.Has(project.Files, "Cargo.toml") {
		return nil, nil
	}
	var m manifest
	_ = toml.Unmarshal([]byte(layout.Text(project.Files, "Cargo.toml")), &m) // cargo will say what is wrong with it
	if m.Workspace == nil {
		return &sdk.Detection{Name: "cargo", Commands: [][]string{{"cargo", "test", "--no-fail-fast"}}}, nil
	}
	return &sdk.Detection{Name: "cargo", Commands: [][]string{{"cargo", "test", "--no-fail-fast", "--workspace"}}, Covers: m.members()}, nil
}

// members includes dependencies by path. It leaves out a glob that takes in an
// excluded crate, since testing some crates twice is better than missing one.
func (m manifest) members() []string {
	globs := slices.Clone(m.Workspace.Members)
	for _, dependency := range m.Dependencies {
		if folder, ok := layout.Table(dependency)["path"].(string); ok && layout.Within(folder, ".") {
			globs = append(globs, folder)
		}
	}
	var members []string
	for _, glob := range globs {
		glob = path.Clean(glob)
		excluded := slices.ContainsFunc(m.Workspace.Exclude, func(folder string) bool {
			return layout.Within(glob, folder) || doublestar.MatchUnvalidated(glob, path.Clean(folder))
		})
		if !excluded && glob != "." {
			members = append(members, glob)
		}
	}
	return layout.Set(members)
}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	var p sdk.Plan
	argv := req.Command
	if req.Scratch != "" {
		// Any command may start cargo, which would take the copy's build for the user's own.
		target := path.Join(req.Scratch, "cargo-target")
		p.Env = []string{"CARGO_TARGET_DIR=" + target, "CARGO_BUILD_BUILD_DIR=" + target}
		argv = command.Without(command.WithoutValued(argv, "--target-dir"), "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
	}
	at := command.Find(argv, "cargo")
	if at < 0 {
		if p.Env == nil {
			return nil, nil
		}
		return &p, nil
	}
	// With --quiet, a passing test is only a dot.
	own, rest := command.Cut(command.Without(argv[at:], "-q", "--quiet", "-v", "-vv", "--verbose"), "--")
	head, args := command.Cut(own, "test", "t")
	if args == nil {
		p.Command = argv
		return &p, nil
	}
	args = append(command.Without(args[1:], "--no-fail-fast"), "--no-fail-fast")
	if names := filters(req.Only, slices.Concat(args, rest)); names != nil {
		if !command.Has(args, "--lib", "--bin", "--bins", "--test", "--tests", "--doc", "--all-targets", "--example", "--examples", "--bench", "--benches") {
			args = append(args, "--tests") // which spares the documentation's tests
		}
		rest, p.Selected = slices.Concat([]string{"--"}, command.Without(rest, "--"), names), true
	}
	p.Command = slices.Concat(argv[:at], head, []string{"test"}, args, rest)
	return &p, nil
}

// filters returns the names to run. Filters add up, so there are none if the command has its own.
func filters(only []sdk.Selection, args []string) []string {
	_, own := command.Split(command.Without(args, "--"),
		"-p", "--package", "--exclude", "-F", "--features", "--test", "--bin", "--example", "--bench", "--manifest-path",
		"--target", "--target-dir", "--profile", "-j", "--jobs", "--color", "--test-threads", "--skip")
	if len(own) > 0 || command.Has(args, "--exact", "--doc") {
		return nil
	}
	return layout.Selected(only, layout.ByName)
}
