package gate

import (
	"context"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/read/claims"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// latestEntry returns a task's last record of a kind, or the zero Entry.
func latestEntry[T record.Value](ctx context.Context, r *Gate, id string) (last record.Entry[T], err error) {
	entries, err := store.List[T](ctx, r.Store, id)
	if len(entries) > 0 {
		last = entries[len(entries)-1]
	}
	return last, err
}

// StartTurn begins the task anew, unless work since its baseline is still
// unapproved: a new prompt must not launder that.
func (r *Gate) StartTurn(ctx context.Context, id, prompt string) error {
	open, err := r.hasOpenWork(ctx, id)
	if err != nil {
		return err
	}
	mark := record.Turn{Prompt: prompt}
	if open {
		round, err := r.Open(ctx, Options{TaskID: id})
		if err != nil {
			return err
		}
		mark.Tree = round.after
	} else {
		baseline, err := r.Begin(ctx, BeginOptions{TaskID: id, Task: prompt, Reuse: true})
		if err != nil {
			return err
		}
		mark.Tree = baseline.Tree
	}
	return store.Append(ctx, r.Store, id, record.Entry[record.Turn]{Value: mark})
}

func (r *Gate) hasOpenWork(ctx context.Context, id string) (bool, error) {
	_, baseline, err := r.Find(ctx, id)
	if err != nil || baseline == nil {
		return false, err
	}
	if _, inside := tree.Place(baseline.Place).Rel(r.Dir); !inside {
		return false, nil
	}
	lastTurn, err := latestEntry[record.Turn](ctx, r, id)
	if err != nil {
		return false, err
	}
	// Another hook can make a turn go on after it ended idle.
	last, err := latestEntry[record.Round](ctx, r, id)
	if last.Time.After(lastTurn.Time) {
		return last.Value.Judgement.Decision != result.Proceed, err
	}
	return !lastTurn.Value.Idle, err
}

// Ending is the end of an agent's turn.
type Ending struct {
	TaskID    string
	Message   string
	Busy      bool // the agent has work running in the background
	MaxRounds int  // caps the mode's
}

// EndTurn judges a turn, tolerating the baseline's failures and counting rounds
// from the prompt. It returns nil for a turn that claims nothing, and either
// changed nothing or is still busy.
func (r *Gate) EndTurn(ctx context.Context, end Ending) (*result.Judgement, error) {
	start, err := latestEntry[record.Turn](ctx, r, end.TaskID)
	if err != nil {
		return nil, err
	}
	round, err := r.Open(ctx, Options{TaskID: end.TaskID, Task: start.Value.Prompt, TolerateOld: true, Hook: true, Since: start.Time})
	if err != nil {
		return nil, err
	}
	defer round.Close()
	if len(claims.Find(end.Message)) == 0 {
		switch {
		case end.Busy && start.Value.Idle: // what the background work changes is still to be judged
			start.Value.Idle = false
			return nil, store.Append(ctx, r.Store, end.TaskID, record.Entry[record.Turn]{Value: start.Value})
		case end.Busy:
			return nil, nil
		}
		if quiet, err := round.endQuietly(ctx, start.Value); quiet || err != nil {
			return nil, err
		}
	}
	round.options.Iteration = round.blockedSince(start.Time) + 1
	if limit := &round.evidence.Thresholds.MaxIterations; end.MaxRounds > 0 {
		*limit = min(*limit, end.MaxRounds)
	}
	if err := round.AddOutput(ctx, config.Implementer, "the agent", []byte(end.Message)); err != nil {
		return nil, err
	}
	if err := round.Examine(ctx); err != nil {
		return nil, err
	}
	return round.Finish(ctx)
}

// endQuietly reports whether the turn changed nothing. If there is no earlier
// work either, it marks the turn so that the next prompt begins anew.
func (r *Round) endQuietly(ctx context.Context, start record.Turn) (bool, error) {
	if changes := r.Changes(ctx); r.Trusted() && len(r.evidence.Protected) == 0 && (changes == nil || len(changes.Files) == 0) {
		start.Idle, start.Tree = true, r.after
		return true, store.Append(ctx, r.Store, r.id, record.Entry[record.Turn]{Value: start})
	}
	if start.Tree == "" || r.baseline == nil || !r.work.Holds(ctx, start.Tree) {
		return false, nil
	}
	moved, err := r.work.Diff(ctx, start.Tree, r.after)
	for _, c := range moved {
		if !slices.Contains(r.evidence.Changes.Discounted, c.Path) || slices.Contains(r.evidence.Protected, c.Path) {
			return false, err
		}
	}
	return err == nil, err
}

// blockedSince counts the ITERATEs in a row since a time.
func (r *Round) blockedSince(since time.Time) (n int) {
	for _, e := range slices.Backward(r.past) {
		if !e.Time.After(since) || e.Value.Judgement.Decision != result.Iterate {
			break
		}
		n++
	}
	return n
}
