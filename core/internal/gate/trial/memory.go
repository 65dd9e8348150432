package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/result"
)

// Memory makes each trial once: in a round and, if it is saved, in later rounds on the same tree.
type Memory struct {
	next    Runner
	file    func() string
	results map[string]remembered
	isNew   bool
	// isSpoilt says that something failed which may mend itself, as a full disk can.
	// Nothing is saved then, since a trial means little without its control.
	isSpoilt bool

	Confinement *result.Confinement // of the latest trial; nil if none was run
}

// remembered adds the list of tests, which a run's JSON leaves out.
type remembered struct {
	Result
	Tests []result.Test
	Jobs  []remembered
}

func remember(r Result) remembered {
	kept := remembered{Result: r, Tests: r.Run.Tests}
	for _, job := range r.Jobs {
		kept.Jobs = append(kept.Jobs, remember(job))
	}
	return kept
}

func (kept remembered) result() Result {
	r := kept.Result
	r.Run.Tests, r.Jobs = kept.Tests, nil
	for _, job := range kept.Jobs {
		r.Jobs = append(r.Jobs, job.result())
	}
	return r
}

// Remember keeps results in a folder. key must cover all that they rest on, and is asked for at the first trial.
func Remember(next Runner, folder string, key func() string) *Memory {
	return &Memory{next: next, file: sync.OnceValue(func() string { return filepath.Join(folder, "trials-"+config.Digest([]byte(key()))) })}
}

// Run implements Runner.
func (m *Memory) Run(ctx context.Context, spec Spec) (Result, error) {
	if m.results == nil {
		if data, _ := os.ReadFile(m.file()); json.Unmarshal(data, &m.results) != nil || m.results == nil {
			m.results = map[string]remembered{}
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
		m.results[key], m.isNew = remember(r), true
	}
	r := m.results[key].result()
	m.Confinement = cmp.Or(r.Confinement, m.Confinement)
	return r, nil
}

// Save keeps the results, in place of those of the oldest trees. It may fail: it only saves time.
func (m *Memory) Save() {
	const mostTrees = 8
	if !m.isNew || m.isSpoilt {
		return
	}
	data, _ := json.Marshal(m.results)
	_ = os.WriteFile(m.file(), data, 0o600)
	var saved []fs.FileInfo
	entries, _ := os.ReadDir(filepath.Dir(m.file()))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(info.Name(), "trials-") {
			saved = append(saved, info)
		}
	}
	slices.SortFunc(saved, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range saved[min(len(saved), mostTrees):] {
		_ = os.Remove(filepath.Join(filepath.Dir(m.file()), old.Name()))
	}
}
