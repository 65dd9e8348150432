package python

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

//go:embed checkers_mypy.py
var mypyDriver string

// notShipped matches the tests and the tools' own files, which few projects hold to their settings.
const notShipped = `(^|/)((tests?|e2e|testdata|venv)/|(test_[^/]*|[^/]*_test|tests|conftest)\.py$)|^(setup|noxfile)\.py$`

const ignoreMissing = "ignore_missing_imports"

func mypy(files map[string]string, file string, settings table) sdk.Checker {
	dir := path.Dir(file)
	c, own := checkerIn(files, dir, "mypy", "{mypy.ini,.mypy.ini,pyproject.toml,setup.cfg}"), packagesIn(files, dir)
	exclude := ""
	if settings["files"] == nil && settings["packages"] == nil && settings["modules"] == nil {
		exclude = strings.Join(append(projectsBelow(files, dir), notShipped), "|")
	}
	c.Command = []string{"python3", "-I", "-c", mypyDriver, exclude, path.Ext(file), demandingOwn(files, file, own)}
	c.Format, c.Blocking, c.Lacking = "lines", []string{"syntax"}, []string{"import", "import-*", "no-untyped-*", "untyped-*"}
	c.Demands, c.Exemptions = strictness(settings, "", func(name, scope string) effect {
		switch {
		case scan.Starts(name, "strict", "disallow_", "warn_", "check_", "no_implicit_", "extra_checks", "enable_error_code", "files", "packages", "modules"):
			return tightens
		case scan.Starts(name, "allow_", "implicit_", "ignore_errors", "disable_error_code", "exclude", "follow_imports", "always_"):
			return loosens
		// To ignore another's module that has no types is how a new dependency is brought in.
		case name == ignoreMissing && slices.ContainsFunc(modulesIn(strings.TrimPrefix(scope, " for ")), isWithin(own)):
			return loosens
		}
		return neither
	})
	return c
}

// modulesIn splits the scope of an override.
func modulesIn(scope string) []string {
	return strings.FieldsFunc(scope, func(c rune) bool { return strings.ContainsRune("[], ", c) })
}

func isWithin(packages []string) func(module string) bool {
	return func(module string) bool {
		top, _, _ := strings.Cut(module, ".")
		return top == "*" || slices.Contains(packages, top)
	}
}

// packagesIn names the packages that are a project's own.
func packagesIn(files map[string]string, dir string) (names []string) {
	for file := range files {
		if doublestar.MatchUnvalidated(path.Join(layout.Literal(dir), "{,src/}*/__init__.py"), file) {
			names = append(names, path.Base(path.Dir(file)))
		}
	}
	return layout.Set(names)
}

// projectsBelow gives a regular expression for each folder that has settings, and so a run, of its own.
func projectsBelow(files map[string]string, dir string) (patterns []string) {
	for file := range files {
		below := path.Dir(file)
		if path.Ext(file) == ".py" || below == dir || !layout.Within(below, dir) {
			continue
		}
		if _, settings := mypySettings(files, below); settings != nil {
			patterns = append(patterns, "^"+regexp.QuoteMeta(strings.TrimPrefix(below, dir+"/"))+"/")
		}
	}
	return layout.Set(patterns)
}

// demandingOwn rewrites settings that ignore every missing import, so that one of the project's
// own modules is still missed. For other settings it returns "".
func demandingOwn(files map[string]string, file string, own []string) string {
	_, settings := mypySettings(files, path.Dir(file))
	if settings[ignoreMissing] == nil {
		return ""
	}
	text := layout.Text(files, file)
	overrides, _ := settings["overrides"].([]any)
	for _, name := range own {
		hasSay := func(override any) bool {
			section := layout.Table(override)
			return section[ignoreMissing] != nil && slices.Contains(modulesIn(scopeOf(section)), name+".*")
		}
		if !slices.ContainsFunc(overrides, hasSay) {
			overrides = append(overrides, table{"module": name + ".*", ignoreMissing: false})
			text = withSetting(text, "[mypy-"+name+".*]", ignoreMissing+" = False")
		}
	}
	if path.Ext(file) != ".toml" {
		return text
	}
	settings["overrides"] = overrides
	rewritten, _ := toml.Marshal(table{"tool": table{"mypy": settings}}) // it was just decoded
	return string(rewritten)
}

// withSetting adds a line to an INI file's section, which may not come twice.
func withSetting(text, header, line string) string {
	if !strings.Contains(text, "\n"+header) {
		text += "\n" + header
	}
	return strings.Replace(text, "\n"+header, "\n"+header+"\n"+line+"\n", 1)
}

// mypySettings reads the file that mypy would take in a folder. Its settings are nil if there is none.
func mypySettings(files map[string]string, dir string) (file string, settings table) {
	for _, name := range []string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"} {
		file = path.Join(dir, name)
		settings = mypySections(layout.Text(files, file))
		if name == "pyproject.toml" {
			settings = toolSettings(files, dir, "mypy")
		}
		if settings != nil {
			return file, settings
		}
	}
	return "", nil
}

// mypySections gives an INI file's sections the form that they have in TOML.
func mypySections(text string) (settings table) {
	var overrides []any
	for name, section := range iniSections(text, "") {
		if module, isOverride := strings.CutPrefix(name, "mypy-"); isOverride {
			section["module"] = module
			overrides = append(overrides, section)
		} else if name == "mypy" {
			settings = section
		}
	}
	if settings != nil {
		settings["overrides"] = overrides
	}
	return settings
}
