package linting

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// manifest reads the scripts or tasks of a JSON file, as npm, Composer and Deno have them.
func manifest(text, calls string) *sdk.Script {
	var whole map[string]json.RawMessage
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &whole) != nil {
		return nil
	}
	s := &sdk.Script{InOwnFolder: true, Unstopped: text}
	isKnown := true
	for _, key := range []string{"scripts", "tasks"} {
		var tasks map[string]json.RawMessage
		if json.Unmarshal(whole[key], &tasks) != nil {
			continue
		}
		for _, name := range tasksNamed(tasks, taskWords(calls)) {
			code := strings.Join(linesOf(tasks[name]), "\n")
			_, steps := unstop(code, code, "$?")
			s.Code, s.Steps = s.Code+"# "+name+"\n"+cmp.Or(code, ": "+command.Quote(string(tasks[name])))+"\n", s.Steps+steps
			// A list and an object are not rewritten.
			isKnown = isKnown && len(linesOf(tasks[name])) == 1 && !hidesSteps(code)
		}
		// All are rewritten, since another package's task may name any of them.
		for name, task := range tasks {
			if lines := linesOf(task); len(lines) == 1 {
				tasks[name], _ = json.Marshal(unstopTask(lines[0]))
			}
		}
		rewritten, _ := json.Marshal(tasks) // it was just decoded
		s.Unstopped = strings.Replace(s.Unstopped, string(whole[key]), string(rewritten), 1)
	}
	if !isKnown {
		s.Steps = unknownSteps
	}
	return s
}

// linesOf reads a task that is one line, or a list of them.
func linesOf(task json.RawMessage) []string {
	var lines []string
	if json.Unmarshal(task, &lines) != nil && json.Unmarshal([]byte("["+string(task)+"]"), &lines) != nil {
		return nil
	}
	return lines
}

// unstopTask keeps the arguments that a caller adds for the task's last step. Composer's calls start with "@".
func unstopTask(line string) string {
	for _, code := range []string{line + ` "$@"`, line} {
		if unstopped, steps := unstop(code, code, "$?"); steps > 0 && !strings.HasPrefix(line, "@") {
			return "sh -c " + command.Quote(unstopped) + " sh"
		}
	}
	return line
}

// tasksNamed lists the tasks that the words name, and those that these name in turn.
func tasksNamed(tasks map[string]json.RawMessage, words []string) []string {
	named := map[string]bool{}
	for i := 0; i < len(words); i++ {
		for name, line := range tasks {
			if layout.Matches(strings.TrimPrefix(words[i], "npm:"), name) && !named[name] {
				named[name] = true
				words = slices.Concat(words, []string{"pre" + name, "post" + name}, taskWords(string(line)))
			}
		}
	}
	return slices.Sorted(maps.Keys(named))
}

// taskWords returns the words that follow a task runner in shell code. Its other
// words, such as "test" in "eslint src test", name no task.
func taskWords(script string) (words []string) {
	runners := []string{
		"npm", "pnpm", "yarn", "bun", "composer", "turbo", "nx", "nr", "run", "--run", "task",
		"npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently",
	}
	for _, fields := range roughSteps(script) {
		at := slices.IndexFunc(fields, func(word string) bool { return slices.Contains(runners, path.Base(word)) })
		if at >= 0 && !strings.HasPrefix(fields[0], "#") {
			words = append(words, fields[at+1:]...)
		}
	}
	return words
}

// roughSteps lists each step's words. Unlike command.Parse it also looks inside quotes, and takes code that is not valid shell.
func roughSteps(code string) (steps [][]string) {
	for step := range strings.FieldsFuncSeq(code, func(c rune) bool { return strings.ContainsRune("\n;&|", c) }) {
		steps = append(steps, strings.FieldsFunc(step, func(c rune) bool { return strings.ContainsRune(" \t\r\"'\\()", c) }))
	}
	return steps
}
