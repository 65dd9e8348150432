package core

import (
	"context"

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
