package node

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/outline"
)

// config is a runner's settings, in JavaScript, JSON or YAML.
type config struct{ file, text string }

func runnerConfigs(files map[string]string, m manifest) []config {
	configs := []config{{"jest.config.json", string(m.Jest)}, {".mocharc.json", string(m.Mocha)}, {"ava.config.json", string(m.Ava)}}
	for file, text := range files {
		name := path.Base(file)
		if layout.Within(file, ".") && (strings.Contains(name, ".config.") || strings.HasPrefix(name, ".mocharc")) {
			configs = append(configs, config{file, text})
		}
	}
	return configs
}

// values returns the strings that are given to these keys, at any depth, but not
// those within an object that is given.
func (c config) values(keys ...string) []string {
	if ext := path.Ext(c.file); ext == ".yml" || ext == ".yaml" {
		return yamlValues(c.text, keys...)
	}
	code := outline.Scan(c.text, typeScript)
	if code == nil {
		return nil
	}
	var values []string
	for i, key := range code.Tokens {
		if !code.At(i+1).Is(":") || !slices.Contains(keys, strings.Trim(key.Text, `"'`)) {
			continue
		}
		for j := i + 2; j < len(code.Tokens); j++ {
			token := code.At(j)
			if token.Parent < key.Parent || (token.Parent == key.Parent && token.Is(",")) {
				break
			}
			if token.Is("{") {
				j = token.Match
			} else if token.Kind == outline.String {
				values = append(values, unquote(token.Text))
			}
		}
	}
	return values
}

// yamlValues reads top-level keys that hold a string or a list of strings.
func yamlValues(text string, keys ...string) (values []string) {
	var settings map[string]any
	_ = yaml.Unmarshal([]byte(text), &settings) // a broken file declares nothing
	for _, key := range keys {
		values = append(values, layout.Strings(settings[key])...)
	}
	return values
}

// setupFiles matches the files that the runners' settings load before the tests.
func setupFiles(configs []config) []string {
	var globs []string
	for _, c := range configs {
		modules := c.values("setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "snapshotSerializers")
		if strings.Contains(c.file, ".mocharc") || strings.Contains(c.file, "ava.config") {
			modules = append(modules, c.values("require", "file", "import")...)
		}
		for _, module := range c.values("testEnvironment", "testRunner", "testSequencer", "runner", "resolver", "environment") {
			if scan.Starts(module, ".", "<rootDir>") {
				modules = append(modules, module)
			}
		}
		globs = append(globs, moduleGlobs(path.Dir(c.file), modules)...)
	}
	return globs
}

// loadedBy matches the set-up files that a step's flags name.
func loadedBy(step command.Step) []string {
	if command.Find(step.Words, "node", "tsx", "jest", "vitest", "mocha", "_mocha", "tape", "ava", "bun") < 0 {
		return nil
	}
	words := step.Words
	for _, options := range command.Values(words, "NODE_OPTIONS") {
		words = slices.Concat(words, strings.Fields(strings.Trim(options, `"'`)))
	}
	return moduleGlobs(step.Dir, command.Values(words,
		"-r", "--require", "--import", "--preload", "--loader", "--file", "--config", "-c",
		"--setupFiles", "--setupFilesAfterEnv", "--globalSetup", "--test-global-setup"))
}

// moduleGlobs matches the files that modules may resolve to.
func moduleGlobs(dir string, modules []string) []string {
	var globs []string
	for _, module := range modules {
		if file := path.Join(dir, strings.TrimPrefix(module, "<rootDir>")); file != "." {
			globs = append(globs, layout.Literal(file)+"{,"+extension+",/index"+extension+"}")
		}
	}
	return globs
}
