package core

import (
	"context"
	"errors"
	"fmt"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/loop/prompt"
	"github.com/verdict/verdict/core/result"
)

// CheckConfig goes further than [Open]: it starts every external plugin, and
// checks the config's names against what each serves.
func (h *Host) CheckConfig(ctx context.Context) (*result.Config, error) {
	known, err := h.plugins.List(ctx)
	if err != nil {
		return nil, err
	}
	if err := h.config.CheckNames(known); err != nil {
		return nil, err
	}
	checked := &result.Config{Warnings: append([]string{}, h.config.Warnings()...)}
	if h.config.Path != "" {
		checked.Path, checked.SHA256 = new(h.config.Path), new(h.config.SHA256)
	}
	return checked, nil
}

// ShowConfig returns the config in effect as HCL, without the store's credentials.
func (h *Host) ShowConfig() string { return string(h.config.Show()) }

// checkPrompts finds the mistakes in the agents' templates.
func checkPrompts(cfg *config.Config) error {
	var errs []error
	for _, agent := range cfg.Agents {
		if agent.Prompt == "" {
			continue
		}
		if err := prompt.Check(agent.Prompt); err != nil {
			errs = append(errs, fmt.Errorf("%s: bad prompt: %w", cfg.Where("agent", agent.Role, agent.Name, "prompt"), err))
		}
	}
	return errors.Join(errs...)
}
