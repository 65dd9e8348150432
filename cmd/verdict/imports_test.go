package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const modulePrefix = "github.com/verdict/verdict/"

// sourceFiles parses the Go files that are not tests, by their path in the module.
func sourceFiles(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	for _, top := range []string{"cmd", "core", "internal", "plugins", "sdk"} {
		err := filepath.WalkDir("../../"+top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "testdata" {
				return fs.SkipDir
			} else if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				files[strings.TrimPrefix(name, "../../")], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func under(name string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

// layers orders core/internal as docs/architecture.md does. Imports point down it.
var layers = []string{"loop", "cfn", "session", "gate", "report", "lint", "suite", "change", "project", "read", "tree", "store", "install", "plugin", "config", "confine", "process", "secret", "compare", "text"}

// layer returns a package's place in layers, or -1.
func layer(name string) int {
	return slices.IndexFunc(layers, func(l string) bool { return under(name, "core/internal/"+l) })
}

// mayImport holds the layers. Both packages are named without the module's prefix.
func mayImport(from, to string) bool {
	switch {
	case to == "internal/spawn":
		return from == "core/internal/plugin" || under(from, "cmd")
	case to == "internal/wire":
		return from == "sdk" || from == "core/internal/plugin"
	case to == "internal/ascii", to == "internal/scan":
		return true
	case to == "internal/codes":
		return under(from, "cmd", "core")
	case from == "sdk/sdktest":
		return to == "sdk" || to == "core/plugintest"
	case under(from, "sdk", "internal/wire"):
		return to == "sdk/pluginpb"
	case from == "plugins":
		return to == "sdk" || under(to, "plugins")
	case under(from, "plugins"):
		return to == "sdk" || under(to, "plugins/internal")
	case from == "core/internal/store/record":
		return to == "core/result"
	case under(from, "core/internal") && under(to, "core/internal"):
		return layer(from) >= 0 && layer(from) <= layer(to)
	case from == "core" && to == "plugins":
		return true
	case under(from, "core"):
		return to == "sdk" || to == "sdk/pluginpb" || under(to, "core")
	}
	return under(to, "cmd", "core", "sdk") || to == "plugins"
}

// reach returns what a package imports, directly or through others of this module, each
// with one importer. It does not look into the packages named in opaque.
func reach(imports map[string][]string, root string, opaque ...string) map[string]string {
	importers, roots := map[string]string{}, []string{root}
	for i := 0; i < len(roots); i++ {
		for _, to := range imports[roots[i]] {
			if importers[to] == "" && !slices.Contains(opaque, to) {
				importers[to], roots = roots[i], append(roots, to)
			}
		}
	}
	return importers
}

func TestImportRules(t *testing.T) {
	imports := map[string][]string{}
	for name, file := range sourceFiles(t) {
		for _, spec := range file.Imports {
			from := path.Dir(name)
			to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePrefix)
			if imports[from] = append(imports[from], to); ours && !mayImport(from, to) {
				t.Errorf("%s may not import %s", name, to)
			}
		}
	}
	// The rules and the plugins take only types from the config and the SDK.
	for _, pure := range []string{"core/internal/read/ladder", "core/internal/read/findings", "core/internal/read/testlog", "core/internal/gate/rules", "plugins"} {
		if imports[pure] == nil {
			t.Errorf("there is no package %s", pure)
		}
		for to, from := range reach(imports, pure, "core/internal/config", "sdk", "net/url") {
			if under(to, "os", "net", "syscall", "log", "database", "io/ioutil", "golang.org/x/sys") {
				t.Errorf("%s must do no I/O, and %s imports %s", pure, from, to)
			}
		}
	}
	// Go initialises a package after its imports, so any other would delay the plugins' process.
	for to, from := range reach(imports, "cmd/verdict/internal/headstart") {
		if !slices.Contains([]string{"internal/spawn", "os", "runtime", "slices", "strconv", "strings", "sync/atomic", "syscall"}, to) {
			t.Errorf("%s must be initialised early, and may not import %s", from, to)
		}
	}
	if from := reach(imports, "sdk/sdktest")["core/internal/store"]; from != "" {
		t.Errorf("%s imports the store, so a plugin author's tests would compile SQLite and Redis", from)
	}
}

func TestPluginPackagesExportOnlyPlugin(t *testing.T) {
	exports := map[string][]string{}
	for name, file := range sourceFiles(t) {
		dir := path.Dir(name)
		if !under(dir, "plugins") || dir == "plugins" || under(dir, "plugins/internal") {
			continue
		}
		names := exports[dir]
		ast.Inspect(file, func(node ast.Node) bool {
			var declared []*ast.Ident
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if node.Recv == nil {
					declared = append(declared, node.Name)
				}
			case *ast.TypeSpec:
				declared = append(declared, node.Name)
			case *ast.ValueSpec:
				declared = node.Names
			}
			for _, ident := range declared {
				if ident.IsExported() {
					names = append(names, ident.Name)
				}
			}
			return false
		})
		exports[dir] = names
	}
	if len(exports) == 0 {
		t.Fatal("found no plugin package")
	}
	for dir, names := range exports {
		if !slices.Equal(names, []string{"Plugin"}) {
			t.Errorf("%s exports %v", dir, names)
		}
	}
}
