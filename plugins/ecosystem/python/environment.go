package python

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// A manager may keep a project's environment outside it, under a name that it makes from the
// project's path. It would find none for a copy, so it is asked where that is, and then told.
type manager struct {
	program string
	clue    string // a file that its projects have
	locate  func(args []string) string
	use     func(environment, scratch string) []string
}

func activate(environment, _ string) []string { return []string{"VIRTUAL_ENV=" + environment} }

var managers = []manager{
	{"poetry", "poetry.lock", func([]string) string { return "poetry env info --path" }, activate},
	{"pipenv", "Pipfile", func([]string) string { return "pipenv --venv" }, activate},
	{"pdm", "pdm.lock", func([]string) string { return `dirname "$(dirname "$(pdm info --python)")"` }, func(environment, scratch string) []string {
		return []string{"PDM_PYTHON=" + path.Join(environment, "bin/python"), "PDM_LOG_DIR=" + path.Join(scratch, "pdm"), "PDM_CHECK_UPDATE=false"}
	}},
	{"hatch", "hatch.toml", locateHatch, func(environment, scratch string) []string {
		return []string{"HATCH_ENV_TYPE_VIRTUAL_PATH=" + environment, "HATCH_DATA_DIR=" + path.Join(scratch, "hatch")}
	}},
}

// locateHatch finds the environment of "hatch test", "hatch -e NAME run ..." or "hatch run NAME:...".
func locateHatch(args []string) string {
	_, operands := command.Split(args, "-e", "--env")
	name := cmp.Or(strings.Join(command.Values(args, "-e", "--env"), ""), "default")
	if len(operands) > 0 && operands[0] == "test" {
		name = "hatch-test"
	} else if len(operands) > 1 && strings.Contains(operands[1], ":") {
		name, _, _ = strings.Cut(operands[1], ":")
	}
	return command.Step{}.Spell([]string{"hatch", "env", "find", name})
}

// useEnvironment has an experiment run in a copy of the environment that the command's manager keeps.
// Behind a script or a makefile, which may start any of them, the project's files say which.
func useEnvironment(req *sdk.PlanRequest, isHidden bool) (ask, env []string) {
	var args []string
	at := slices.IndexFunc(managers, func(m manager) bool {
		return slices.ContainsFunc(command.Steps(req.Command), func(step command.Step) bool {
			i := command.Find(step.Words, m.program)
			args = step.Words[i+1:]
			return i >= 0
		})
	})
	if at < 0 && isHidden {
		at, args = slices.IndexFunc(managers, func(m manager) bool { return uses(req.Project.Files, m) }), nil
	}
	switch {
	case at < 0:
		return nil, nil
	case req.Answer != "":
		return nil, managers[at].use(req.Answer, req.Scratch)
	}
	// A manager may name the system's Python, or environments that it has yet to make.
	const firstVirtual = ` | while read -r folder; do if [ -f "$folder/pyvenv.cfg" ]; then echo "$folder"; break; fi; done`
	return []string{"sh", "-c", managers[at].locate(args) + firstVirtual}, nil
}

func uses(files map[string]string, m manager) bool {
	return layout.Has(files, m.clue) || m.program == "hatch" && mention(files, "[tool.hatch.envs")
}

// hatchTests returns the command that starts pytest in the environment which Hatch's settings give it, or nil.
func hatchTests(files map[string]string) []string {
	envs := map[string]any{}
	maps.Copy(envs, layout.Table(layout.ReadTOML(layout.Text(files, "pyproject.toml")), "tool", "hatch", "envs"))
	maps.Copy(envs, layout.Table(layout.ReadTOML(layout.Text(files, "hatch.toml")), "envs"))
	for _, name := range []string{"default", "test", "tests"} {
		if strings.Contains(fmt.Sprint(envs[name]), "pytest") {
			return []string{"hatch", "-e", name, "run", "pytest"}
		}
	}
	if envs["hatch-test"] != nil {
		return []string{"hatch", "test"}
	}
	return nil
}
