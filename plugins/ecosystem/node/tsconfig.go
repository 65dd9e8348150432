package node

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/internal/scan"
	"github.com/verdict/verdict/plugins/internal/layout"
)

type tsconfig struct {
	Extends                 any // one name, or several
	Files, Include, Exclude []string
	References              []struct{ Path string }
	CompilerOptions         map[string]any
}

// typedWorkspace holds a workspace's packages and TypeScript settings. Paths start from its root, which is ".".
type typedWorkspace struct {
	configs     map[string]tsconfig
	packages    map[string]manifest // by folder
	folders     map[string]string   // of the packages, by name
	hasMembers  bool
	systemDepth int // how many folders lie above the root
}

func readTypedWorkspace(dir string, files map[string]string) typedWorkspace {
	w := typedWorkspace{configs: map[string]tsconfig{}, packages: map[string]manifest{}, folders: map[string]string{}, systemDepth: strings.Count(dir, "/")}
	w.hasMembers = layout.Has(files, "pnpm-workspace.yaml") || manifestOf(files, "package.json").Workspaces != nil
	// A broken file declares nothing here, and tsc will say what is wrong with it.
	for _, file := range slices.Sorted(maps.Keys(files)) {
		text := layout.Text(files, file)
		if path.Base(file) == "package.json" {
			p := manifestOf(files, file)
			w.packages[path.Dir(file)], w.folders[p.Name] = p, path.Dir(file)
		} else if path.Ext(file) == ".json" && len(text) > 0 {
			var c tsconfig
			layout.ReadSettings(text, &c)
			w.configs[file] = c
		}
	}
	return w
}

// configAt finds the settings that a path names, as a file or as a folder, or returns "".
func (w typedWorkspace) configAt(name string) string {
	for _, file := range []string{path.Clean(name), path.Clean(name) + ".json", path.Join(name, "tsconfig.json")} {
		if _, found := w.configs[file]; found {
			return file
		}
	}
	return ""
}

// bases returns the workspace's own settings that a file extends.
func (w typedWorkspace) bases(file string) (files []string) {
	for _, name := range layout.Strings(w.configs[file].Extends) {
		target := path.Join(path.Dir(file), name)
		for own, folder := range w.folders {
			if own != "" && layout.Within(name, own) {
				target = folder + strings.TrimPrefix(name, own)
			}
		}
		if base := w.configAt(target); base != "" {
			files = append(files, base)
		}
	}
	return files
}

func (w typedWorkspace) references(file string) (files []string) {
	for _, reference := range w.configs[file].References {
		if target := w.configAt(path.Join(path.Dir(file), reference.Path)); target != "" {
			files = append(files, target)
		}
	}
	return files
}

// strictness words what one file's settings have tsc look at, and look for.
func (c tsconfig) strictness() (demands, exemptions []string) {
	demands = worded("extends ", layout.Strings(c.Extends), "")
	for _, reference := range c.References {
		demands = append(demands, "references "+reference.Path)
	}
	demands = append(demands, worded("include ", slices.Concat(c.Files, c.Include), "")...)
	if c.Files == nil && c.Include == nil {
		demands = append(demands, "include all")
	}
	exemptions = worded("exclude ", c.Exclude, "")
	for _, name := range slices.Sorted(maps.Keys(c.CompilerOptions)) {
		isOn, isSwitch := c.CompilerOptions[name].(bool)
		switch tightens, loosens := switchEffect(name); {
		case !isSwitch:
		case isOn && tightens:
			demands = append(demands, name)
		case isOn && loosens:
			exemptions = append(exemptions, name)
		case tightens:
			exemptions = append(exemptions, name+" = false")
		case loosens:
			demands = append(demands, name+" = false")
		}
	}
	return demands, exemptions
}

// worded puts each item between two texts.
func worded(before string, items []string, after string) (all []string) {
	for _, item := range items {
		all = append(all, before+item+after)
	}
	return all
}

// switchEffect says what turning an option on does. Most do neither: they tell tsc where the code runs, or what to write.
func switchEffect(name string) (tightens, loosens bool) {
	loosens = scan.Starts(name, "noCheck", "noResolve", "noStrict", "noImplicitUseStrict", "suppress", "allowUn", "skipLibCheck")
	return !loosens && !scan.Starts(name, "noEmit", "noErrorTruncation") && scan.Starts(name, "no", "strict", "alwaysStrict", "exact", "useUnknown", "checkJs"), loosens
}
