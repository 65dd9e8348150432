// Package ruby is the ecosystem of Ruby projects that test with RSpec or minitest.
package ruby

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// Plugin takes RSpec where a project has specs, and else minitest.
var Plugin = &sdk.Ecosystem{
	Name:         "ruby",
	Doc:          "Ruby projects, with RSpec, minitest or rails test",
	Markers:      []string{"Gemfile", "*.gemspec", "Rakefile", ".rspec"},
	Sources:      []string{"**/*.{rb,rake}"},
	Tests:        []string{"{spec,test,tests,features}/**/" + layout.NotReadme, "**/*_{spec,test}.rb", layout.TestData},
	Settings:     []string{".rspec", ".rspec-local", ".simplecov"},
	Clues:        []string{"Gemfile.lock", "bin/rails", "spec/**/*_spec.rb", minitests},
	Dependencies: []string{"vendor/bundle", ".bundle"},
	Caches:       []string{"tmp/cache"},
	Detect:       detect,
	Plan:         plan,
	Outline:      outlineFile,
}

const (
	minitests = "test/**/{*_test,test_*}.rb"
	loadAll   = `Dir.glob("` + minitests + `").sort.each { |file| require File.expand_path(file) }`
)

// detect uses Bundler only once it has a lock file, which it would otherwise write.
func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	files := project.Files
	var bundler []string
	if layout.Has(files, "Gemfile.lock") {
		bundler = []string{"bundle", "exec"}
	}
	found := func(name string, commands ...[]string) (*sdk.Detection, error) {
		return &sdk.Detection{Name: name, Commands: commands}, nil
	}
	switch {
	case layout.Holds(files, "spec/**"):
		return found("rspec", append(bundler, "rspec"))
	case !layout.Holds(files, "test/**"):
		return nil, nil
	case layout.Has(files, "bin/rails"):
		return found("rails", []string{"bin/rails", "test"})
	case runlog.Has(files["Rakefile"], "TestTask.new", "TestTask.create"):
		return found("minitest", append(bundler, "rake", "test"))
	}
	return found("minitest", append(bundler, "ruby", "-Ilib", "-Itest", "-e", loadAll, "--", "-v"))
}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	words := req.Command
	if at := command.Find(words, "rspec"); at >= 0 {
		return planRSpec(req, at), nil
	}
	if at := command.Find(words, "rails"); at >= 0 && at+1 < len(words) && strings.HasPrefix(words[at+1], "test") {
		// Spring would keep a server, with the code that it loaded first.
		return &sdk.Plan{Command: append(command.Without(words, "-v", "--verbose"), "-v"), Env: []string{"DISABLE_SPRING=1"}}, nil
	}
	if command.Find(words, "rake") >= 0 {
		return &sdk.Plan{Env: []string{"TESTOPTS=$TESTOPTS -v"}, Loads: []string{"Rakefile"}}, nil
	}
	return nil, nil
}

func planRSpec(req *sdk.PlanRequest, at int) *sdk.Plan {
	args := command.WithoutValued(req.Command[at+1:], "-f", "--format", "-o", "--out")
	args = command.Without(args, "-fd", "-fp", "-fj", "--color", "--force-color", "--no-color")
	results := path.Join(req.Temp, "rspec.json")
	p := &sdk.Plan{Results: results}
	if req.Scratch != "" {
		args = command.Without(args, "--fail-fast")
	}
	_, paths := command.Split(args, "-r", "--require", "-I", "-t", "--tag", "-e", "--example", "--order", "--seed", "-O", "--options")
	if files := layout.Selected(req.Only, specOf); files != nil && paths == nil {
		args, p.Selected = append(args, files...), true
	}
	p.Command = slices.Concat(req.Command[:at+1], []string{"--format", "progress", "--format", "json", "--out", results}, args)
	return p
}

// specOf selects a file only if RSpec would run it unasked.
func specOf(test sdk.Selection) (string, bool) {
	return test.File, strings.HasPrefix(test.File, "spec/") && strings.HasSuffix(test.File, "_spec.rb")
}
