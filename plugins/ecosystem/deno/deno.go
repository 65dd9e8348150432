// Package deno finds and runs a Deno project's tests. The node ecosystem reads its source.
package deno

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/mix"
	"github.com/verdict/verdict/sdk"
)

const tests = "**/{*_test,*.test,test,__tests__/**/*}.{js,jsx,mjs,ts,tsx,mts}"

var manifests = []string{"deno.json", "deno.jsonc"}

// Plugin only guesses that there are tests, since a package for Node.js may have a deno.json just to be published.
var Plugin = &sdk.Ecosystem{
	Name:     "deno",
	Doc:      "Deno projects, with deno test",
	Markers:  manifests,
	Settings: manifests,
	Mixed:    manifests,
	Clues:    []string{tests},
	Detect:   detect,
	Plan:     plan,
	Mix:      func(_ context.Context, req *sdk.MixRequest) (string, error) { return mix.Keys(req, "tasks", "test") },
}

type manifest struct {
	Tasks     map[string]any // each a line, or an object
	Workspace any            // the members, or an object that has them
}

func manifestIn(files map[string]string, dir string) (m manifest) {
	layout.ReadSettings(layout.Text(files, path.Join(dir, "deno.json"))+layout.Text(files, path.Join(dir, "deno.jsonc")), &m)
	return m
}

// task returns a task's line, or "", and whether other tasks must run before it.
func (m manifest) task(name string) (line string, needsOthers bool) {
	task := layout.Table(m.Tasks[name])
	line, _ = cmp.Or(task["command"], m.Tasks[name]).(string)
	return line, task["dependencies"] != nil
}

// members returns globs of a workspace's folders. "deno test" in its root runs their tests.
func (m manifest) members() (globs []string) {
	for _, glob := range layout.Strings(m.Workspace) {
		globs = append(globs, path.Clean(glob))
	}
	return globs
}

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	files := project.Files
	isWorkspace := func(dir string) bool { return manifestIn(files, dir).Workspace != nil }
	isMember := slices.ContainsFunc(slices.Concat(layout.Above(files, "deno.json"), layout.Above(files, "deno.jsonc")), isWorkspace)
	if isMember || !layout.Has(files, manifests...) || !layout.Holds(files, tests) {
		return nil, nil
	}
	own := manifestIn(files, ".")
	detection := &sdk.Detection{Commands: [][]string{{"deno", "test"}}, Covers: own.members(), Guess: true}
	if line, _ := own.task("test"); line != "" {
		detection.Commands = [][]string{{"deno", "task", "test"}}
	}
	return detection, nil
}

// plan knows "deno test", and a task that is only that.
func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	step := command.Step{Words: req.Command}
	launcher := command.Find(req.Command, "deno")
	isTask := launcher >= 0 && len(req.Command) == launcher+3 && req.Command[launcher+1] == "task"
	if isTask {
		line, needsOthers := manifestIn(req.Project.Files, ".").task(req.Command[launcher+2])
		steps := command.Parse(line)
		if len(steps) != 1 || steps[0].Piped || needsOthers {
			return nil, nil
		}
		step = steps[0]
	}
	at := command.Subcommand(step.Words, "test", "deno")
	if at < 0 || slices.Contains(step.Words, "--") {
		return nil, nil
	}
	p := &sdk.Plan{Command: req.Command, Env: []string{"DENO_NO_UPDATE_CHECK=1"}}
	if req.Scratch == "" {
		return p, nil
	}
	args := forExperiment(step.Words[at+1:], req.Scratch)
	if _, operands := command.Split(args, "-c", "--config", "--import-map", "--reporter"); operands == nil && len(req.Only) > 0 {
		files := layout.Selected(req.Only, func(test sdk.Selection) (string, bool) { return "./" + test.File, true })
		args, p.Selected = append(args, files...), true
	}
	if p.Command = slices.Concat(step.Words[:at+1], args); isTask {
		p.Command = slices.Concat(req.Command[:launcher+2], []string{"--eval", step.Spell(p.Command)})
	}
	return p, nil
}

// forExperiment lets altered code run whatever its types, and lets probes keep their log.
func forExperiment(args []string, scratch string) []string {
	args = append(command.Without(args, "--no-check", "--check"), "--no-check")
	isShortFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") }
	if slices.ContainsFunc(args, isShortFlag) || command.Has(args, "--allow-all", "--permission-set") {
		return args // permissions that these could clash with
	}
	return allow(allow(args, "--allow-env", "VERDICT_PROBE_ALTER,VERDICT_PROBE_LOG,NODE_TEST_CONTEXT"), "--allow-write", scratch)
}

// allow adds to a permission's list, since Deno takes each flag once.
func allow(args []string, flag, more string) []string {
	if slices.Contains(args, flag) {
		return args
	}
	return append(command.Without(args, flag), flag+"="+strings.Join(append(command.Values(args, flag), more), ","))
}
