package python

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
)

// settings holds the words of each of pytest's options.
type settings map[string][]string

// configOf reads the file that pytest would take in the project's folder, or returns nil.
func configOf(files map[string]string) settings {
	for _, name := range []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
		section := pytestSection(name, layout.Text(files, name))
		if section == nil && (!layout.Has(files, name) || !strings.Contains(name, "pytest")) {
			continue
		}
		config := settings{}
		for key, value := range section {
			config[key] = layout.Strings(value)
			if line, isLine := value.(string); isLine {
				config[key] = words(line)
			}
		}
		return config
	}
	return nil
}

// pytestSection returns nil if a file has none.
func pytestSection(name, text string) table {
	if path.Ext(name) != ".toml" {
		for name, section := range iniSections(text, "\n") {
			if name == "pytest" || name == "tool:pytest" {
				return section
			}
		}
		return nil
	}
	file := layout.ReadTOML(text)
	for _, keys := range [][]string{{"pytest"}, {"tool", "pytest", "ini_options"}, {"tool", "pytest"}} {
		if section := layout.Table(file, keys...); section != nil {
			return section
		}
	}
	if strings.Contains(text, "[tool.pytest") {
		return table{} // pytest will say what is wrong with the file
	}
	return nil
}

// iniSections yields an INI file's sections in order. The lines of a value are joined by the separator.
func iniSections(text, separator string) iter.Seq2[string, table] {
	return func(yield func(string, table) bool) {
		for _, part := range strings.Split("\n"+text, "\n[")[1:] {
			header, body, _ := strings.Cut(part, "\n")
			section, key := table{}, ""
			for line := range strings.Lines(body) {
				switch trimmed := strings.TrimSpace(line); {
				case trimmed == "", scan.Starts(trimmed, "#", ";"):
				case scan.Starts(line, " ", "\t") && key != "":
					section[key] = fmt.Sprint(section[key], separator, trimmed)
				default:
					name, value, _ := strings.Cut(trimmed, "=")
					key = strings.TrimSpace(name)
					section[key] = strings.TrimSpace(value)
				}
			}
			if !yield(strings.TrimSpace(runlog.Between(header, "", "]")), section) {
				return
			}
		}
	}
}

func words(text string) (all []string) {
	for _, step := range command.Parse(text) {
		all = append(all, step.Words...)
	}
	return all
}

var (
	pluginList = scan.Regexp(`(?m)^\s*pytest_plugins\b[^=\n]*=\s*(\[[^\]]*|\([^)]*|.*)`)
	moduleName = scan.Regexp(`["']([\w.]+)["']`)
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
