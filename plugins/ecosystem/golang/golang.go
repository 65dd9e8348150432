// Package golang is the ecosystem of Go modules and go test.
package golang

import (
	"context"
	"path"
	"runtime"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// Plugin goes by Go's own rules: a package is source whatever its folder is
// called, unless that name says that it only helps tests.
var Plugin = &sdk.Ecosystem{
	Name:         "go",
	Doc:          "Go modules and workspaces, with go test",
	Markers:      []string{"go.mod", "go.work"},
	Sources:      []string{"**/*.go"},
	Tests:        []string{"**/*_test.go", layout.TestData, layout.TestHelpers},
	Clues:        []string{"**/*_test.go"},
	Dependencies: []string{"vendor"},
	SharedCaches: sharedCaches(),
	Detect:       detect,
	Plan:         plan,
	Outline:      outlineFile,
	Probes:       probes,
	Tidy:         tidy,
}

// sharedCaches are where go keeps compiled packages, without which each experiment would
// build the standard library, and the counters that it opens on every start.
func sharedCaches() []string {
	cache, config := "${XDG_CACHE_HOME:-$HOME/.cache}", "${XDG_CONFIG_HOME:-$HOME/.config}"
	if runtime.GOOS == "darwin" {
		cache, config = "$HOME/Library/Caches", "$HOME/Library/Application Support"
	}
	return []string{"${GOCACHE:-" + cache + "/go-build}", config + "/go/telemetry/local"}
}

// detect gives each module a suite of its own, since "./..." stops at a nested one.
func detect(_ context.Context, project *sdk.Project) (*sdk.Detection, error) {
	nested := layout.IsBelow(project.Files, "go.mod", "go.work")
	if !layout.Has(project.Files, "go.mod") || (nested && !layout.Holds(project.Files, "**/*_test.go")) {
		return nil, nil
	}
	return &sdk.Detection{Commands: [][]string{{"go", "test", "./..."}}}, nil
}

// leftOutOfWorkspace reports whether a go.work above the module does not use it.
// go refuses to test such a module unless the workspace is turned off.
func leftOutOfWorkspace(project *sdk.Project) bool {
	above := layout.Above(project.Files, "go.work")
	if len(above) == 0 || layout.Has(project.Files, "go.work") || !layout.Has(project.Files, "go.mod") {
		return false
	}
	work, err := modfile.ParseWork("go.work", []byte(layout.Text(project.Files, above[0]+"/go.work")), nil)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		return path.IsAbs(use.Path) || path.Join(project.Dir, above[0], use.Path) == project.Dir
	})
}
