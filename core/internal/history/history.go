// Package history gives the store's records their types. Their JSON form is a
// stored format: fields may be added, never renamed or given another meaning.
package history

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/verdict/verdict/core/internal/judge"
	"github.com/verdict/verdict/core/internal/runner"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/workspace"
	"github.com/verdict/verdict/core/result"
)

// Value is the content of one kind of record.
type Value interface{ Kind() string }

// Entry is a record with its type.
type Entry[T Value] struct {
	Round int // from 1; 0 if it belongs to none
	Agent string
	Time  time.Time
	Value T
}

// Append stores one record.
func Append[T Value](ctx context.Context, s store.Store, task string, entry Entry[T]) error {
	data, err := json.Marshal(entry.Value)
	if err != nil {
		return err
	}
	return s.Append(ctx, store.Record{Task: task, Kind: entry.Value.Kind(), Round: entry.Round, Agent: entry.Agent, Time: entry.Time, Data: data})
}

// List returns a task's records of one kind, oldest first.
func List[T Value](ctx context.Context, s store.Store, task string) ([]Entry[T], error) {
	var zero T
	records, err := s.Records(ctx, task, zero.Kind())
	entries := make([]Entry[T], len(records))
	for i, r := range records {
		entries[i] = Entry[T]{Round: r.Round, Agent: r.Agent, Time: r.Time}
		if err := json.Unmarshal(r.Data, &entries[i].Value); err != nil {
			return nil, damaged(r, err)
		}
	}
	return entries, err
}

func damaged(r store.Record, err error) error {
	return fmt.Errorf("a %s record of task %q is damaged: %w; use another --task-id", r.Kind, r.Task, err)
}

// Baseline is a workspace before agents worked in it.
type Baseline struct {
	ID           string          `json:"id"`
	Time         time.Time       `json:"time"`
	Task         string          `json:"task,omitempty"`
	Deliverables []string        `json:"deliverables,omitempty"`
	Place        workspace.Place `json:"place"`
	Tree         string          `json:"tree"`

	ConfigSHA256 string            `json:"configSha256,omitempty"`
	Plugins      map[string]string `json:"plugins,omitempty"` // each external plugin's files, to their digests

	Suites  []runner.Suite `json:"suites"`
	Runs    string         `json:"runs"`              // for LoadRuns
	Outputs []string       `json:"outputs,omitempty"` // files that are no work
}

// Kind implements Value.
func (Baseline) Kind() string { return "baseline" }

// Round is a decision. A later one with the same baseline and round replaces it.
type Round struct {
	Baseline  string            `json:"baseline,omitempty"` // its ID
	Judgement *result.Judgement `json:"judgement"`
	Mark      judge.Mark        `json:"mark"`
	Outputs   []string          `json:"outputs,omitempty"`

	// After PROCEED one of these says where the next task starts: a baseline or,
	// if there was none, the content id of each changed file.
	Approved      *Baseline         `json:"approved,omitempty"`
	ApprovedFiles map[string]string `json:"approvedFiles,omitempty"`
}

// Kind implements Value.
func (Round) Kind() string { return "round" }

// AgentResult is an answer that an agent reported by itself, outside a round's judgement.
type AgentResult struct {
	Role    string          `json:"role"`
	Reading *result.Reading `json:"reading"`
	Text    string          `json:"text"`             // Reading.Text, which its JSON leaves out
	SHA256  string          `json:"sha256,omitempty"` // of the output
}

// Kind implements Value.
func (AgentResult) Kind() string { return "agent" }

// storedRun adds the list of tests, which a result's JSON leaves out.
type storedRun struct {
	Suite result.Suite  `json:"suite"`
	Tests []result.Test `json:"tests"`
}

// MarshalRuns encodes runs with all their tests.
func MarshalRuns(runs []result.Suite) ([]byte, error) {
	stored := make([]storedRun, len(runs))
	for i, run := range runs {
		stored[i] = storedRun{run, run.Tests}
	}
	return json.Marshal(stored)
}

// UnmarshalRuns is the reverse of MarshalRuns.
func UnmarshalRuns(data []byte) ([]result.Suite, error) {
	var stored []storedRun
	err := json.Unmarshal(data, &stored)
	runs := make([]result.Suite, len(stored))
	for i, s := range stored {
		runs[i] = s.Suite
		runs[i].Tests = s.Tests
	}
	return runs, err
}

// SaveRuns stores test runs and returns their key. They are large, so each set
// is a kind of its own, and is read only when it is needed.
func SaveRuns(ctx context.Context, s store.Store, task string, runs []result.Suite) (string, error) {
	data, err := MarshalRuns(runs)
	if err != nil {
		return "", err
	}
	key := fmt.Sprintf("runs.%x", sha256.Sum256(data))[:21]
	if existing, err := s.Records(ctx, task, key); err != nil || len(existing) > 0 {
		return key, err
	}
	return key, s.Append(ctx, store.Record{Task: task, Kind: key, Data: data})
}

// LoadRuns returns what SaveRuns stored.
func LoadRuns(ctx context.Context, s store.Store, task, key string) ([]result.Suite, error) {
	records, err := s.Records(ctx, task, key)
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("the baseline's test results for task %q are lost: run verdict begin again", task)
	}
	runs, err := UnmarshalRuns(records[0].Data)
	if err != nil {
		return nil, damaged(records[0], err)
	}
	return runs, nil
}
