package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// BeginOptions say what to begin.
type BeginOptions struct {
	TaskID, Task string
	Deliverables []string
	Command      []string
	Reuse        bool // take the last test results, if the tree has not changed since
}

// Begin records the tree, the tests and the config as a task's baseline.
func (r *Gate) Begin(ctx context.Context, options BeginOptions) (*result.Baseline, error) {
	cfg := r.Reader.Config
	w, err := tree.Open(ctx, r.StateDir, tree.Locate(ctx, r.Root))
	if err != nil {
		return nil, err
	}
	baseline := &record.Baseline{
		Task: options.Task, Deliverables: options.Deliverables, Place: record.Place(w.Place), ConfigSHA256: cfg.SHA256,
		Plugins: PluginDigests(cfg), Suites: r.Suites(r.Root, options.Command),
	}
	forced := make(chan []string, 1)
	go func() { forced <- w.Forced(ctx) }()
	if baseline.Tree, err = w.Snapshot(ctx, protectedFiles(cfg, w.Root)...); err != nil {
		return nil, err
	}
	if paths := <-forced; len(paths) > 0 {
		if baseline.Tree, err = w.Add(ctx, paths); err != nil {
			return nil, err
		}
	}
	runs := lastRuns(w, baseline, options.Reuse)
	if runs == nil {
		before := baseline.Tree
		if runs, err = r.runAll(ctx, w.Root, baseline.Suites); err != nil {
			return nil, err
		}
		if baseline.Tree, baseline.Outputs, err = written(ctx, w, before); err != nil {
			return nil, err
		}
		keepRuns(w, baseline, runs)
	}
	baseline.Outputs = append(baseline.Outputs, ownOutputs(w.Place)...)
	id := cmp.Or(options.TaskID, DefaultTask(r.Root))
	if err := r.saveRuns(ctx, id, baseline, runs); err != nil {
		return nil, err
	}
	if err := r.saveBaseline(ctx, id, baseline); err != nil {
		return nil, err
	}
	return &result.Baseline{
		TaskID: id, Workspace: w.Root, Tree: baseline.Tree, ConfigSHA256: optional(cfg.SHA256),
		Tests: runs, Warnings: baselineWarnings(runs),
	}, nil
}

func baselineWarnings(runs []result.Suite) []result.Reason {
	warnings := []result.Reason{}
	if len(runs) == 0 {
		warnings = append(warnings, result.Reason{Code: "no_tests", Message: "no test command was found", Fix: `give one after "--", or add a tests block to verdict.hcl`})
	}
	for _, run := range runs {
		for _, e := range run.Errors {
			warnings = append(warnings, result.Reason{Code: "baseline_incomplete", Message: run.Name + ": " + e.Message, Fix: "unless the task is to mend this, mend it and begin again"})
		}
	}
	return warnings
}

func (r *Gate) saveRuns(ctx context.Context, id string, baseline *record.Baseline, runs []result.Suite) (err error) {
	for _, s := range r.stores() {
		if baseline.Runs, err = store.SaveRuns(ctx, s, id, runs); err != nil {
			return err
		}
	}
	return nil
}

func (r *Gate) saveBaseline(ctx context.Context, id string, baseline *record.Baseline) error {
	baseline.ID, baseline.Time = strings.ToLower(rand.Text()[:12]), time.Now().UTC()
	for _, s := range r.stores() {
		if err := store.Append(ctx, s, id, record.Entry[record.Baseline]{Value: *baseline}); err != nil {
			return err
		}
	}
	return nil
}

// protectedFiles finds what protect names even if git ignores it. A glob that
// starts with "**" is left to the snapshot, since it would walk every dependency.
func protectedFiles(cfg *config.Config, root string) (paths []string) {
	for _, glob := range cfg.Gate.Protect {
		if !strings.HasPrefix(glob, "**") {
			matches, _ := doublestar.Glob(os.DirFS(root), filepath.Clean(glob), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
			paths = append(paths, matches...)
		}
	}
	return paths
}

// written takes a snapshot, and lists what has changed since the one before.
func written(ctx context.Context, w *tree.Workspace, before string) (tree string, paths []string, err error) {
	if tree, err = w.Snapshot(ctx); err != nil || tree == before {
		return tree, nil, err
	}
	changes, err := w.Diff(ctx, before, tree)
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return tree, paths, err
}

// cachedRuns is the workspace's last test run.
type cachedRuns struct {
	Key     string
	Outputs []string
	Runs    json.RawMessage
}

const cacheName = "last-runs.json"

func cacheKey(b *record.Baseline) string {
	return config.Digest(fmt.Appendf(nil, "%s %s %q %#v", b.Tree, b.ConfigSHA256, b.Plugins, b.Suites))
}

// keepRuns caches runs that went through. The cache may fail: it only saves time.
func keepRuns(w *tree.Workspace, b *record.Baseline, runs []result.Suite) {
	if slices.ContainsFunc(runs, func(run result.Suite) bool {
		return slices.ContainsFunc(run.Errors, func(e result.RunError) bool { return e.Kind != result.RunBuild })
	}) {
		return
	}
	encoded, _ := record.MarshalRuns(runs)
	data, _ := json.Marshal(cachedRuns{cacheKey(b), b.Outputs, encoded})
	_ = os.WriteFile(w.CachePath(cacheName), data, 0o600)
}

// lastRuns returns the cached runs of this very baseline, and sets its outputs, or else nil.
func lastRuns(w *tree.Workspace, b *record.Baseline, wanted bool) []result.Suite {
	if !wanted {
		return nil
	}
	var cached cachedRuns
	data, _ := os.ReadFile(w.CachePath(cacheName))
	if json.Unmarshal(data, &cached) != nil || cached.Key != cacheKey(b) {
		return nil
	}
	runs, err := record.UnmarshalRuns(cached.Runs)
	if err != nil {
		return nil
	}
	b.Outputs = cached.Outputs
	return runs
}
