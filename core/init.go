package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
)

const (
	configHead = `# What is not set here has its default: "verdict config show" prints them all.
`
	noTestsFound = `
# No test command was found. Name yours; it is run without a shell.
# tests "unit" {
#   command = ["make", "test"]
#   adapter = "exit-code" # only if verdict cannot read its output
# }
`
	configTail = `
gate {
  mode  = "strict"   # every test must pass; "standard" needs 95% and "mvp" 70%
  proof = "required" # a test must fail without the change; "report" only warns

  # known_failures = ["TestFlaky"]  # left out of the pass rate
  # protect        = [".github/**"] # agents must not change these
}

# For "verdict run". An agent takes its prompt on stdin and answers on stdout.
# agent "implementer" "coder" {
#   command = ["claude", "-p", "--output-format", "json", "--permission-mode", "acceptEdits"]
# }
`
)

// Init writes a short, commented config for the project that it finds, and
// returns its path. It never overwrites one.
func (h *Host) Init() (string, error) {
	g, err := h.gateWithoutStores()
	if err != nil {
		return "", err
	}
	suites, err := g.Detect(context.Background())
	if err != nil {
		return "", err
	}
	path := filepath.Join(g.Root, config.FileName)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already: edit it, or remove it and run verdict init again", path)
	} else if err != nil {
		return "", fmt.Errorf("cannot write the config: %w", err)
	}
	_, err = file.WriteString(configHead + testsBlocks(suites) + configTail)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("cannot write the config: %w", err), os.Remove(path))
	}
	return path, nil
}

func testsBlocks(suites []record.Suite) (blocks string) {
	if len(suites) == 0 {
		return noTestsFound
	}
	taken := map[string]bool{}
	for _, s := range suites {
		name := strings.Trim(regexp.MustCompile(`[^\w-]+`).ReplaceAllString(s.Name, "-"), "-")
		for name = cmp.Or(name, s.Ecosystem); taken[name]; {
			name += "_"
		}
		taken[name] = true
		attributes := []config.Attribute{{Name: "command", Value: s.Command}}
		for _, optional := range []config.Attribute{{Name: "dir", Value: s.Dir}, {Name: "adapter", Value: s.Adapter}} {
			if optional.Value != "" {
				attributes = append(attributes, optional)
			}
		}
		blocks += "\n" + config.Block("tests", []string{name}, attributes...)
	}
	return "\n# The commands are run without a shell." + blocks
}
