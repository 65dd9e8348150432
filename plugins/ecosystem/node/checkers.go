package node

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

var compilers = []string{"tsc", "vue-tsc", "tsgo"}

// typeCheck is one way to run a compiler.
type typeCheck struct {
	dir, program string
	command      []string
	configs      []string // those that it is given
	calls        []string // of the compiler, if a package's script makes them
	builds       bool     // it builds the projects that those refer to
}

// checkers takes each package's own script for type checks, or else its tsconfig.json.
func checkers(_ context.Context, project *sdk.Project) (found []sdk.Checker, err error) {
	w := readTypedWorkspace(project.Dir, project.Files)
	var checks []typeCheck
	for _, dir := range slices.Sorted(maps.Keys(w.packages)) {
		if check, ok := w.scriptCheck(dir); ok {
			checks = append(checks, check)
		}
	}
	for _, file := range w.projectConfigs() {
		isChecked := slices.ContainsFunc(checks, func(c typeCheck) bool {
			return (c.calls != nil && c.dir == w.packageOf(file)) || slices.Contains(layout.Reach(c.configs, w.references), file)
		})
		if check, ok := w.configCheck(file); ok && !isChecked {
			checks = append(checks, check)
		}
	}
	for _, check := range checks {
		found = append(found, w.checker(check))
	}
	return found, nil
}

func (w typedWorkspace) isSolution(file string) bool {
	c := w.configs[file]
	return len(c.References) > 0 && c.Files != nil && len(c.Files)+len(c.Include) == 0
}

// packageOf returns the folder of the nearest package.json above a file, or else the root.
func (w typedWorkspace) packageOf(file string) string {
	dir := path.Dir(file)
	for ; dir != "."; dir = path.Dir(dir) {
		if _, isPackage := w.packages[dir]; isPackage {
			break
		}
	}
	return dir
}

// projectConfigs lists each package's topmost tsconfig.json, those with the most references first.
// One further down is mostly for an editor, and a base that names no file is only there to be extended.
func (w typedWorkspace) projectConfigs() (files []string) {
	isBase := map[string]bool{}
	for file := range w.configs {
		for _, base := range w.bases(file) {
			c := w.configs[base]
			isBase[base] = isBase[base] || (w.packageOf(base) != w.packageOf(file) && len(c.Files)+len(c.Include)+len(c.References) == 0)
		}
	}
	all := slices.DeleteFunc(slices.Sorted(maps.Keys(w.configs)), func(file string) bool { return path.Base(file) != "tsconfig.json" || isBase[file] })
	for _, file := range all {
		isBelow := func(other string) bool {
			return other != file && layout.Within(file, path.Dir(other)) && w.packageOf(other) == w.packageOf(file)
		}
		if !slices.ContainsFunc(all, isBelow) {
			files = append(files, file)
		}
	}
	built := map[string]int{}
	for _, file := range files {
		built[file] = len(layout.Reach([]string{file}, w.references))
	}
	slices.SortStableFunc(files, func(a, b string) int { return built[b] - built[a] })
	return files
}

// configCheck finds none for components that tsc cannot read: each new import of one would be an error.
func (w typedWorkspace) configCheck(file string) (typeCheck, bool) {
	check := typeCheck{dir: path.Dir(file), program: "tsc", configs: []string{file}}
	var needs []string
	for _, config := range layout.Reach(check.configs, w.references) {
		needs = append(needs, w.packages[w.packageOf(config)].needs()...)
	}
	if command.Has(needs, "vue", "vue-tsc") && command.Has(append(w.packages["."].needs(), needs...), "vue-tsc") {
		check.program = "vue-tsc"
	} else if command.Has(needs, "svelte", "astro", "nuxt", "@vitejs/plugin-vue") {
		return check, false
	}
	check.command = []string{check.program, "--noEmit"}
	// Only a build brings the declarations of the projects that it refers to up to date.
	if len(w.configs[file].References) > 0 {
		check.command, check.builds = []string{check.program, "--build", "--force"}, true
	}
	return check, true
}

func (w typedWorkspace) checker(check typeCheck) sdk.Checker {
	c := sdk.Checker{
		Program: check.program, Dir: check.dir, Command: w.afterBuilds(check), Format: "tsc",
		Blocking: []string{
			"TS100?", "TS101[0-2]", "TS1068", "TS11{09,10}", "TS11[2-4]?", "TS116[01]", "TS118[015]", "TS1351", "TS138[12]", "TS14[34]?", "TS1472", // of syntax
			"TS170{02,08,14,15}", "TS2657", // of JSX
			"TS5???", "TS630?", "TS2688", // of options, and missing libraries
		},
		// Modules and a runner's globals that have no types, and an implicit any.
		Lacking: []string{"TS2307", "TS258[0-4]", "TS259[1-3]", "TS2875", "TS2882", "TS70{06,16,26,31}"},
	}
	for up := range w.systemDepth + strings.Count(check.dir, "/") + 2 {
		c.Path = append(c.Path, strings.Repeat("../", up)+"node_modules/.bin")
	}
	c.Demands = worded("`", check.calls, "` in "+path.Join(check.dir, "package.json"))
	configs := layout.Reach(check.configs, func(file string) []string { return append(w.references(file), w.bases(file)...) })
	for _, file := range configs {
		demands, exemptions := w.configs[file].strictness()
		c.Demands = append(c.Demands, worded("", demands, " in "+file)...)
		c.Exemptions = append(c.Exemptions, worded("", exemptions, " in "+file)...)
		c.Settings = append(c.Settings, layout.Literal(file))
	}
	c.Covers = []string{"**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,json}", "**/{pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb}"}
	for _, dir := range w.unrelatedMembers(check.dir, configs) {
		c.Covers = append(c.Covers, "!"+layout.Literal(dir)+"/**")
	}
	return c
}

// unrelatedMembers lists the folders of the workspace's members that a check cannot reach: not as a
// dependency, and not by a path in its settings.
func (w typedWorkspace) unrelatedMembers(dir string, configs []string) (unrelated []string) {
	if !w.hasMembers {
		return nil
	}
	places, used := []string{dir}, []string{w.packageOf(dir + "/tsconfig.json")}
	for _, file := range configs {
		c := w.configs[file]
		base := strings.Join(layout.Strings(c.CompilerOptions["baseUrl"]), "")
		for _, glob := range slices.Concat(c.Files, c.Include, layout.Strings(c.CompilerOptions["paths"])) {
			fixed, _, _ := strings.Cut(glob, "*")
			places = append(places, path.Join(path.Dir(file), fixed), path.Join(path.Dir(file), base, fixed))
		}
		// The root's own dependencies are its tools, or all of its members.
		if home := w.packageOf(file); home != "." {
			used = append(used, home)
		}
	}
	places = append(places, slices.DeleteFunc(layout.Reach(used, w.membersNeeded), func(folder string) bool { return folder == "." })...)
	for _, member := range slices.Sorted(maps.Keys(w.packages)) {
		if !slices.ContainsFunc(places, func(place string) bool { return layout.Within(place, member) || layout.Within(member, place) }) {
			unrelated = append(unrelated, member)
		}
	}
	return unrelated
}

func (w typedWorkspace) membersNeeded(dir string) (folders []string) {
	for _, name := range w.packages[dir].needs() {
		if folder, isMember := w.folders[name]; isMember {
			folders = append(folders, folder)
		}
	}
	return folders
}
