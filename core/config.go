package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/loop/prompt"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// configLoader makes Dir absolute, and returns what reads its config.
func (o *Options) configLoader(ctx context.Context) (loader config.Loader, err error) {
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return loader, fmt.Errorf("cannot find the working directory: %w", err)
	}
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return loader, fmt.Errorf("the workspace %s is not a folder", o.Dir)
	}
	if loader.Version = o.Version; o.ConfigRevision != "" {
		loader.ReadFile, err = tree.BaseReader(ctx, o.Dir, o.ConfigRevision)
	}
	return loader, err
}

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

// ShowConfig returns the config in effect as HCL, with the origin of each value
// and without the store's credentials.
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
