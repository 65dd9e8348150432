package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/loop"
	"github.com/verdict/verdict/core/result"
)

// RunOptions configure [Host.Run]. Only Task is required, and not on resuming.
type RunOptions struct {
	TaskID         string
	Task           string
	Kind           string   // as for Begin
	Command        []string // the test command, as for Begin
	Terms          Terms
	Deliverables   []string
	Mode           string
	MaxIterations  int // 1 to 100; the default is the mode's
	AllowTestEdits bool

	// Resume goes on with the task's last run, with its options unless others are
	// given. If the task has had no run, and Task is set, it starts one.
	Resume bool
}

// Run drives the config's agents until a round is judged PROCEED or ABORT. An
// error is never a decision; after one, or the end of ctx, the run can be resumed.
func (h *Host) Run(ctx context.Context, options RunOptions) (*result.Run, error) {
	terms, err := options.Terms.checked()
	if err != nil {
		return nil, err
	}
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	return loop.Run(ctx, g, loop.Options{
		TaskID: options.TaskID, Task: options.Task, Kind: options.Kind, Command: options.Command, Deliverables: options.Deliverables,
		Terms: terms, Mode: options.Mode, MaxIterations: options.MaxIterations, AllowTestEdits: options.AllowTestEdits, Resume: options.Resume,
		FindConfig: func() string {
			if h.options.Config != "" {
				return h.config.Path
			}
			return config.Find(h.options.Dir)
		},
	})
}

// ExecuteOptions configure [Host.ExecuteDecision]. Only Timeout is optional.
type ExecuteOptions struct {
	TaskID, AgentID          string
	Consensus, Threshold     float64
	Iteration, MaxIterations int
	Timeout                  time.Duration // the default is the config's for the owner
}

// ExecuteDecision asks the config's owner, as CFN Loop's execute-decision does.
// PROCEED below the threshold becomes ITERATE, and ITERATE at the limit ABORT.
// An owner that fails is ABORT.
func (h *Host) ExecuteDecision(ctx context.Context, options ExecuteOptions) (*result.ExecutedDecision, error) {
	switch {
	case options.TaskID == "" || options.AgentID == "":
		return nil, errors.New("the task id and the agent id must not be empty")
	case options.Iteration < 1 || options.MaxIterations < 1:
		return nil, fmt.Errorf("the iteration and its limit must be 1 or more, not %d and %d", options.Iteration, options.MaxIterations)
	}
	if err := cmp.Or(checkFraction("consensus", options.Consensus), checkFraction("threshold", options.Threshold)); err != nil {
		return nil, err
	}
	g, err := h.gate(ctx)
	if err != nil {
		return nil, err
	}
	return loop.Decide(ctx, g, loop.Question(options))
}
