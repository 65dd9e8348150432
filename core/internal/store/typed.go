package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/result"
)

// Append stores one record.
func Append[T record.Value](ctx context.Context, s Store, task string, entry record.Entry[T]) error {
	data, err := json.Marshal(entry.Value)
	if err != nil {
		return err
	}
	return s.Append(ctx, Record{Task: task, Kind: entry.Value.Kind(), Round: entry.Round, Agent: entry.Agent, Time: entry.Time, Data: data})
}

// List returns a task's records of one kind, oldest first.
func List[T record.Value](ctx context.Context, s Store, task string) ([]record.Entry[T], error) {
	var zero T
	records, err := s.Records(ctx, task, zero.Kind())
	entries := make([]record.Entry[T], len(records))
	for i, r := range records {
		entries[i] = record.Entry[T]{Round: r.Round, Agent: r.Agent, Time: r.Time}
		if err := json.Unmarshal(r.Data, &entries[i].Value); err != nil {
			return nil, damaged(r, err)
		}
	}
	return entries, err
}

func damaged(r Record, err error) error {
	return fmt.Errorf("a %s record of task %q is damaged: %w; use another --task-id", r.Kind, r.Task, err)
}

// SaveRuns stores test runs and returns their key. They are large, so each set
// is a kind of its own, and is read only when it is needed.
func SaveRuns(ctx context.Context, s Store, task string, runs []result.Suite) (string, error) {
	data, err := record.MarshalRuns(runs)
	if err != nil {
		return "", err
	}
	key := fmt.Sprintf("runs.%x", sha256.Sum256(data))[:21]
	if existing, err := s.Records(ctx, task, key); err != nil || len(existing) > 0 {
		return key, err
	}
	return key, s.Append(ctx, Record{Task: task, Kind: key, Data: data})
}

// LoadRuns returns what SaveRuns stored.
func LoadRuns(ctx context.Context, s Store, task, key string) ([]result.Suite, error) {
	records, err := s.Records(ctx, task, key)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("the baseline's test results for task %q are lost: run verdict begin again", task)
	}
	runs, err := record.UnmarshalRuns(records[0].Data)
	if err != nil {
		return nil, damaged(records[0], err)
	}
	return runs, nil
}
