package suite

import (
	"path/filepath"
	"slices"
	"strings"
)

// plan is a command as it is run.
type plan struct {
	argv    []string
	results string // a file that the added flags make it write, if any
}

// askForDetail adds the flags that make a known runner name every test, so that
// runs can be compared test by test. A command that hides its runner, such as
// make or a shell line, is left alone. temp is a folder for the runner's files.
func askForDetail(argv []string, dir, temp string, coverage bool) plan {
	words, separator := argv, []string(nil)
	if isScriptCall(argv) {
		script := testScript(dir)
		if strings.ContainsAny(script, "&|;<>`(") {
			return plan{argv: argv}
		}
		if words = append(strings.Fields(script), argv...); argv[0] == "npm" && !slices.Contains(argv, "--") {
			separator = []string{"--"}
		}
	}
	var flags []string
	results := filepath.Join(temp, "results.json")
	switch runnerOf(words) {
	case "go":
		return plan{argv: goTest(argv, coverage)}
	case "pytest":
		flags, results = []string{"--verbosity=1", "-rfE", "-o", "console_output_style=classic"}, ""
		if !slices.Contains(words, "no:cacheprovider") {
			flags = append(flags, "-o", "cache_dir="+temp)
		}
	case "jest":
		flags = []string{"--json", "--outputFile=" + results}
	case "vitest":
		flags = []string{"--reporter=default", "--reporter=json", "--outputFile.json=" + results}
	}
	if flags == nil || hasFlag(words, "--json", "--outputFile") || (!isScriptCall(argv) && slices.Contains(argv, "--")) {
		return plan{argv: argv}
	}
	if coverage && results != "" && !hasFlag(words, "--coverage") {
		flags = append(flags, "--coverage")
	} else if coverage && results == "" && !hasFlag(words, "--cov") {
		flags = append(flags, "--cov")
	}
	return plan{slices.Concat(argv, separator, flags), results}
}

func isScriptCall(argv []string) bool {
	if len(argv) < 2 || !slices.Contains([]string{"npm", "pnpm", "yarn"}, argv[0]) || hasFlag(argv, "-w", "--workspace", "--prefix", "-r", "--filter") {
		return false
	}
	return argv[1] == "test" || (len(argv) > 2 && argv[1] == "run" && argv[2] == "test")
}

// runnerOf returns the program that words run, looking past launchers such as
// npx and python -m.
func runnerOf(words []string) string {
	launchers := []string{"npx", "node", "pnpm", "yarn", "exec", "uv", "poetry", "pipenv", "run", "env", "cross-env"}
	for i, word := range words {
		switch name := strings.TrimSuffix(filepath.Base(word), ".js"); {
		case name == "go" && i == 0 && len(words) > 1 && words[1] == "test":
			return name
		case name == "jest" || name == "vitest" || name == "pytest":
			return name
		case !slices.Contains(launchers, name) && !strings.HasPrefix(name, "python") && !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			return ""
		}
	}
	return ""
}

func hasFlag(words []string, prefixes ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
	})
}

// goTest drops -v, with which a test's prints can pass for events, and turns
// off the cache, which does not know about scripts and programs that tests run.
func goTest(argv []string, coverage bool) []string {
	if filepath.Base(argv[0]) != "go" {
		return argv
	}
	head := 2
	if len(argv) > 3 && argv[2] == "-C" { // go insists on having this first
		head = 4
	}
	flags := []string{"-json"}
	if !hasFlag(argv, "-count") {
		flags = append(flags, "-count=1")
	}
	if coverage && !hasFlag(argv, "-cover") {
		flags = append(flags, "-cover")
	}
	end := slices.Index(argv, "-args")
	if end < head {
		end = len(argv)
	}
	own := slices.DeleteFunc(slices.Clone(argv[head:end]), func(word string) bool { return word == "-v" || word == "-json" })
	return slices.Concat(argv[:head], flags, own, argv[end:])
}

// Same reports whether two commands run the same tests.
func Same(a, b []string) bool {
	plain := func(argv []string) []string {
		if runnerOf(argv) == "" {
			return argv
		}
		return slices.DeleteFunc(slices.Clone(argv), func(word string) bool {
			return slices.Contains([]string{"-v", "-q", "-json", "--verbose", "-count=1"}, word)
		})
	}
	return slices.Equal(plain(a), plain(b))
}
