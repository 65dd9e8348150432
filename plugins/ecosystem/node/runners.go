package node

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// runner returns the words that a step should have, if it starts a known runner.
func (p *planner) runner(step command.Step) ([]string, bool) {
	if p.Scratch != "" && !p.Coverage {
		step.Words = withoutCoverageTool(step.Words)
	}
	at := command.Find(step.Words, "jest", "vitest", "mocha", "_mocha", "tape", "react-scripts", "turbo")
	if test := command.Subcommand(step.Words, "test", "bun"); test >= 0 {
		at, p.runsBun = test, true
	}
	if at < 0 && slices.Contains(step.Words, "--test") {
		at = command.Find(step.Words, "node", "tsx")
	}
	if at < 0 {
		return nil, false
	}
	head, args := step.Words[:at+1], step.Words[at+1:]
	if step.Piped || slices.Contains(args, "--") {
		return step.Words, true
	}
	switch command.Name(head[at]) {
	case "react-scripts":
		if !slices.Contains(args, "test") {
			return nil, false
		}
		args = append(p.jest(step, args), "--watchAll=false")
	case "jest":
		args = p.jest(step, args)
	case "vitest":
		args = p.vitest(step, args)
	case "mocha", "_mocha":
		args = p.mocha(args)
	case "turbo":
		args = turbo(args)
	case "test": // Bun's
		args = p.bun(step, args)
	case "tape":
		args = p.narrowFiles(step, args, "")
	default:
		args = p.nodeTest(step, args)
	}
	return slices.Concat(head, args), true
}

// report returns a new results file.
func (p *planner) report() string {
	p.reports++
	p.plan.Results = path.Join(p.Temp, "results-*.json")
	return path.Join(p.Temp, fmt.Sprintf("results-%d.json", p.reports))
}

func (p *planner) jest(step command.Step, args []string) []string {
	args = command.Without(args, "--watch", "--watchAll", "--verbose")
	_, patterns := command.Split(args, "-c", "--config", "--env", "-w", "--maxWorkers", "-t", "--testNamePattern", "--testTimeout", "--coverageProvider")
	if !command.Has(args, "--json", "--outputFile") {
		args = append(args, "--json", "--outputFile="+p.report())
	}
	if p.Coverage && !slices.Contains(args, "--coverage") {
		args = append(command.Without(args, "--coverage", "--no-coverage"), "--coverage")
	} else if p.Scratch != "" && !p.Coverage {
		args = append(command.Without(args, "--coverage", "--collectCoverage", "--no-coverage"), "--coverage=false")
	}
	if p.Scratch != "" { // by default it is in the temporary folder, which is new for each experiment
		args = append(command.WithoutValued(args, "--cacheDirectory"), "--cacheDirectory="+path.Join(p.Scratch, "jest"))
	}
	args = p.narrowNames(args, "--testNamePattern", "-t")
	// The files may be another step's, which must then still be reached.
	if files := p.files(step); files != nil && patterns == nil && !command.Has(args, "--testPathPattern", "--testPathPatterns") {
		p.plan.Selected = true
		args = slices.Concat(args, []string{"--passWithNoTests", "--runTestsByPath"}, files)
	}
	return args
}

func (p *planner) vitest(step command.Step, args []string) []string {
	args = command.Without(args, "--watch", "-w", "--ui")
	if len(args) > 0 && (args[0] == "watch" || args[0] == "dev") {
		args[0] = "run"
	}
	_, filters := command.Split(command.Without(args, "run"), "-c", "--config", "--reporter", "--environment", "--project", "-t", "--testNamePattern", "--pool")
	if !command.Has(args, "run", "--run") {
		args = append(args, "--run")
	}
	if !command.Has(args, "--outputFile", "--outputFile.json") {
		args = append(args, "--reporter=default", "--reporter=json", "--outputFile.json="+p.report())
	}
	if p.Coverage && !command.Has(args, "--coverage", "--coverage.enabled") {
		args = append(args, "--coverage.enabled")
	} else if p.Scratch != "" && !p.Coverage {
		args = append(command.Without(args, "--coverage", "--coverage.enabled", "--no-coverage"), "--coverage.enabled=false")
	}
	if p.Bail && !command.Has(args, "--bail") {
		args = append(args, "--bail=1")
	}
	args = p.narrowNames(args, "--testNamePattern", "-t")
	if files := p.files(step); files != nil && filters == nil && !command.Has(args, "--root", "-r", "--dir") {
		p.plan.Selected = true
		args = slices.Concat(command.Without(args, "--passWithNoTests"), files, []string{"--passWithNoTests"})
	}
	return args
}

