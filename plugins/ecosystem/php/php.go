// Package php is the ecosystem of PHP projects that test with PHPUnit or Pest.
package php

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

var settings = []string{"phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"}

// Plugin has the runner write JUnit XML.
var Plugin = &sdk.Ecosystem{
	Name:         "php",
	Doc:          "PHP projects, with PHPUnit or Pest",
	Markers:      append([]string{"composer.json"}, settings...),
	Sources:      []string{"**/*.php"},
	Tests:        []string{"**/{test,tests,Tests}/**/" + layout.NotReadme, "**/*.phpt", layout.TestData},
	Settings:     settings,
	Clues:        []string{"tests/**/*Test.php"},
	Dependencies: []string{"vendor"},
	Caches:       []string{".phpunit.cache"},
	Detect:       detect,
	Plan:         plan,
	Outline:      outlineFile,
}

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	var args []string
	if !layout.Has(project.Files, settings...) {
		if !layout.Holds(project.Files, "tests/**") {
			return nil, nil
		}
		args = []string{"tests"}
	}
	found := &sdk.Detection{Guess: !layout.Has(project.Files, "composer.json") && args != nil}
	for _, program := range []string{"vendor/bin/pest", "vendor/bin/phpunit", "phpunit"} {
		found.Commands = append(found.Commands, append([]string{program}, args...))
	}
	return found, nil
}

// runnerAt returns the index of the last word before the runner's own arguments, or -1.
func runnerAt(words []string) int {
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"phpunit", "phpunit.phar", "pest", "artisan"}, command.Name(word))
	})
	isRun := at >= 0 && (command.Find(words, "php") >= 0 || command.Find(words, command.Name(words[at])) == at)
	switch {
	case !isRun:
		return -1
	case command.Name(words[at]) != "artisan":
		return at
	case at+1 < len(words) && words[at+1] == "test":
		return at + 1
	}
	return -1
}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	at := runnerAt(req.Command)
	if at < 0 {
		return nil, nil
	}
	args := command.Without(req.Command[at+1:], "-v", "--verbose", "--testdox", "--colors", "--debug", "--do-not-cache-result", "--no-logging")
	args = command.WithoutValued(args, "--log-junit")
	results := path.Join(req.Temp, "phpunit.xml")
	added := []string{"--log-junit", results, "--do-not-cache-result"}
	p := &sdk.Plan{Results: results, Loads: loads(&req.Project, args)}
	if req.Scratch != "" {
		added = append(added, "--no-coverage")
	} else if req.Coverage && !command.Has(args, "--coverage-text") {
		added = append(added, "--coverage-text")
	}
	isPHPUnit := strings.HasPrefix(command.Name(req.Command[at]), "phpunit")
	if classes := layout.Selected(req.Only, classOf); classes != nil && isPHPUnit && !command.Has(args, "--filter") {
		added, p.Selected = append(added, "--filter", "/("+strings.Join(classes, "|")+")::/"), true
	}
	p.Command = slices.Concat(req.Command[:at+1], added, args)
	return p, nil
}

// loads finds the settings that the command names, and the files that run before the tests.
func loads(project *sdk.Project, args []string) []string {
	files := command.Values(args, "-c", "--configuration", "--bootstrap")
	for _, name := range settings {
		if file := runlog.Between(project.Files[name], `bootstrap="`, `"`); file != "" {
			files = append(files, file)
		}
	}
	var globs []string
	for _, file := range files {
		// A small project may load its own source in that way.
		if !layout.Within(file, "src") && !layout.Within(file, "lib") && !layout.Within(file, "vendor") {
			globs = append(globs, layout.Literal(file))
		}
	}
	return globs
}

// classOf returns an expression for the class that a file is named after.
func classOf(test sdk.Selection) (string, bool) {
	return regexp.QuoteMeta(strings.TrimSuffix(path.Base(test.File), ".php")), strings.HasSuffix(test.File, "Test.php")
}
