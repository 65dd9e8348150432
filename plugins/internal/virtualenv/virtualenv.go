// Package virtualenv lists the ways to start a program in a Python project's own environment.
package virtualenv

import (
	"path"

	"github.com/verdict/verdict/plugins/internal/layout"
)

// Clues are the files that tell which manager a project has.
var Clues = []string{"uv.lock", "poetry.lock", "pdm.lock", "Pipfile"}

// Commands come best first. Each shows by its first word whether it works.
func Commands(files map[string]string, program string) [][]string {
	commands := [][]string{{".venv/bin/" + program}, {"venv/bin/" + program}}
	if dir, found := UvWorkspace(files); found {
		python := []string{path.Join(dir, ".venv/bin/python")}
		if program != "python" {
			python = append(python, "-m", program)
		}
		commands = append(commands, python)
	}
	for _, manager := range [][2]string{{"poetry.lock", "poetry"}, {"Pipfile", "pipenv"}, {"pdm.lock", "pdm"}} {
		if layout.Has(files, manager[0]) {
			commands = append(commands, []string{manager[1], "run", program})
		}
	}
	return commands
}

// Python lists the ways to start Python with these arguments. The last is the one on PATH.
func Python(files map[string]string, args ...string) (commands [][]string) {
	for _, python := range append(Commands(files, "python"), []string{"python3"}) {
		commands = append(commands, append(python, args...))
	}
	return commands
}

// UvWorkspace returns the folder, the project's or one above it, in which uv keeps the environment.
func UvWorkspace(files map[string]string) (dir string, found bool) {
	if above := layout.Above(files, "uv.lock"); above != nil && !layout.Has(files, "uv.lock") {
		return above[0], true
	}
	return ".", layout.Has(files, "uv.lock")
}
