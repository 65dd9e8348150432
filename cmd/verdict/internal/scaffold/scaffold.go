// Package scaffold writes the folder of a new plugin.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const module = "github.com/verdict/verdict"

// The templates are plain text with {{WORD}} marks. Package text/template would
// keep the linker from dropping unused methods, and so slow every start.
//
//go:embed templates
var templates embed.FS

// Plugin is a plugin to be made.
type Plugin struct {
	Name, Kind string
	List       string // the HCL that names it in its ladder or list
	SDK        string // a checkout of verdict; empty to use the published module
	Version    string // verdict's own
}

// Write makes the folder, and returns what its author should do next.
func (p Plugin) Write() (string, error) {
	if p.Name == "" || strings.Trim(p.Name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || strings.ContainsAny(p.Name[:1], "-_") {
		return "", fmt.Errorf(`%q is no name for a plugin: use lower case letters and digits, and after the first also "-" and "_"`, p.Name)
	}
	if slices.Contains([]string{"testdata", "vendor"}, p.Name) {
		return "", fmt.Errorf("the go command gives %q a meaning of its own: choose another name", p.Name)
	}
	files, err := p.moduleFiles()
	if err != nil {
		return "", err
	}
	build := "go test && go build"
	if p.SDK == "" {
		build = "go mod tidy && " + build
	}
	hcl := fmt.Sprintf("plugin %q {\n  command = [\"./%s/%[2]s\"]\n}\n%s", p.Name, p.Name, p.List)
	fill := strings.NewReplacer("{{NAME}}", p.Name, "{{KIND}}", p.Kind, "{{BUILD}}", build, "{{HCL}}\n", hcl)
	for name, template := range map[string]string{
		"main.go": p.Kind + ".go.txt", "testdata/example.txtar": p.Kind + ".txtar",
		"main_test.go": "test.go.txt", "README.md": "README.md.txt", "Makefile": "Makefile.txt",
	} {
		text, err := templates.ReadFile("templates/" + template)
		if err != nil {
			return "", fmt.Errorf("unknown kind %q", p.Kind)
		}
		files[name] = fill.Replace(string(text))
	}
	files[".gitignore"] = "/" + p.Name + "\n/dist/\n"
	if err := writeFolder(p.Name, files); err != nil {
		return "", err
	}
	// The advice is in comments, so that all of the output can be appended to a config.
	return fmt.Sprintf("# Made %s/. Edit its main.go and testdata/example.txtar, then:\n#   cd %[1]s && %s\n"+
		"# To use it, put this in the verdict.hcl beside that folder, merged with what it has:\n%s", p.Name, build, hcl), nil
}

// moduleFiles returns go.mod and, for a checkout, go.sum. With the checkout's own
// requirements and sums, the plugin builds with no further step.
func (p Plugin) moduleFiles() (map[string]string, error) {
	head := "module example.com/" + p.Name + "\n\n"
	if p.SDK == "" {
		if head += "go 1.26.0\n"; strings.HasPrefix(p.Version, "v") && !strings.ContainsAny(p.Version, "+-") {
			head += "\nrequire " + module + " " + p.Version + "\n"
		}
		return map[string]string{"go.mod": head}, nil
	}
	checkout, absErr := filepath.Abs(p.SDK)
	mod, modErr := os.ReadFile(filepath.Join(checkout, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(checkout, "go.sum"))
	_, rest, ok := strings.Cut(string(mod), "module "+module+"\n")
	if !ok || errors.Join(absErr, modErr, sumErr) != nil {
		return nil, fmt.Errorf("--sdk %s is not a checkout of verdict: give the folder that holds its go.mod and go.sum", p.SDK)
	}
	text := fmt.Sprintf("%s%s\n\nrequire %s v0.0.0\n\nreplace %[3]s => %q\n", head, strings.TrimSpace(rest), module, checkout)
	return map[string]string{"go.mod": text, "go.sum": string(sum)}, nil
}

// writeFolder makes all of a new folder, or none of it.
func writeFolder(dir string, files map[string]string) error {
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists: choose another name, or remove it", dir)
	} else if err != nil {
		return err
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			_ = os.RemoveAll(dir)
			return err
		}
	}
	return nil
}
