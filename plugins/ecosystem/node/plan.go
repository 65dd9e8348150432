package node

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// planner holds what is learnt while a command's scripts are followed.
type planner struct {
	*sdk.PlanRequest
	manifest manifest
	configs  []config

	plan    sdk.Plan
	reports int      // results files that have been asked for
	checks  int      // steps that lint or audit
	others  int      // all other steps
	edits   int      // steps that were rewritten
	runsBun bool     // a step starts Bun's runner
	calling []string // the scripts that are being followed
	hooked  []string // the managers that are taken to run pre and post scripts
}

func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	p := &planner{PlanRequest: req, manifest: manifestOf(req.Project.Files, "package.json")}
	p.configs = runnerConfigs(req.Project.Files, p.manifest)
	p.plan.Loads = setupFiles(p.configs)
	if call, ok := p.scriptCall(req.Command); ok {
		p.plan.Command = p.planScript(call)
	} else if words, ok := p.runner(command.Step{Words: req.Command}); ok {
		p.plan.Command = words
	}
	if req.Scratch != "" && len(req.Project.Files) > 0 {
		p.plan.Env = append(p.plan.Env, "npm_config_logs_dir="+path.Join(req.Temp, "npm-logs"), "npm_config_update_notifier=false")
	}
	for _, step := range command.Steps(req.Command) {
		p.plan.Loads = append(p.plan.Loads, loadedBy(step)...)
		if call, ok := p.scriptCall(step.Words); ok && p.plan.Command == nil {
			hidden := planner{PlanRequest: req, manifest: p.manifest}
			hidden.script(call)
			p.plan.Loads = append(p.plan.Loads, hidden.plan.Loads...)
		}
	}
	// Bun names no passed test when it thinks that an agent runs it.
	if p.runsBun || len(req.Project.Files) > 0 && managerOf(req.Project.Files) == "bun" {
		p.plan.Env = append(p.plan.Env, "AGENT=0")
	}
	if p.plan.Command == nil && p.plan.Loads == nil && p.plan.Env == nil {
		return nil, nil
	}
	p.plan.Loads, p.plan.Ask = layout.Set(p.plan.Loads), hooksQuestion(p.hooked)
	return &p.plan, nil
}

// planScript keeps the package manager where it can pass on all that is needed.
// Otherwise a shell runs the scripts, which also starts sooner.
func (p *planner) planScript(call scriptCall) []string {
	line := p.script(call)
	switch {
	case p.others == 0 || (p.edits == 0 && p.checks == 0 && p.Scratch == ""):
		return p.Command
	case p.Scratch == "" && p.checks == 0 && p.edits == 1:
		if flags, ok := p.addedFlags(call); ok {
			if call.manager == "npm" && !slices.Contains(p.Command, "--") {
				flags = append([]string{"--"}, flags...)
			}
			argv := slices.Clone(p.Command)
			// "pnpm test" takes the flags for its own.
			if at := slices.Index(argv, call.name); call.manager == "pnpm" && at > 0 && !command.Has(argv, "run", "run-script") {
				argv = slices.Insert(argv, at, "run")
			}
			return append(argv, flags...)
		}
	}
	if p.checks > 0 && p.Scratch == "" {
		line = fmt.Sprintf(`%s; status=$?; if [ -s %[2]s ]; then cat %[2]s; exit 1; fi; exit $status`, line, p.failedSteps())
	}
	p.plan.Env = p.scriptEnv(call)
	if layout.Has(p.Project.Files, ".pnp.cjs") || layout.IsBelow(p.Project.Files, ".pnp.cjs") {
		return slices.Concat(call.prefix, []string{"yarn", "exec", "sh", "-c", line})
	}
	if call.manager == "bun" { // it stands in for a missing node
		return slices.Concat(call.prefix, []string{"bun", "run", "sh", "-c", line})
	}
	return slices.Concat(call.prefix, []string{"sh", "-c", line})
}

// addedFlags returns what the plan adds to a script that is a single runner, if it only adds.
func (p *planner) addedFlags(call scriptCall) ([]string, bool) {
	line := p.lineOf(call)
	steps := command.Parse(line)
	if len(steps) != 1 || steps[0].End != len(line) {
		return nil, false
	}
	again := planner{PlanRequest: p.PlanRequest, configs: p.configs}
	own := steps[0].Words
	words, ok := again.runner(steps[0])
	if !ok || len(words) <= len(own) || !slices.Equal(words[:len(own)], own) {
		return nil, false
	}
	return words[len(own):], true
}

// scriptEnv is what a package manager gives its scripts.
func (p *planner) scriptEnv(call scriptCall) []string {
	var bins []string
	for dir := p.Project.Dir; dir != path.Dir(dir); dir = path.Dir(dir) {
		bins = append(bins, path.Join(dir, "node_modules/.bin"))
	}
	env := []string{
		"PATH=" + strings.Join(append(bins, "$PATH"), ":"), "INIT_CWD=" + p.Project.Dir, "npm_lifecycle_event=" + call.name,
		"npm_package_name=" + p.manifest.Name, "npm_package_version=" + p.manifest.Version,
	}
	for line := range strings.Lines(p.Project.Files[".npmrc"]) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "node-options" {
			env = append(env, "NODE_OPTIONS="+strings.Trim(value, "\"' \r\n"))
		}
	}
	return env
}

// failedSteps is the file, spelt for the shell, in which failed checks are noted.
func (p *planner) failedSteps() string { return spell(path.Join(p.Temp, "failed-steps")) }

func spell(words ...string) string { return command.Step{}.Spell(words) }
