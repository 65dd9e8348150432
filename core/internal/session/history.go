package session

import (
	"context"
	"slices"
	"time"
)

// LatestTask returns the task of the session that was last active in this workspace, and when that was.
// The task is empty if no hook has run here.
func (g Hook) LatestTask(ctx context.Context) (task string, active time.Time, err error) {
	s, err := g.latestSession(ctx, g.wasVisitedBy)
	if s == nil {
		return "", time.Time{}, err
	}
	return s.lastIn(g).Task, s.last, nil
}

// TurnStarts returns when each of a task's turns began, oldest first. They may be those of several sessions.
func (g Hook) TurnStarts(ctx context.Context, task string) (starts []time.Time, err error) {
	tasks, err := g.Local.Tasks(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range tasks {
		s, err := g.loadSession(ctx, t.ID)
		if err != nil {
			return nil, err
		}
		for _, turn := range s.turns {
			if turn.Task == task {
				starts = append(starts, turn.Began)
			}
		}
	}
	slices.SortFunc(starts, time.Time.Compare)
	return slices.CompactFunc(starts, time.Time.Equal), nil
}
