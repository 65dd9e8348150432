package core

import (
	"cmp"
	"context"
	"errors"

	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/result"
)

// BacktestOptions configure [Host.Backtest]. All are optional.
type BacktestOptions struct {
	Commits int      // how many; the default is 30
	Command []string // the test command, as for Begin
}

// Backtest judges the repository's recent commits, each against its parent and with
// its message as the task. It runs everything in a copy, and records nothing.
func (h *Host) Backtest(ctx context.Context, options BacktestOptions) (*result.Backtest, error) {
	if options.Commits < 0 {
		return nil, errors.New("a number of commits cannot be negative")
	}
	g, err := h.gateWithoutStores()
	if err == nil {
		g.StateDir, err = store.StateDir()
	}
	if err != nil {
		return nil, err
	}
	return g.Backtest(ctx, cmp.Or(options.Commits, 30), options.Command)
}
