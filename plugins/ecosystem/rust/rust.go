// Package rust is the ecosystem of Rust and Cargo.
package rust

import (
	"context"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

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
		table, _ := dependency.(map[string]any)
		if folder, ok := table["path"].(string); ok && layout.Within(folder, ".") {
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
