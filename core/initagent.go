package core

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
)

// agentConfigs holds the agent blocks for each CLI, then its limits.
//
//go:embed agents/*.hcl
var agentConfigs embed.FS

// InitAgents adds an implementer, a reviewer and an owner that run the named
// CLI (claude, codex, gemini, copilot or opencode) to the config, and returns its path. If there
// is no config it first writes one, as Init does. It refuses one that has agents.
func (h *Host) InitAgents(cli string) (path string, err error) {
	blocks, err := agentConfigs.ReadFile("agents/" + cli + ".hcl")
	if err != nil {
		return "", fmt.Errorf("there are no agent blocks for %q: use claude, codex, gemini, copilot or opencode", cli)
	}
	if len(h.config.Agents) > 0 {
		return "", fmt.Errorf("%s has agents already: edit them, or remove them and try again", h.config.Path)
	}
	if path = h.config.Path; path == "" {
		if path, err = h.Init(); err != nil {
			return "", err
		}
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the config: %w", err)
	}
	// A config that sets its own limits keeps them.
	agents, _, _ := strings.Cut(string(blocks), "\ntimeouts {")
	for _, addition := range []string{"\n" + string(blocks), "\n" + agents} {
		if cfg, err := config.Parse(h.options.Dir, path, []byte(string(source)+addition)); err == nil && len(cfg.Agents) > 0 {
			return path, appendToConfig(path, addition)
		}
	}
	return "", fmt.Errorf("cannot add to %s: save it as UTF-8, and try again", path)
}

func appendToConfig(path, addition string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.WriteString(addition)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the config: %w", err)
	}
	return nil
}
