package python

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/lazy"
	"github.com/verdict/verdict/plugins/internal/mix"
)

// settings holds the words of each of pytest's options.
type settings map[string][]string

// configOf reads the file that pytest would take in the project's folder, or returns nil.
func configOf(files map[string]string) settings {
	for _, name := range []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
		read := readINI
		if path.Ext(name) == ".toml" {
			read = readTOML
		}
		if config := read(layout.Text(files, name)); config != nil {
			return config
		}
		if layout.Has(files, name) && strings.Contains(name, "pytest") {
			return settings{}
		}
	}
	return nil
}

func readTOML(text string) settings {
	var file struct {
		Pytest map[string]any
		Tool   struct{ Pytest map[string]any }
	}
	if toml.Unmarshal([]byte(text), &file) != nil && strings.Contains(text, "[tool.pytest") {
		return settings{} // pytest will say what is wrong with it
	}
	table := file.Pytest
	if table == nil {
		table = file.Tool.Pytest
	}
	if options, ok := table["ini_options"].(map[string]any); ok {
		table = options
	}
	if table == nil && !strings.Contains(text, "[tool.pytest") {
		return nil
	}
	config := settings{}
	for key, value := range table {
		switch value := value.(type) {
		case string:
			config[key] = words(value)
		case []any:
			for _, item := range value {
				if word, ok := item.(string); ok {
					config[key] = append(config[key], word)
				}
			}
		}
	}
	return config
}

func readINI(text string) settings {
	section := mix.Split(text, func(name string) bool { return name == "pytest" || name == "tool:pytest" }).Tests
	if section == "" {
		return nil
	}
	config, key := settings{}, ""
	for line := range strings.Lines(section) {
		if !strings.ContainsAny(line[:1], " \t\r\n#") {
			key, line, _ = strings.Cut(line, "=")
			key = strings.TrimSpace(key)
		}
		config[key] = append(config[key], words(line)...)
	}
	return config
}

func words(text string) []string {
	var all []string
	for _, step := range command.Parse(text) {
		all = append(all, step.Words...)
	}
	return all
}

var (
	pluginList = lazy.Regexp(`(?m)^\s*pytest_plugins\b[^=\n]*=\s*(\[[^\]]*|\([^)]*|.*)`)
	moduleName = lazy.Regexp(`["']([\w.]+)["']`)
)

// pluginFiles matches the modules that -p and pytest_plugins name, other than a
// plugin that the project publishes, which is its code under test.
func pluginFiles(files map[string]string, args []string) []string {
	modules := command.Values(args, "-p")
	for file, text := range files {
		if path.Base(file) != "conftest.py" {
			continue
		}
		for _, list := range pluginList().FindAllStringSubmatch(text, -1) {
			for _, name := range moduleName().FindAllStringSubmatch(list[1], -1) {
				modules = append(modules, name[1])
			}
		}
	}
	modules = slices.DeleteFunc(modules, func(module string) bool {
		published := mention(files, "pytest11") && (mention(files, `= "`+module+`"`) || mention(files, "= "+module))
		return published || strings.HasPrefix(module, "no:")
	})
	var globs []string
	for _, module := range layout.Set(modules) {
		globs = append(globs, "{,src/,tests/,test/}"+layout.Literal(strings.ReplaceAll(module, ".", "/"))+"{.py,/__init__.py}")
	}
	return globs
}