// mocha is narrowed by name only, since files add to those of its settings.
func (p *planner) mocha(args []string) []string {
	args = command.Without(args, "--watch", "-w")
	reporters, filtered := command.Values(args, "-R", "--reporter"), false
	for _, c := range p.configs {
		if strings.Contains(c.file, ".mocharc") {
			reporters, filtered = append(reporters, c.values("reporter")...), filtered || c.values("grep", "fgrep") != nil
		}
	}
	if len(reporters) > 0 && command.Has(reporters[:1], "dot", "min", "progress", "nyan", "landing") {
		args = append(command.WithoutValued(args, "-R", "--reporter"), "--reporter=spec")
	}
	if p.Scratch != "" {
		args = command.Without(args, "--bail", "-b")
	}
	if p.Bail {
		args = append(args, "--bail")
	}
	if filtered {
		return args
	}
	return p.narrowNames(args, "--grep", "-g", "--fgrep", "-f")
}

// turbo goes on after a package has failed, and shows what every package printed.
func turbo(args []string) []string {
	if !command.Has(args, "--continue") {
		args = append(slices.Clip(args), "--continue")
	}
	return append(command.WithoutValued(args, "--output-logs"), "--output-logs=full")
}

func (p *planner) bun(step command.Step, args []string) []string {
	args = command.Without(args, "--watch", "--dots", "--only-failures")
	if p.Scratch != "" {
		args = command.Without(args, "--bail", "--coverage")
	}
	_, filters := command.Split(args, "-t", "--test-name-pattern", "--preload", "--timeout", "--env-file")
	args = p.narrowNames(args, "--test-name-pattern", "-t")
	if files := p.files(step); files != nil && filters == nil {
		p.plan.Selected = true
		args = append(args, files...)
	}
	return args
}

// nodeTest is narrowed by file only, since some versions skip the subtests that a name pattern misses.
func (p *planner) nodeTest(step command.Step, args []string) []string {
	args = command.Without(args, "--watch")
	if slices.Equal(command.Values(args, "--test-reporter"), []string{"dot"}) {
		args = command.WithoutValued(args, "--test-reporter", "--test-reporter-destination")
	}
	if p.Scratch != "" && !p.Coverage {
		args = command.Without(args, "--experimental-test-coverage")
		args = command.WithoutValued(args, "--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions")
	}
	return p.narrowFiles(step, args, "**/{*[-._]test,test-*,test,test/**/*}.{js,cjs,mjs}")
}

// narrowNames adds the first of a runner's flags for a name pattern, unless one is there.
func (p *planner) narrowNames(args []string, flags ...string) []string {
	names := layout.Selected(p.Only, func(test sdk.Selection) (string, bool) { return regexp.QuoteMeta(test.Name), test.Name != "" })
	if names == nil || command.Has(args, flags...) {
		return args
	}
	p.plan.Selected = true
	return append(args, flags[0]+"=("+strings.Join(names, "|")+")")
}

// files returns the wanted ones, unless the step runs in another folder.
func (p *planner) files(step command.Step) []string {
	return layout.Selected(p.Only, func(test sdk.Selection) (string, bool) {
		return test.File, step.Dir == "" && !strings.HasPrefix(test.File, "-")
	})
}

// narrowFiles puts the wanted files in place of a runner's operands, if it is sure
// that those take them all in. found matches what the runner finds in a folder.
func (p *planner) narrowFiles(step command.Step, args []string, found string) []string {
	flags, operands := command.Split(args,
		"-r", "--require", "--import", "--loader", "--test-reporter", "--test-reporter-destination",
		"--test-name-pattern", "--test-concurrency", "--test-timeout", "--env-file", "-C", "--conditions")
	files := p.files(step)
	if files == nil || command.Has(flags, "-i", "--ignore", "--ignore-pattern", "--test-shard") {
		return args
	}
	if operands == nil {
		operands = []string{"."}
	}
	for _, file := range files {
		runs := slices.ContainsFunc(operands, func(operand string) bool {
			glob := path.Clean(operand)
			if step.Spell([]string{operand}) == operand { // the shell expands it, and has no **
				glob = strings.ReplaceAll(glob, "**", "*")
			}
			return doublestar.MatchUnvalidated(glob, file) || (layout.Within(file, operand) && doublestar.MatchUnvalidated(found, file))
		})
		if !runs {
			return args
		}
	}
	p.plan.Selected = true
	return append(flags, files...)
}
