package core

import (
	"context"
	"errors"
	"time"

	"github.com/verdict/verdict/core/internal/gate"
	"github.com/verdict/verdict/core/result"
)

// Turn is one turn of a conversation with an agent, as its hooks see it.
type Turn struct {
	TaskID   string    // one for each conversation; required
	Text     string    // for StartTurn the prompt; for EndTurn the agent's last message
	Deadline time.Time // if set, tests time out by then

	Busy      bool // EndTurn: the agent still has work running in the background
	MaxRounds int  // EndTurn: if set, caps the mode's rounds
}

// StartTurn is Begin for a prompt. It keeps the baseline while work since then
// is unapproved, and reuses the test results of an unchanged tree.
func (h *Host) StartTurn(ctx context.Context, turn Turn) error {
	g, err := h.turnGate(ctx, turn)
	if err != nil {
		return err
	}
	return g.StartTurn(ctx, turn.TaskID, turn.Text)
}

// EndTurn is Judge for an agent that wants to stop. It tolerates the failures
// that the baseline had, and counts rounds from the prompt. It returns nil for
// a turn that claims nothing, and either changed nothing or is still busy.
func (h *Host) EndTurn(ctx context.Context, turn Turn) (*result.Judgement, error) {
	g, err := h.turnGate(ctx, turn)
	if err != nil {
		return nil, err
	}
	return g.EndTurn(ctx, gate.Ending{TaskID: turn.TaskID, Message: turn.Text, Busy: turn.Busy, MaxRounds: turn.MaxRounds})
}

func (h *Host) turnGate(ctx context.Context, turn Turn) (*gate.Gate, error) {
	if turn.TaskID == "" {
		return nil, errors.New("a turn needs a task id")
	}
	g, err := h.gate(ctx)
	if err == nil {
		g.Deadline = turn.Deadline
	}
	return g, err
}
