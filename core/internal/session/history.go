package session

import (
	"context"
	"slices"
	"time"

	"github.com/verdict/verdict/core/result"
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

// History returns when each of a task's turns began, oldest first, and what its user has been
// asked and has not settled. The turns may be those of several sessions.
func (g Hook) History(ctx context.Context, task string) (starts []time.Time, open []result.Reason, err error) {
	tasks, err := g.Local.Tasks(ctx)
	if err != nil {
		return nil, nil, err
	}
	var latest *session
	for _, t := range tasks {
		s, err := g.loadSession(ctx, t.ID)
		if err != nil {
			return nil, nil, err
		}
		for _, turn := range s.turns {
			if turn.Task != task {
				continue
			}
			if starts = append(starts, turn.Began); latest == nil || !s.last.Before(latest.last) {
				latest, open = s, reasonsOf(turn.Open)
			}
		}
	}
	slices.SortFunc(starts, time.Time.Compare)
	return slices.CompactFunc(starts, time.Time.Equal), open, nil
}
