package core

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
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
  mode = "strict" # every test must pass; "standard" needs 95% and "mvp" 70%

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
	path := filepath.Join(g.Root, config.FileName)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already: edit it, or remove it and run verdict init again", path)
	} else if err != nil {
		return "", fmt.Errorf("cannot write the config: %w", err)
	}
	_, err = file.WriteString(configHead + testsBlocks(suite.Detect(g.Root)) + configTail)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("cannot write the config: %w", err), os.Remove(path))
	}
	return path, nil
}

func testsBlocks(suites []record.Suite) (blocks string) {
	if len(suites) == 0 {
		return noTestsFound
	}
	for _, suite := range suites {
		var words []string
		for _, word := range suite.Command {
			words = append(words, strconv.Quote(word))
		}
		blocks += fmt.Sprintf("\ntests %q {\n  command = [%s] # run without a shell\n}\n", suite.Name, strings.Join(words, ", "))
	}
	return blocks
}
