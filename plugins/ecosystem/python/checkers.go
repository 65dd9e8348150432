package python

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/plugins/internal/runlog"
	"github.com/verdict/verdict/sdk"
)

// table holds a type checker's settings. Each override for some modules or paths is a table in a list.
type table = map[string]any

// toolSettings returns a tool's section of a folder's pyproject.toml. It counts even if it is empty, or the file is broken.
func toolSettings(files map[string]string, dir, tool string) table {
	text := layout.Text(files, path.Join(dir, "pyproject.toml"))
	settings := layout.Table(layout.ReadTOML(text), "tool", tool)
	if settings == nil && runlog.Has(text, "\n[tool."+tool+"]") {
		return table{}
	}
	return settings
}

// checkers finds the folders that have settings for mypy or Pyright.
func checkers(_ context.Context, project *sdk.Project) (found []sdk.Checker, err error) {
	files := project.Files
	var dirs []string
	for file := range files {
		if path.Ext(file) != ".py" {
			dirs = append(dirs, path.Dir(file))
		}
	}
	for _, dir := range layout.Set(dirs) {
		if file, settings := mypySettings(files, dir); settings != nil {
			found = append(found, mypy(files, file, settings))
		}
		if settings := pyrightSettings(files, dir); settings != nil {
			found = append(found, pyright(files, dir, settings))
		}
	}
	return found, nil
}

// checkerIn prefers the project's own environment, and then a workspace's around it.
func checkerIn(files map[string]string, dir, program string, settingsFiles string) sdk.Checker {
	c := sdk.Checker{Program: program, Dir: dir, Path: []string{"$ANSWER/bin"}, Settings: []string{path.Join(layout.Literal(dir), settingsFiles)}}
	c.Path = append(c.Path, layout.ProgramFolders(dir)...)
	reach, own := layout.Literal(dir), files[path.Join(dir, "pyproject.toml")]
	if strings.Contains(own, "workspace") || strings.Contains(own, "../") {
		reach = "."
	}
	c.Covers = append(slices.Clone(c.Settings), path.Join(reach, "**/{*.py,*.pyi,*.lock,requirements*.txt,py.typed}"))
	return c
}

func pyright(files map[string]string, dir string, settings table) sdk.Checker {
	c := checkerIn(files, dir, "pyright", "{pyrightconfig.json,pyproject.toml}")
	c.Command, c.Format = []string{"pyright", "--outputjson"}, "pyright"
	c.Lacking = []string{"reportMissing{Imports,TypeStubs,ParameterType}", "reportUnknown*"}
	c.Demands, c.Exemptions = strictness(settings, "", func(name, _ string) effect {
		switch {
		case scan.Starts(name, "strict", "include", "analyzeUnannotated", "extends"):
			return tightens
		case scan.Starts(name, "exclude", "ignore"):
			return loosens
		case scan.Starts(name, "report", "typeCheckingMode") && !scan.Starts(name, "reportMissingTypeStubs"):
			return either
		}
		return neither
	})
	if settings["include"] == nil {
		c.Demands = append(c.Demands, "include all")
	}
	return c
}

func pyrightSettings(files map[string]string, dir string) table {
	file := path.Join(dir, "pyrightconfig.json")
	if !layout.Has(files, file) {
		return toolSettings(files, dir, "pyright")
	}
	settings := table{}
	layout.ReadSettings(layout.Text(files, file), &settings)
	return settings
}

// effect is what a setting does to what a checker finds, if it is turned on or given a value.
type effect int

const (
	neither effect = iota
	tightens
	loosens
	either // it sets a level
)

// strictness words the settings of a table, and of the overrides in it.
func strictness(settings table, scope string, effectOf func(name, scope string) effect) (demands, exemptions []string) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		values, isList := settings[name].([]any)
		if !isList {
			values = []any{settings[name]}
		}
		for _, value := range values {
			if override, isTable := value.(table); isTable {
				more, fewer := strictness(override, " for "+scopeOf(override), effectOf)
				demands, exemptions = append(demands, more...), append(exemptions, fewer...)
				continue
			}
			words, effect := fmt.Sprint(name, " = ", value, scope), effectOf(name, scope)
			isOff := slices.Contains([]string{"false", "0", "no", "off"}, strings.ToLower(fmt.Sprint(value)))
			if effect == either || (effect != neither && (effect == tightens) != isOff) {
				demands = append(demands, words)
			}
			if effect == either || (effect != neither && (effect == loosens) != isOff) {
				exemptions = append(exemptions, words)
			}
		}
	}
	return demands, exemptions
}

func scopeOf(override table) string {
	if root, isPyrights := override["root"]; isPyrights {
		return fmt.Sprint(root)
	}
	return fmt.Sprint(override["module"])
}
