package project

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/sdk"
)

// IsProject reports whether a folder has a marker of one of the ecosystems.
func IsProject(ecosystems []*sdk.Ecosystem, dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.ContainsFunc(ecosystems, func(e *sdk.Ecosystem) bool { return names(e.Markers, entry.Name()) })
	})
}

// Folders returns what tells a workspace's dependencies and caches from its other
// folders. Their globs start from a folder with the ecosystem's marker. They start
// from the root too, unless that is another ecosystem's project and the name could be its source.
func Folders(ecosystems []*sdk.Ecosystem, place tree.Place) func(dir string) tree.FolderKind {
	type rule struct {
		ecosystem *sdk.Ecosystem
		glob      string
		inName    []string
		kind      tree.FolderKind
	}
	var rules []rule
	for _, e := range ecosystems {
		for _, glob := range e.Dependencies {
			rules = append(rules, rule{e, path.Clean(glob), telltales(path.Base(glob)), tree.Dependencies})
		}
		for _, glob := range e.Caches {
			rules = append(rules, rule{e, path.Clean(glob), telltales(path.Base(glob)), tree.Cache})
		}
	}
	startsAt := func(dir string, e *sdk.Ecosystem, glob string) bool {
		isRoot := dir == place.Root || dir == place.Top
		isNoSource := strings.HasPrefix(glob, "**/") || strings.HasPrefix(glob, ".")
		return IsProject([]*sdk.Ecosystem{e}, dir) || (isRoot && (isNoSource || !IsProject(ecosystems, dir)))
	}
	return func(dir string) tree.FolderKind {
		name := filepath.Base(dir)
		for _, r := range rules {
			if !holdsAny(name, r.inName) {
				continue
			}
			for from := filepath.Dir(dir); len(from) >= len(place.Top); from = filepath.Dir(from) {
				rel, _ := filepath.Rel(from, dir)
				if doublestar.MatchUnvalidated(r.glob, rel) && startsAt(from, r.ecosystem, r.glob) {
					return r.kind
				}
				if from == place.Top {
					break
				}
			}
		}
		return tree.Plain
	}
}

// SharedCaches lists those of the ecosystems that have a project here, with their variables filled in.
func (l *Layout) SharedCaches() (folders []string) {
	for _, e := range l.inUse() {
		for _, written := range e.SharedCaches {
			if folder, err := shell.Expand(written, os.Getenv); err == nil && filepath.IsAbs(folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Needs lists what suites use beside the workspace's own files: the folders of
// dependencies that the environment names, and the places of their programs.
func Needs(ecosystems []*sdk.Ecosystem, root string, suites []record.Suite) tree.Needs {
	needs := tree.Needs{Programs: filepath.SplitList(os.Getenv("PATH"))}
	for _, e := range ecosystems {
		for _, name := range e.DependencyVariables {
			if dir := os.Getenv(name); dir != "" {
				needs.Folders = append(needs.Folders, dir)
			}
		}
	}
	for _, s := range suites {
		if len(s.Command) == 0 || !strings.Contains(s.Command[0], "/") {
			continue
		}
		program := s.Command[0]
		if !filepath.IsAbs(program) {
			program = filepath.Join(root, s.Dir, program)
		}
		needs.Programs = append(needs.Programs, program)
	}
	return needs
}
