package gate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
)

// BeginOptions say what to begin.
type BeginOptions struct {
	TaskID, Task string
	Kind         string // as it was stated, if it was
	Deliverables []string
	Terms        record.Terms // as they were stated
	Command      []string
	Reuse        bool // take the last test results, if the tree has not changed since
}

// Begin records the tree, the tests and the config as a task's baseline.
func (g *Gate) Begin(ctx context.Context, options BeginOptions) (*result.Baseline, error) {
	cfg := g.Reader.Config
	if err := rules.CheckKind(options.Kind); err != nil {
		return nil, err
	}
	s, err := g.firstLook(ctx, options.Command)
	if err != nil {
		return nil, err
	}
	baseline := &record.Baseline{
		Task: options.Task, TaskKind: options.Kind, Deliverables: options.Deliverables, Terms: g.JoinTerms(record.Terms{}, options.Terms, options.Task),
		Place: record.Place(s.work.Place), Tree: s.snapshot, Head: s.work.Head(ctx), HasIgnoredTests: true,
		ConfigSHA256: cfg.SHA256, Plugins: PluginDigests(cfg), Suites: s.suites,
	}
	var runs []result.Suite
	if options.Reuse {
		runs = lastRuns(s.work, baseline)
	}
	if runs == nil {
		if runs, err = s.runBaseline(ctx, baseline); err != nil {
			return nil, err
		}
		keepRuns(s.work, baseline, runs)
	}
	baseline.Outputs = append(baseline.Outputs, ownOutputs(s.work.Place)...)
	id := cmp.Or(options.TaskID, DefaultTask(g.Root))
	if err := g.saveRuns(ctx, id, baseline, runs); err != nil {
		return nil, err
	}
	if err := g.saveBaseline(ctx, id, baseline); err != nil {
		return nil, err
	}
	out := &result.Baseline{
		TaskID: id, Workspace: s.root, Tree: baseline.Tree, ConfigSHA256: text.OrNil(cfg.SHA256), Kind: kindOf(options.Kind, options.Task), Tests: runs,
		Warnings: append(baselineWarnings(runs, baseline), list.Map(unmatched(s.layout, baseline.Terms.Except), rules.UnmatchedExcept)...),
	}
	for _, c := range baseline.Terms.Criteria {
		out.Criteria = append(out.Criteria, c.Text)
	}
	return out, nil
}

// runBaseline runs every suite, linter and type checker, and takes what they write into the baseline.
func (s untested) runBaseline(ctx context.Context, baseline *record.Baseline) ([]result.Suite, error) {
	inCopy := s.newCopy(s.layout, s.suites, time.Now())
	defer inCopy.Close()
	runs, err := s.runSuites(ctx, s.layout, s.suites...)
	if err != nil {
		return nil, err
	}
	if baseline.Lints, err = s.runLinters(ctx, s.layout); err != nil {
		return nil, err
	}
	after, wrote, err := s.written(ctx, s.snapshot)
	if err != nil {
		return nil, err
	}
	types, err := s.runTypeCheckers(ctx, inCopy)
	baseline.Tree, baseline.Outputs, baseline.Types = after, tree.Paths(wrote), list.Map(types, func(run typeRun) record.Lint { return run.Lint })
	return list.Map(runs, func(run rules.Suite) result.Suite { return run.Now }), err
}

// kindOf gives the stated kind, else the one that the task's words show, else nil.
func kindOf(stated, task string) *result.TaskKind {
	if kind := cmp.Or(stated, string(rules.KindOf(task))); kind != "" {
		return &result.TaskKind{Value: kind, Assumed: stated == ""}
	}
	return nil
}

func baselineWarnings(runs []result.Suite, baseline *record.Baseline) []result.Reason {
	const mend = "unless the task is to mend this, mend it and begin again"
	warnings := []result.Reason{}
	if len(runs) == 0 {
		warnings = append(warnings, rules.Reason(codes.NoTests, `give one after "--", or add a tests block to verdict.hcl`, "no test command was found"))
	}
	for _, run := range runs {
		for _, e := range run.Errors {
			warnings = append(warnings, rules.Reason(codes.BaselineIncomplete, mend, "%s: %s", run.Name, e.Message))
		}
	}
	for _, run := range baseline.Lints {
		if run.Failure != "" {
			warnings = append(warnings, rules.Reason(codes.LintFailed, mend, "%s: %s", run.Name, run.Failure))
		}
	}
	for _, run := range baseline.Types {
		if run.Failure != "" {
			warnings = append(warnings, rules.Reason(codes.LintFailed, rules.MendTypeChecker, "%s: %s", run.Name, run.Failure))
		}
	}
	return warnings
}

func (g *Gate) saveRuns(ctx context.Context, id string, baseline *record.Baseline, runs []result.Suite) (err error) {
	for _, s := range g.stores() {
		if baseline.Runs, err = store.SaveRuns(ctx, s, id, runs); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gate) saveBaseline(ctx context.Context, id string, baseline *record.Baseline) error {
	baseline.ID, baseline.Time = strings.ToLower(rand.Text()[:12]), time.Now().UTC()
	// The clock that stamps files moves in ticks, and an edit right after this must not look older than the baseline.
	const longestTick = 10 * time.Millisecond
	defer func() { time.Sleep(time.Until(baseline.Time.Add(longestTick))) }()
	for _, s := range g.stores() {
		if err := store.Append(ctx, s, id, record.Entry[record.Baseline]{Value: *baseline}); err != nil {
			return err
		}
	}
	return nil
}

// cachedRuns is the workspace's last test run.
type cachedRuns struct {
	Key     string
	Outputs []string
	Runs    json.RawMessage
	Types   []record.Lint
}

const cacheName = "last-runs.json"

func cacheKey(b *record.Baseline) string {
	return config.Digest(fmt.Appendf(nil, "%s %s %q %#v", b.Tree, b.ConfigSHA256, b.Plugins, b.Suites))
}

// keepRuns caches green runs. What made one fail, such as a missing .env, can be mended with
// no change to the tree, and its failures must not be excused then. The cache may fail: it only saves time.
func keepRuns(w *tree.Workspace, b *record.Baseline, runs []result.Suite) {
	if !allGreen(runs) {
		return
	}
	encoded, _ := record.MarshalRuns(runs)
	data, _ := json.Marshal(cachedRuns{cacheKey(b), b.Outputs, encoded, b.Types})
	_ = os.WriteFile(w.CachePath(cacheName), data, 0o600)
}

func allGreen(runs []result.Suite) bool {
	return list.All(runs, func(run result.Suite) bool { return run.Green })
}

// lastRuns returns the cached runs of this very baseline, and sets its outputs, or else nil.
func lastRuns(w *tree.Workspace, b *record.Baseline) []result.Suite {
	var cached cachedRuns
	data, _ := os.ReadFile(w.CachePath(cacheName))
	if json.Unmarshal(data, &cached) != nil || cached.Key != cacheKey(b) {
		return nil
	}
	runs, err := record.UnmarshalRuns(cached.Runs)
	if err != nil || !allGreen(runs) {
		return nil
	}
	b.Outputs, b.Types = cached.Outputs, cached.Types
	return runs
}
