// Package gate gathers a round's evidence, has package rules decide, and keeps
// the record. Every command that decides a round goes through it:
//
//	Open -> Round.Examine -> Examined.Decide or Examined.Record
package gate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"time"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/read"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// Gate begins tasks and judges their rounds, as seen from one folder.
type Gate struct {
	Reader *read.Reader
	Dir    string // absolute, and free of links
	Root   string // from FindRoot

	ConfigFromBase bool // the config was read from the base revision, so a change to it has no effect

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
func FindRoot(dir string, ecosystems []*sdk.Ecosystem) string {
	if path := config.Find(dir); path != "" {
		return filepath.Dir(path)
	}
	top := tree.Top(dir)
	for at := dir; top != "" && len(at) >= len(top); at = filepath.Dir(at) {
		if project.IsProject(ecosystems, at) {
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
func (g *Gate) Find(ctx context.Context, id string) (string, *record.Baseline, error) {
	if id != "" {
		baseline, err := g.latest(ctx, id)
		return id, baseline, err
	}
	// A folder that is no project of its own may be inside one that was begun.
	for at := g.Root; ; at = filepath.Dir(at) {
		if baseline, err := g.latest(ctx, DefaultTask(at)); err != nil || baseline != nil {
			return DefaultTask(at), baseline, err
		}
		if project.IsProject(g.Reader.Host.LocalEcosystems(), at) || at == tree.Top(at) || at == filepath.Dir(at) {
			return DefaultTask(g.Root), nil, nil
		}
	}
}

func (g *Gate) stores() []store.Store {
	if g.Store == g.Local {
		return []store.Store{g.Local}
	}
	return []store.Store{g.Local, g.Store}
}

func (g *Gate) latest(ctx context.Context, id string) (latest *record.Baseline, err error) {
	for _, s := range g.stores() {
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

func (g *Gate) progress(stage, detail string) {
	if g.Progress != nil {
		g.Progress(result.Progress{Stage: stage, Detail: detail})
	}
}
