package golang

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verdict/verdict/plugins/internal/command"
	"github.com/verdict/verdict/plugins/internal/layout"
	"github.com/verdict/verdict/sdk"
)

// call is a "go test" command, taken apart.
type call struct {
	head []string // up to "test", with any -C, which go insists on having first
	dir  string   // what -C names
	args []string
	rest []string // from -args on
}

func parseCall(argv []string) (c call, ok bool) {
	at := command.Find(argv, "go")
	if at < 0 {
		return c, false
	}
	end := c.takeDir(argv, at+1)
	if end >= len(argv) || argv[end] != "test" {
		return c, false
	}
	end = c.takeDir(argv, end+1)
	c.head = argv[:end]
	c.args, c.rest = command.Cut(argv[end:], "-args", "--args")
	return c, true
}

// takeDir reads a -C at argv[i], if there is one, and returns the index after it.
func (c *call) takeDir(argv []string, i int) int {
	if i >= len(argv) || !command.Has(argv[i:i+1], spellings("C")...) {
		return i
	}
	if _, dir, joined := strings.Cut(argv[i], "="); joined || i+1 == len(argv) {
		c.dir = dir
		return i + 1
	}
	c.dir = argv[i+1]
	return i + 2
}

// spellings returns each way to write the flags.
func spellings(names ...string) []string {
	var flags []string
	for _, name := range names {
		flags = append(flags, "-"+name, "--"+name, "-test."+name)
	}
	return flags
}

// plan drops -v, with which a test's prints can pass for events, and turns off
// the cache, which does not know about the scripts and programs that tests run.
func plan(_ context.Context, req *sdk.PlanRequest) (*sdk.Plan, error) {
	c, ok := parseCall(req.Command)
	if !ok {
		return lintersCaches(req), nil
	}
	var p sdk.Plan
	flags := []string{"-json"}
	if req.Bail { // to name every test that passes can take longer than to run it
		flags = []string{"-failfast"}
	}
	c.args = command.Without(c.args, spellings("v", "json")...)
	if counts := command.Values(c.args, spellings("count")...); len(counts) == 0 || slices.Equal(counts, []string{"1"}) {
		c.args = command.WithoutValued(c.args, spellings("count")...)
		flags = append(flags, "-count=1")
	}
	if req.Scratch != "" {
		c.args = command.Without(c.args, spellings("cover", "failfast")...)
		c.args = command.WithoutValued(c.args, spellings("vet", "coverprofile", "coverpkg", "covermode")...)
		flags = append(flags, "-vet=off")
	}
	if req.Coverage && !command.Has(c.args, spellings("cover", "coverprofile", "coverpkg", "covermode")...) {
		flags = append(flags, "-cover")
	}
	if c.dir == "" && leftOutOfWorkspace(&req.Project) {
		p.Env = []string{"GOWORK=off"}
	}
	packages := c.narrow(req.Only)
	// A test program that is kept is not linked again, which is most of the time of a short run.
	if len(packages) == 1 && req.Scratch != "" && !command.Has(c.args, spellings("o", "c")...) {
		flags = append(flags, "-o="+path.Join(req.Scratch, "go", req.Project.Dir, c.dir, packages[0], "package.test"))
	}
	p.Selected = packages != nil
	p.Command = slices.Concat(c.head, flags, c.args, c.rest)
	return &p, nil
}

// lintersCaches keeps what linters find in the copy apart from what they find in the workspace.
func lintersCaches(req *sdk.PlanRequest) *sdk.Plan {
	if req.Scratch == "" || len(req.Project.Files) == 0 {
		return nil
	}
	return &sdk.Plan{Env: []string{"GOLANGCI_LINT_CACHE=" + path.Join(req.Scratch, "golangci-lint"), "STATICCHECK_CACHE=" + path.Join(req.Scratch, "staticcheck")}}
}

// narrow leaves only the packages, and if it can the tests, that are wanted. It returns those packages, or nil if it cannot.
func (c *call) narrow(only []sdk.Selection) []string {
	flags, patterns := command.Split(c.args, spellings(
		"run", "skip", "count", "timeout", "tags", "p", "parallel", "cpu", "shuffle", "bench", "benchtime", "vet", "exec",
		"mod", "modfile", "ldflags", "gcflags", "coverprofile", "coverpkg", "covermode", "o", "outputdir", "overlay",
	)...)
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	if path.IsAbs(c.dir) || slices.ContainsFunc(patterns, isNotFolder) {
		return nil
	}
	var packages, names []string
	for _, test := range only {
		if !strings.HasSuffix(test.File, "_test.go") {
			return nil
		}
		dir, inside := strings.CutPrefix(path.Dir(test.File)+"/", strings.TrimPrefix(path.Clean(c.dir)+"/", "./"))
		dir = path.Clean(dir)
		if inside && slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, dir) }) {
			packages = append(packages, strings.TrimSuffix("./"+dir, "/."))
			names = append(names, regexp.QuoteMeta(test.Name))
		}
	}
	if len(packages) == 0 {
		return nil
	}
	var run []string
	if !slices.Contains(names, "") && !command.Has(slices.Concat(flags, c.rest), spellings("run")...) {
		run = []string{"-run=^(" + strings.Join(layout.Set(names), "|") + ")$"}
	}
	// Packages come first, since go takes none after a flag that it does not know.
	c.args = slices.Concat(run, layout.Set(packages), flags)
	return layout.Set(packages)
}

func isNotFolder(pattern string) bool {
	folder := strings.TrimSuffix(pattern, "/...")
	relative := folder == "." || strings.HasPrefix(folder, "./")
	return !relative || strings.Contains(folder, "...") || strings.HasSuffix(folder, ".go")
}

// matches reports whether a pattern such as ./a/... takes in the package in dir.
func matches(pattern, dir string) bool {
	folder, deep := strings.CutSuffix(pattern, "/...")
	if path.Clean(folder) == dir {
		return true
	}
	ignored := func(name string) bool {
		return name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
	}
	return deep && layout.Within(dir, folder) && !slices.ContainsFunc(strings.Split(dir, "/"), ignored)
}
