// Package generic gives roles to the files that are in no known language.
package generic

import (
	"context"
	"path"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// Plugin has no markers, so it is in every workspace.
var Plugin = &sdk.Ecosystem{
	Name: "generic",
	Doc:  "test folders, docs, scripts and makefiles, in any language",
	Tests: []string{
		layout.TestData, layout.TestHelpers,
		"**/{test,tests,Tests,__tests__,e2e,*.Tests,*.Test,*.UnitTests,*.IntegrationTests}/**/" + layout.NotReadme,
		"**/fixtures/**", "**/*.{snap,golden,bats}", "**/*_test.*",
		// Elsewhere "spec" is an ordinary word, as in spec/openapi.yaml.
		"**/{spec,specs}/**/*.{rb,lua}", "**/*_spec.{rb,lua}",
	},
	Docs: []string{
		"**/*.{md,markdown,rst,adoc}",
		"**/{doc,docs}/**/*.{txt,mdx,png,jpg,gif,svg}",
		"**/{README,LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,CONTRIBUTORS,CHANGELOG,CHANGES,HISTORY,NEWS}{,.txt}",
		"**/LICENSE-*",
	},
	Dependencies: []string{"**/{vendor,vendored,third_party,third-party}"},
	Caches:       []string{"**/__pycache__", "**/.pytest_cache", "**/.mypy_cache", "**/.ruff_cache"},
	Plan:         plan,
}

// plan counts the scripts and the makefile that a command runs as settings.
func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	var loads []string
	for _, step := range command.Steps(req.Command) {
		for _, script := range command.Scripts(step.Words) {
			if layout.IsTestProgram(script) {
				continue
			}
			if !path.IsAbs(script) {
				loads = append(loads, layout.Literal(path.Join(step.Dir, script)))
			} else if layout.Within(script, req.Project.Dir) {
				loads = append(loads, layout.Literal("."+script[len(req.Project.Dir):]))
			}
		}
	}
	if loads == nil {
		return nil, nil
	}
	return &sdk.Plan{Loads: layout.Set(loads)}, nil
}
