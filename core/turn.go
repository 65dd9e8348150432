package core

import (
	"context"
	"errors"
	"time"

	"github.com/verdict/verdict/core/internal/round"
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
	referee, err := h.turnReferee(ctx, turn)
	if err != nil {
		return err
	}
	return referee.StartTurn(ctx, turn.TaskID, turn.Text)
}

// EndTurn is Judge for an agent that wants to stop. It tolerates the failures
// that the baseline had, and counts rounds from the prompt. It returns nil for
// a turn that claims nothing, and either changed nothing or is still busy.
func (h *Host) EndTurn(ctx context.Context, turn Turn) (*result.Judgement, error) {
	referee, err := h.turnReferee(ctx, turn)
	if err != nil {
		return nil, err
	}
	return referee.EndTurn(ctx, round.Ending{TaskID: turn.TaskID, Message: turn.Text, Busy: turn.Busy, MaxRounds: turn.MaxRounds})
}

func (h *Host) turnReferee(ctx context.Context, turn Turn) (*round.Referee, error) {
	if turn.TaskID == "" {
		return nil, errors.New("a turn needs a task id")
	}
	referee, err := h.referee(ctx)
	if err == nil {
		referee.Deadline = turn.Deadline
	}
	return referee, err
}
