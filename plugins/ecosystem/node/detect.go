package node

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	m := manifestOf(project.Files, "package.json")
	script := m.Scripts["test"]
	if script == "" || strings.Contains(script, "no test specified") {
		return detectBun(project.Files), nil
	}
	detection := &sdk.Detection{Commands: [][]string{{"npm", "test"}}}
	switch manager := managerOf(project.Files); manager {
	case "bun":
		detection.Commands = [][]string{{"bun", "run", "test"}, {"npm", "test"}}
	case "pnpm", "yarn":
		detection.Commands = [][]string{{manager, "test"}, {"npm", "test"}}
	}
	members, steps := membersOf(project.Files, m), command.Parse(script)
	if len(members) == 0 {
		return detection, nil
	}
	// Tested one by one, the members name their tests, and one's failure does not stop the rest.
	onlyDelegates := len(steps) == 1 && m.Scripts["pretest"]+m.Scripts["posttest"] == "" && testsEveryMember(steps[0])
	if onlyDelegates && slices.Contains(managers, steps[0].Words[0]) {
		return nil, nil
	}
	if slices.ContainsFunc(steps, testsEveryMember) {
		detection.Covers = members
	} else if slices.ContainsFunc(steps, runsWholeConfig) {
		detection.Covers = listedProjects(project.Files, m)
	}
	return detection, nil
}

// detectBun guesses that a package with no test script is tested by Bun's own runner, which needs none.
// In a workspace, that is left to each member.
func detectBun(files map[string]string) *sdk.Detection {
	if !layout.Has(files, "package.json") || managerOf(files) != "bun" || manifestOf(files, "package.json").Workspaces != nil {
		return nil
	}
	return &sdk.Detection{Commands: [][]string{{"bun", "test"}}, Guess: true}
}

// managerOf goes by the nearest folder that names a package manager or has its lock file.
func managerOf(files map[string]string) string {
	for _, dir := range layout.Set(slices.Concat([]string{"."}, layout.Above(files, "package.json"), layout.Above(files, "pnpm-lock.yaml"))) {
		named, _, _ := strings.Cut(manifestOf(files, path.Join(dir, "package.json")).PackageManager, "@")
		switch {
		case slices.Contains(managers, named):
			return named
		case layout.Has(files, path.Join(dir, "pnpm-lock.yaml"), path.Join(dir, "pnpm-workspace.yaml")):
			return "pnpm"
		case layout.Has(files, path.Join(dir, "bun.lock"), path.Join(dir, "bun.lockb")):
			return "bun"
		case layout.Has(files, path.Join(dir, "yarn.lock")):
			return "yarn"
		case layout.Has(files, path.Join(dir, "package-lock.json")):
			return "npm"
		}
	}
	return "npm"
}

// membersOf returns the globs of a workspace's members.
func membersOf(files map[string]string, m manifest) []string {
	listed := layout.Strings(m.Workspaces)
	if workspaces := layout.Table(m.Workspaces); workspaces != nil {
		listed = layout.Strings(workspaces["packages"])
	}
	return folderGlobs(append(listed, yamlValues(files["pnpm-workspace.yaml"], "packages")...))
}

// folderGlobs returns none if some are excluded, since testing a folder twice is better than missing one.
func folderGlobs(listed []string) (globs []string) {
	for _, glob := range listed {
		if strings.HasPrefix(glob, "!") {
			return nil
		}
		globs = append(globs, path.Clean(strings.TrimPrefix(glob, "<rootDir>/")))
	}
	return globs
}

func testsEveryMember(step command.Step) bool {
	words := step.Words
	if !slices.Contains(words, "test") || command.Has(words, "--filter", "-F", "--scope", "--since", "--ignore", "--exclude", "--include", "--affected", "--projects") {
		return false
	}
	if command.Find(words, "turbo", "lerna") >= 0 || slices.Contains(words, "run-many") {
		return true
	}
	return command.Find(words, managers...) >= 0 && command.Has(words, "--workspaces", "-ws", "--ws", "-r", "--recursive", "workspaces")
}

func runsWholeConfig(step command.Step) bool {
	at := command.Find(step.Words, "jest", "vitest")
	if at < 0 || command.Has(step.Words, "--project", "--selectProjects") {
		return false
	}
	_, operands := command.Split(command.Without(step.Words[at+1:], "run"))
	return len(operands) == 0
}

// listedProjects returns the folders that jest's or vitest's settings give as projects.
func listedProjects(files map[string]string, m manifest) []string {
	var listed []string
	for _, config := range runnerConfigs(files, m) {
		listed = append(listed, config.values("projects", "workspace")...)
	}
	return layout.Set(folderGlobs(listed))
}
