package trial

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Memory makes each trial once: in a round and, if it is saved, in later rounds on the same tree.
type Memory struct {
	next    Runner
	file    func() string
	results map[string]Result
	isNew   bool
	// isSpoilt says that something failed which may mend itself, as a full disk can.
	// Nothing is saved then, since a trial means little without its control.
	isSpoilt bool

	Confinement *result.Confinement // of the latest trial; nil if none was run
}

// Remember keeps results in a folder. key must cover all that they rest on, and is asked for at the first trial.
func Remember(next Runner, folder string, key func() string) *Memory {
	return &Memory{next: next, file: sync.OnceValue(func() string { return filepath.Join(folder, "trials-"+config.Digest([]byte(key()))) })}
}

// Run implements Runner.
func (m *Memory) Run(ctx context.Context, spec Spec) (Result, error) {
	if m.results == nil {
		data, _ := os.ReadFile(m.file())
		if gob.NewDecoder(bytes.NewReader(data)).Decode(&m.results) != nil || m.results == nil {
			m.results = map[string]Result{}
		}
	}
	identity, _ := json.Marshal([]any{spec.Suite, spec.Lint, spec.Edits, spec.Only, spec.Coverage, spec.Repeat, spec.Jobs})
	key := config.Digest(identity)
	if _, isKnown := m.results[key]; !isKnown {
		r, err := m.next.Run(ctx, spec)
		if err != nil {
			return r, err
		}
		controlFails := len(spec.Edits) == 0 && (len(r.Run.Errors) > 0 || r.Run.Failed > spec.Usual.Failed)
		m.isSpoilt = m.isSpoilt || r.HasError(NotRun) || (controlFails && r.Obstacle == "")
		m.results[key], m.isNew = r, true
	}
	r := m.results[key]
	if c := r.Confinement; c != nil { // gob reads an empty list as nil, which JSON would show as null
		m.Confinement = &result.Confinement{Guards: append([]string{}, c.Guards...), Open: append([]string{}, c.Open...)}
	}
	return r, nil
}

// Save keeps the results, in place of those of the oldest trees. It may fail: it only saves time.
func (m *Memory) Save() {
	const mostTrees = 8
	if !m.isNew || m.isSpoilt {
		return
	}
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(m.results) // unlike JSON, this has each run's list of tests
	_ = os.WriteFile(m.file(), data.Bytes(), 0o600)
	saved := list.Where(tree.NewestFirst(filepath.Dir(m.file())), func(name string) bool { return strings.HasPrefix(filepath.Base(name), "trials-") })
	for _, old := range saved[min(len(saved), mostTrees):] {
		_ = os.Remove(old)
	}
}
