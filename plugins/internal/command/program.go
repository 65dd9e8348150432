// Package command reads test commands as people write them: with launchers in
// front, flags in either form, and shell lines around them.
package command

import (
	"path"
	"slices"
	"strings"
)

// Name returns the name of the program that a word names.
func Name(word string) string {
	name := path.Base(word)
	for _, ext := range []string{".js", ".mjs", ".cjs", ".exe"} {
		name = strings.TrimSuffix(name, ext)
	}
	if strings.HasPrefix(name, "python") && strings.Trim(name[len("python"):], "0123456789.") == "" {
		return "python"
	}
	return name
}

// Find returns the index of the word that names one of the programs, if words
// run it directly or through launchers such as npx and "uv run". Otherwise it is -1.
func Find(words []string, programs ...string) int {
	launchers := []string{
		"env", "cross-env", "time", "timeout", "nice", "xvfb-run", "exec", "run", "dotenv",
		"npx", "npm", "pnpm", "yarn", "bun", "bunx", "node", "tsx", "ts-node", "c8", "nyc",
		"python", "uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "coverage", "bundle",
	}
	valued := []string{
		"-r", "--require", "--import", "--loader", "--reporter", "--lines", "--branches", "--functions", "--statements",
		"-W", "-X", "--with", "--extra", "--group", "--python", "--source", "--rcfile", "-u", "-e",
	}
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case slices.Contains(valued, word):
			i++
		case strings.HasPrefix(word, "-"), strings.Contains(word, "="), i > 0 && words[i-1] == "timeout":
		case slices.Contains(programs, Name(word)):
			return i
		case !slices.Contains(launchers, Name(word)):
			return -1
		}
	}
	return -1
}

// Scripts returns the files that words run: as the program, as an interpreter's
// script or as a makefile. A file that is only an argument is not among them.
func Scripts(words []string) []string {
	if at := Find(words, "make", "gmake"); at >= 0 {
		return makefiles(words[at+1:])
	}
	if Find(words, "just") >= 0 {
		return []string{"justfile", "Justfile", ".justfile"}
	}
	if Find(words, "task") >= 0 {
		return []string{"Taskfile.yml", "Taskfile.yaml"}
	}
	interpreters := []string{"sh", "bash", "dash", "zsh", "source", ".", "node", "tsx", "ts-node", "python", "ruby", "perl", "php", "lua"}
	if at := Find(words, interpreters...); at >= 0 {
		return interpreted(words[at+1:])
	}
	for _, word := range words {
		if strings.Contains(word, "/") && Find(words, Name(word)) >= 0 {
			return []string{word}
		}
	}
	return nil
}

func interpreted(args []string) []string {
	_, operands := Split(args, "-r", "--require", "--import", "--loader", "-W", "-X", "-o")
	if len(operands) == 0 {
		return nil
	}
	options, _ := Cut(args, operands[0])
	if Has(options, "-m", "-c", "--test", "--check", "--eval") {
		return nil
	}
	return operands[:1]
}

func makefiles(args []string) []string {
	files := Values(args, "-f", "--file")
	if files == nil {
		files = []string{"Makefile", "makefile", "GNUmakefile"}
	}
	dir := path.Join(Values(args, "-C", "--directory")...)
	for i, file := range files {
		files[i] = path.Join(dir, file)
	}
	return files
}

// Subcommand returns the index of the word that follows one of the programs, if it is this one. Otherwise it is -1.
func Subcommand(words []string, name string, programs ...string) int {
	if at := Find(words, programs...) + 1; at > 0 && at < len(words) && words[at] == name {
		return at
	}
	return -1
}
