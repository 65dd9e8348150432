package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// The key layout. A task's id comes last in a key, and is never used as a
// pattern, so any text will do.
const (
	versionKey    = "verdict:version"
	tasksKey      = "verdict:v1:tasks"    // a set of ids
	logPrefix     = "verdict:v1:log:"     // a list of entries, oldest first
	swarmPrefix   = "verdict:v1:swarm:"   // the set of a task's swarm keys, for Delete
	receiptPrefix = "verdict:v1:receipt:" // see write
)

// entry is a Record in a task's list.
type entry struct {
	Kind  string          `json:"kind"`
	Round int             `json:"round"`
	Agent string          `json:"agent"`
	Time  time.Time       `json:"time"`
	Data  json.RawMessage `json:"data,omitempty"`
}

func encodeEntry(r Record) ([]byte, error) {
	// Data is put in afterwards, because the encoder would reformat it.
	head, err := json.Marshal(entry{Kind: r.Kind, Round: r.Round, Agent: r.Agent, Time: r.Time})
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(head[:len(head)-1], `,"data":%s}`, r.Data), nil
}

func decodeEntry(task, text string) (Record, error) {
	var e entry
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		return Record{}, fmt.Errorf("the list %q holds something that is no record: %w", logPrefix+task, err)
	}
	return Record{Task: task, Kind: e.Kind, Round: e.Round, Agent: e.Agent, Time: e.Time, Data: e.Data}, nil
}

func (s *redisStore) Append(ctx context.Context, records ...Record) error {
	records, err := complete(records)
	if err != nil || len(records) == 0 {
		return err
	}
	entries := make([][]byte, len(records))
	for i, r := range records {
		if entries[i], err = encodeEntry(r); err != nil {
			return s.explain(ctx, "write to", err)
		}
	}
	return s.write(ctx, func(p redis.Pipeliner) {
		for i, r := range records {
			p.RPush(ctx, logPrefix+r.Task, entries[i])
			p.SAdd(ctx, tasksKey, r.Task)
		}
	})
}

func (s *redisStore) Records(ctx context.Context, task string, kinds ...string) ([]Record, error) {
	var texts []string
	err := s.retry(ctx, func() (err error) {
		texts, err = s.client.LRange(ctx, logPrefix+task, 0, -1).Result()
		return err
	})
	if err != nil {
		return nil, s.explain(ctx, "read", err)
	}
	var records []Record
	for _, text := range texts {
		r, err := decodeEntry(task, text)
		if err != nil {
			return nil, s.explain(ctx, "read", err)
		}
		if len(kinds) == 0 || slices.Contains(kinds, r.Kind) {
			records = append(records, r)
		}
	}
	return records, nil
}

func (s *redisStore) Tasks(ctx context.Context) ([]Task, error) {
	var tasks []Task
	err := s.retry(ctx, func() (err error) {
		tasks, err = s.tasks(ctx)
		return err
	})
	sortTasks(tasks)
	return tasks, s.explain(ctx, "read", err)
}

func (s *redisStore) tasks(ctx context.Context) ([]Task, error) {
	ids, err := s.client.SMembers(ctx, tasksKey).Result()
	if err != nil {
		return nil, err
	}
	counts, lasts := make([]*redis.IntCmd, len(ids)), make([]*redis.StringSliceCmd, len(ids))
	_, err = s.client.Pipelined(ctx, func(p redis.Pipeliner) error {
		for i, id := range ids {
			counts[i], lasts[i] = p.LLen(ctx, logPrefix+id), p.LRange(ctx, logPrefix+id, -1, -1)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for i, id := range ids {
		for _, text := range lasts[i].Val() { // none if the task has just been deleted
			last, err := decodeEntry(id, text)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, Task{ID: id, Records: int(counts[i].Val()), Last: last.Time})
		}
	}
	return tasks, nil
}

// Delete does not go through write, whose receipt a full server would refuse.
func (s *redisStore) Delete(ctx context.Context, task string) error {
	return s.explain(ctx, "write to", s.retry(ctx, func() error {
		keys, err := s.client.SMembers(ctx, swarmPrefix+task).Result()
		if err != nil {
			return err
		}
		// In this order a record appended meanwhile is either deleted or listed.
		if err := s.client.SRem(ctx, tasksKey, task).Err(); err != nil {
			return err
		}
		return s.client.Del(ctx, append(keys, logPrefix+task, swarmPrefix+task)...).Err()
	}))
}
