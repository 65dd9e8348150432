// Package report reads a task's records, and says what they show.
package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// Trail is a task's records, each kind oldest first.
type Trail struct {
	result.Task
	Baselines []record.Entry[record.Baseline]
	Rounds    []record.Entry[record.Round] // with those that were replaced
	Results   []record.Entry[record.AgentResult]
	Runs      []record.Entry[record.Run]
	Calls     []record.Entry[record.Call]
	Reports   []record.Entry[record.Report]
	Decisions []record.Entry[record.Decision]

	Stale int // how many of Results are older than the last baseline

	// These are for the caller to set, since a hook keeps its turns on its own machine, and maybe under another task.
	TurnStarts []time.Time
	Open       []result.Reason
}

// Load reads a task's records. An unknown task has none.
func Load(ctx context.Context, s store.Store, task string) (*Trail, error) {
	records, err := s.Records(ctx, task)
	if err != nil {
		return nil, err
	}
	t := &Trail{Task: result.Task{TaskID: task, Records: len(records)}}
	for _, r := range records {
		if err := t.add(r); err != nil {
			return nil, fmt.Errorf("a %s record of task %q is damaged: %w; remove the task with verdict audit prune --task-id", r.Kind, task, err)
		}
	}
	return t, nil
}

func (t *Trail) add(r store.Record) (err error) {
	t.Last = r.Time
	switch r.Kind {
	case record.Baseline{}.Kind():
		var b record.Baseline
		b, err = decode(r, &t.Baselines)
		t.Decision, t.Task.Task, t.Stale = nil, optional(b.Task), len(t.Results)
		t.Workspace = b.Place.Root
	case record.Round{}.Kind():
		var round record.Round
		if round, err = decode(r, &t.Rounds); err == nil && round.Judgement == nil {
			return errors.New("it has no judgement")
		} else if err == nil {
			t.Decision, t.Task.Task = &round.Judgement.Decision, round.Judgement.Task
		}
	case record.AgentResult{}.Kind():
		_, err = decode(r, &t.Results)
	case record.Run{}.Kind():
		var run record.Run
		run, err = decode(r, &t.Runs)
		t.Task.Task = optional(run.Task)
	case record.Call{}.Kind():
		_, err = decode(r, &t.Calls)
	case record.Report{}.Kind():
		_, err = decode(r, &t.Reports)
	case record.Decision{}.Kind():
		var d record.Decision
		d, err = decode(r, &t.Decisions)
		t.Decision = &d.Answer.Decision
	}
	return err
}

func decode[T record.Value](r store.Record, list *[]record.Entry[T]) (value T, err error) {
	err = json.Unmarshal(r.Data, &value)
	*list = append(*list, record.Entry[T]{Round: r.Round, Agent: r.Agent, Time: r.Time, Value: value})
	return value, err
}

// Judged returns the last round whose judgement has this time stamp, or nil.
func (t *Trail) Judged(at time.Time) *record.Entry[record.Round] {
	for _, e := range slices.Backward(t.Rounds) {
		if e.Value.Judgement.Feedback.Timestamp.Equal(at) {
			return &e
		}
	}
	return nil
}

// standing returns the rounds that no later one has replaced. A hook replaces none: each of its rounds is another stop.
func (t *Trail) standing() (rounds []record.Entry[record.Round]) {
	if len(t.TurnStarts) > 0 {
		return t.Rounds
	}
	for _, e := range t.Rounds {
		for n := len(rounds); n > 0 && e.Round > 0 && rounds[n-1].Value.Baseline == e.Value.Baseline && rounds[n-1].Round >= e.Round; n-- {
			rounds = rounds[:n-1]
		}
		rounds = append(rounds, e)
	}
	return rounds
}

// turnAt returns the number of the turn that was under way at a time, or 0.
func (t *Trail) turnAt(at time.Time) int {
	turn, _ := slices.BinarySearchFunc(t.TurnStarts, at, time.Time.Compare)
	return turn
}

// unjudged returns the agent results that are part of no round's judgement.
func (t *Trail) unjudged() []record.Entry[record.AgentResult] {
	type key struct {
		round  int
		digest string
	}
	judged := map[key]bool{}
	for _, e := range t.Rounds {
		for _, a := range e.Value.Judgement.Agents {
			if a.SHA256 != nil {
				judged[key{e.Round, *a.SHA256}] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Results), func(e record.Entry[record.AgentResult]) bool {
		return e.Value.Reading == nil || judged[key{e.Round, e.Value.SHA256}]
	})
}

// Tasks sums up every task, the most recently active first.
func Tasks(ctx context.Context, s store.Store) ([]result.Task, error) {
	stored, err := s.Tasks(ctx)
	if err != nil {
		return nil, err
	}
	tasks := make([]result.Task, len(stored))
	for i, task := range stored {
		trail, err := Load(ctx, s, task.ID)
		if err != nil {
			return nil, err
		}
		tasks[i] = trail.Task
	}
	return tasks, nil
}

func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
