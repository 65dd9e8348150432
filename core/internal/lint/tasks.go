package lint

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// tasksNamed returns the scripts of a JSON manifest that the words name, and those that they name in turn.
func tasksNamed(manifest string, words []string) map[string]string {
	var defined struct{ Scripts, Tasks map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(manifest, "\ufeff")), &defined) // any other file defines none
	named, words := map[string]string{}, slices.Clone(words)
	for i := 0; i < len(words); i++ {
		for _, tasks := range []map[string]json.RawMessage{defined.Scripts, defined.Tasks} {
			for name, line := range tasks {
				isNamed, _ := path.Match(strings.TrimPrefix(words[i], "npm:"), name)
				if _, seen := named[name]; isNamed && !seen {
					named[name] = string(line)
					words = slices.Concat(words, []string{"pre" + name, "post" + name}, taskWords(string(line)))
				}
			}
		}
	}
	return named
}

// taskWords returns the words that follow a task runner in shell code. Its other
// words, such as "test" in "eslint src test", name no task.
func taskWords(script string) (words []string) {
	runners := []string{
		"npm", "pnpm", "yarn", "bun", "composer", "turbo", "nx", "nr", "run", "--run", "task",
		"npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently",
	}
	for step := range strings.FieldsFuncSeq(script, func(c rune) bool { return strings.ContainsRune("\n;&|", c) }) {
		fields := strings.FieldsFunc(step, func(c rune) bool { return strings.ContainsRune(" \t\r\"'\\()", c) })
		at := slices.IndexFunc(fields, func(word string) bool { return slices.Contains(runners, path.Base(word)) })
		if at >= 0 && !strings.HasPrefix(fields[0], "#") {
			words = append(words, fields[at+1:]...)
		}
	}
	return words
}

// recipes returns, as a shell script, the recipes of the targets among the words and of those that they need.
func recipes(makefile string, words []string) string {
	needs, lines := map[string][]string{}, map[string][]string{}
	var targets []string
	for line := range strings.Lines(strings.ReplaceAll(makefile, "\\\n", " ")) {
		if strings.HasPrefix(line, "\t") {
			for _, target := range targets {
				lines[target] = append(lines[target], strings.TrimLeft(strings.TrimSpace(line), "@-+"))
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		if head, prerequisites, isRule := strings.Cut(line, ":"); isRule {
			targets = strings.Fields(head)
			for _, target := range targets {
				needs[target] = append(needs[target], strings.Fields(prerequisites)...)
			}
		}
	}
	var script []string
	for queue := slices.Clone(words); len(queue) > 0; queue = queue[1:] {
		target := queue[0]
		for _, line := range lines[target] {
			if _, goals, isNested := strings.Cut(line, "$(MAKE) "); isNested {
				queue = append(queue, strings.Fields(goals)...)
			}
			script = append(script, strings.NewReplacer("$(MAKE)", "make", "$$", "$").Replace(line))
		}
		queue = append(queue, needs[target]...)
		delete(lines, target)
		delete(needs, target)
	}
	return strings.Join(script, "\n")
}
