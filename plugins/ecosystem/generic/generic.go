// Package generic gives roles to the files that are in no known language.
package generic

import (
	"context"
	"path"
	"slices"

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
		"**/*.{md,markdown,mkd,mdown,rst,adoc,asciidoc,textile,rdoc}",
		"**/{doc,docs}/**/*.{txt,mdx,png,jpg,gif,svg}",
		"**/{README,LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,CONTRIBUTORS,CHANGELOG,CHANGES,HISTORY,NEWS}{,.txt}",
		"**/LICENSE-*",
	},
	Dependencies: []string{"**/{vendor,vendored,third_party,third-party}"},
	Caches:       []string{"**/__pycache__", "**/.pytest_cache", "**/.mypy_cache", "**/.ruff_cache"},
	Plan:         plan,
}

// uncached has the task runners that replay an earlier run's log run the task, and show its output. They go by the files that they
// were told of, and miss a change to any other. A script or a makefile can start them, so every command gets these.
var uncached = []string{"TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DEFAULT_OUTPUT_STYLE=static"}

// selfContained keeps those task runners from daemons outside an experiment, and has them pass its variables on.
var selfContained = []string{"TURBO_DAEMON=false", "TURBO_ENV_MODE=loose", "NX_DAEMON=false"}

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
	p := &sdk.Plan{Loads: layout.Set(loads), Env: uncached}
	if req.Scratch != "" {
		p.Env = slices.Concat(uncached, selfContained, []string{"NX_SOCKET_DIR=" + req.Temp})
	}
	return p, nil
}
