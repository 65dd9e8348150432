package linting

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// unknownSteps is a script's Steps if one of them may stop others that cannot be read or rewritten.
const unknownSteps = -1

// hidesSteps reports whether shell code starts a task runner whose tasks are not read, or a script whose path is computed.
func hidesSteps(code string) bool {
	runners := []string{
		"tox", "nox", "poe", "invoke", "inv", "doit", "just", "task", "mise", "pixi", "rake", "mage", "gulp", "grunt", "nps", "wireit", "moon",
		"lefthook", "earthly", "gradle", "mvn", "sbt", "makers",
	}
	return slices.ContainsFunc(command.Parse(code), func(step command.Step) bool {
		isComputed := func(file string) bool {
			return strings.Contains(file, "$") && (path.Ext(file) == ".sh" || command.Find(step.Words, "make", "gmake") >= 0)
		}
		words := step.Words
		return command.Find(words, runners...) >= 0 || taskOf(words, "hatch") == "fmt" || taskOf(words, "cargo") == "make" ||
			slices.ContainsFunc(command.Scripts(words), isComputed)
	})
}

// taskOf returns what words ask a runner to run, less the environment that hatch takes in front of it.
func taskOf(words []string, runner string) string {
	at := command.Find(words, runner)
	if at < 0 {
		return ""
	}
	_, operands := command.Split(words[at+1:], "-e", "--env", "-p", "--project", "--venv", "-C", "--directory")
	for _, word := range operands {
		if _, task, hasEnvironment := strings.Cut(word, ":"); hasEnvironment && runner == "hatch" {
			return task
		} else if word != "run" && word != "env" && word[:min(1, len(word))] != "+" {
			return word
		}
	}
	return ""
}

// tomlManifest reads the scripts of Python's project managers. They are not rewritten,
// since each manager would want a new environment for the copy.
func tomlManifest(file sdk.File, calls []string) *sdk.Script {
	whole := layout.ReadTOML(file.Text)
	if whole == nil {
		return nil
	}
	s := &sdk.Script{InOwnFolder: true, Unstopped: file.Text}
	for _, runner := range []string{"hatch", "pdm", "poetry", "uv", "rye", "poe"} {
		var names []string
		for _, call := range calls {
			for _, step := range command.Parse(call) {
				names = append(names, taskOf(step.Words, runner))
			}
		}
		own := layout.Table(whole, "tool", runner)
		if path.Base(file.Path) == runner+".toml" {
			own = whole
		}
		for _, tasks := range taskTables(own) {
			addTasks(s, tasks, slices.Clone(names))
		}
		addTasks(s, layout.Table(whole, "project", "scripts"), names) // the project's own programs
	}
	return s
}

// addTasks adds the named tasks, and those that they name.
func addTasks(s *sdk.Script, tasks map[string]any, names []string) {
	left := maps.Clone(tasks)
	for ; len(names) > 0; names = names[1:] {
		task, isNamed := left[names[0]]
		if !isNamed {
			continue
		}
		delete(left, names[0])
		names = append(names, "pre_"+names[0], "post_"+names[0])
		for _, line := range commandsOf(task) {
			first, _, _ := strings.Cut(line, " ")
			_, steps := unstop(line, line, "$?")
			callsFunction := line == first && strings.Contains(line, ":")
			if isSecond := s.Code != ""; isSecond || steps != 1 || callsFunction || hidesSteps(line) {
				s.Steps = unknownSteps
			}
			s.Code, names = s.Code+line+"\n", append(names, first)
		}
	}
}

// commandsOf reads a task that is a line, a list of tasks, or a table that holds one.
func commandsOf(task any) (lines []string) {
	switch task := task.(type) {
	case string:
		return []string{task}
	case []any:
		for _, step := range task {
			lines = append(lines, commandsOf(step)...)
		}
	case map[string]any:
		if _, isOneCommand := task["cmd"].([]any); isOneCommand {
			return []string{strings.Join(commandsOf(task["cmd"]), " ")}
		}
		return commandsOf([]any{task["cmd"], task["shell"], task["call"], task["script"], task["composite"], task["chain"], task["sequence"]})
	}
	return lines
}

// taskTables finds a tool's tasks at any depth, since each of hatch's environments has its own.
func taskTables(value any) (found []map[string]any) {
	table := layout.Table(value)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if tasks, isTable := table[key].(map[string]any); isTable && (strings.HasSuffix(key, "scripts") || key == "tasks") {
			found = append(found, tasks)
		} else {
			found = append(found, taskTables(table[key])...)
		}
	}
	return found
}
