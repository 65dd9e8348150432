// Package dotnet is the ecosystem of .NET solutions and test projects.
package dotnet

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin knows a test project's files by its folder's name, as in Cart.Tests.
var Plugin = &sdk.Ecosystem{
	Name:    "dotnet",
	Doc:     ".NET solutions and test projects, with dotnet test",
	Markers: []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"},
	Sources: []string{"**/*.{cs,fs,vb}"},
	Tests: []string{
		"**/{test,tests,Test,Tests,UnitTests,IntegrationTests,*.*Tests,*.Test,*.UnitTest,*.Specs,*.Tests.*,*.Test.*}/**/" + layout.NotReadme,
		"**/*Tests.{cs,fs,vb}",
	},
	Settings: []string{"**/*.runsettings", "**/xunit.runner.json", "**/testconfig.json", "global.json"},
	Caches:   []string{"bin/{Debug,Release}", "obj", "TestResults", "artifacts/{bin,obj}"},
	Detect:   detect,
	Plan:     plan,
	Outline:  outlineFile,
}

var projectPath = scan.Regexp(`"([^"\n]+\.(?:cs|fs|vb)proj)"`)

// detect names the file, since dotnet refuses a folder with several. Of those it takes the one that lists the most projects.
func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	var best *sdk.Detection
	for _, file := range slices.Sorted(maps.Keys(project.Files)) {
		text := project.Files[file]
		isSolution := strings.HasPrefix(path.Ext(file), ".sln")
		if strings.Contains(file, "/") || !isSolution && !isTestProject(file, text) {
			continue
		}
		found := &sdk.Detection{Commands: [][]string{testCommand(project, file, isSolution)}}
		for _, m := range projectPath().FindAllStringSubmatch(text, -1) {
			found.Covers = append(found.Covers, layout.Literal(path.Dir(strings.ReplaceAll(m[1], `\`, "/"))))
		}
		if best == nil || len(found.Covers) > len(best.Covers) {
			best = found
		}
	}
	return best, nil
}

// isTestProject also goes by the name, since a Directory.Build.props can hold the references.
func isTestProject(file, text string) bool {
	name := strings.TrimSuffix(file, path.Ext(file))
	declares := runlog.Has(text, "Microsoft.NET.Test.Sdk", "MSTest.Sdk", `"MSTest"`, `"xunit.v3"`, `"TUnit"`, "<IsTestProject>true")
	return strings.HasSuffix(file, "proj") && (declares || strings.HasSuffix(name, "Tests"))
}

func testCommand(project *sdk.Project, file string, isSolution bool) []string {
	switch {
	case !usesTestingPlatform(project):
		return []string{"dotnet", "test", file}
	case isSolution:
		return []string{"dotnet", "test", "--solution", file}
	}
	return []string{"dotnet", "test", "--project", file}
}

// usesTestingPlatform reports whether global.json gives "dotnet test" its newer flags, which have no --logger.
func usesTestingPlatform(project *sdk.Project) bool {
	for file, text := range project.Files {
		if path.Base(file) == "global.json" && strings.Contains(text, "Microsoft.Testing.Platform") {
			return true
		}
	}
	return false
}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	at := command.Subcommand(req.Command, "test", "dotnet")
	if at < 0 {
		return nil, nil
	}
	args, rest := command.Cut(req.Command[at+1:], "--")
	args = command.WithoutValued(args, "-v", "--verbosity")
	p := &sdk.Plan{Env: []string{"DOTNET_CLI_UI_LANGUAGE=en", "MSBUILDTERMINALLOGGER=off"}}
	for _, settings := range command.Values(args, "-s", "--settings") {
		p.Loads = append(p.Loads, layout.Literal(settings))
	}
	if req.Scratch != "" {
		// The copy has no build products, and must not write to the user's.
		args = command.WithoutValued(command.Without(args, "--no-build", "--no-restore"), "-o", "--output", "--artifacts-path", "--collect", "--results-directory")
		p.Env = append(p.Env, "MSBUILDDISABLENODEREUSE=1", "DOTNET_CLI_USE_MSBUILD_SERVER=0", "UseSharedCompilation=false", "UseRazorBuildServer=false")
	}
	if !usesTestingPlatform(&req.Project) {
		// A logger of the user's own could name one file for all the projects.
		args = command.WithoutValued(args, "-l", "--logger", "--results-directory")
		args = append(args, "--logger", "trx", "--results-directory", req.Temp)
		p.Results = layout.Literal(req.Temp) + "/*.trx"
	}
	p.Command = slices.Concat(req.Command[:at+1], args, rest)
	return p, nil
}
