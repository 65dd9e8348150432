// Package gate gathers a round's evidence, has package judge decide, and keeps
// the record. Every command that decides a round goes through it.
package gate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Gate begins tasks and judges their rounds, as seen from one folder.
type Gate struct {
	Reader *read.Reader
	Dir    string // absolute, and free of links
	Root   string // from FindRoot

	// Store holds the records. Baselines are also kept in Local, which may be
	// the same store, so that they outlast a change of store or its loss.
	// Without them a round has no baseline, and cannot be finished.
	Store, Local store.Store
	StateDir     string

	Progress func(result.Progress)
	Deadline time.Time // if set, tests time out by then
}

// FindRoot returns the workspace that dir is in: the folder of the config that
// was found for it, else the nearest project in its repository, else dir.
func FindRoot(dir string) string {
	if path := config.Find(dir); path != "" {
		return filepath.Dir(path)
	}
	return nearestProject(dir)
}

func nearestProject(dir string) string {
	top := tree.Top(dir)
	for at := dir; top != "" && len(at) >= len(top); at = filepath.Dir(at) {
		if suite.IsProject(at) {
			return at
		}
		if at == top {
			break
		}
	}
	return dir
}

// DefaultTask names the task that a workspace has when none is named.
func DefaultTask(root string) string {
	return fmt.Sprintf("%s-%x", filepath.Base(root), sha256.Sum256([]byte(root)))[:len(filepath.Base(root))+9]
}

// Find returns a task's id and its baseline, if it has one. An empty id is the
// workspace's default task.
func (r *Gate) Find(ctx context.Context, id string) (string, *record.Baseline, error) {
	if id != "" {
		baseline, err := r.latest(ctx, id)
		return id, baseline, err
	}
	// A folder that is no project of its own may be inside one that was begun.
	for at := r.Root; ; at = filepath.Dir(at) {
		if baseline, err := r.latest(ctx, DefaultTask(at)); err != nil || baseline != nil {
			return DefaultTask(at), baseline, err
		}
		if suite.IsProject(at) || at == tree.Top(at) || at == filepath.Dir(at) {
			return DefaultTask(r.Root), nil, nil
		}
	}
}

func (r *Gate) stores() []store.Store {
	if r.Store == r.Local {
		return []store.Store{r.Local}
	}
	return []store.Store{r.Local, r.Store}
}

func (r *Gate) latest(ctx context.Context, id string) (latest *record.Baseline, err error) {
	for _, s := range r.stores() {
		baselines, err := store.List[record.Baseline](ctx, s, id)
		if err != nil {
			return nil, err
		}
		if n := len(baselines); n > 0 && (latest == nil || baselines[n-1].Value.Time.After(latest.Time)) {
			latest = &baselines[n-1].Value
		}
	}
	return latest, nil
}

// Suites returns the command that was given, else the config's, else those detected.
func (r *Gate) Suites(root string, given []string) []record.Suite {
	from := func(dir string) string {
		if rel, _ := filepath.Rel(root, dir); rel != "." {
			return rel
		}
		return ""
	}
	if len(given) > 0 {
		return []record.Suite{{Name: filepath.Base(given[0]), Command: given, Dir: from(r.Dir)}}
	}
	var suites []record.Suite
	for _, t := range r.Reader.Config.Tests {
		suite := record.Suite{Name: t.Name, Command: t.Command, Dir: t.Dir, Adapter: t.Adapter, File: t.File, Retries: t.Retries}
		if filepath.IsAbs(t.Dir) {
			suite.Dir = from(t.Dir)
		}
		suites = append(suites, suite)
	}
	for _, dir := range []string{root, nearestProject(r.Dir)} {
		if len(suites) == 0 {
			suites = suite.Detect(dir)
			for i := range suites {
				suites[i].Dir = from(dir)
			}
		}
	}
	return suites
}

// RunSuite runs one suite in root, reporting it as a stage.
func (r *Gate) RunSuite(ctx context.Context, stage, root string, s record.Suite) (result.Suite, error) {
	if r.Progress != nil {
		r.Progress(result.Progress{Stage: stage, Detail: process.String(s.Command)})
	}
	return suite.Runner{Reader: r.Reader, Deadline: r.Deadline}.Run(ctx, root, s)
}

func (r *Gate) runAll(ctx context.Context, root string, suites []record.Suite) ([]result.Suite, error) {
	runs := make([]result.Suite, len(suites))
	for i, suite := range suites {
		var err error
		if runs[i], err = r.RunSuite(ctx, "tests", root, suite); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// PluginDigests covers the files of the external plugins. One that cannot be read has none.
func PluginDigests(cfg *config.Config) map[string]string {
	digests := map[string]string{}
	for _, path := range plugin.Files(cfg) {
		if digest, err := plugin.Digest(path); err == nil {
			digests[path] = digest
		}
	}
	return digests
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
