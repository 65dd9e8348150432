package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// altered lists what is no longer as it was at begin, or in the base revision.
func (r *Round) altered() (reasons []result.Reason) {
	cfg := r.Reader.Config
	add := func(code, fix, format string, args ...any) {
		reasons = append(reasons, result.Reason{Code: code, Message: fmt.Sprintf(format, args...), Fix: fix})
	}
	if r.baseline == nil {
		const fix = "undo that; if the change is yours, commit it or run verdict begin"
		for _, c := range r.changes {
			if path := filepath.Join(r.root, c.Path); c.Path == config.FileName || sameFile(path, cfg.Path) {
				add("config_changed", fix, "%s differs from %s", c.Path, r.baseName())
			} else if slices.ContainsFunc(plugin.Files(cfg), func(plugin string) bool { return sameFile(path, plugin) }) {
				add("plugin_changed", fix, "the plugin file %s differs from %s", c.Path, r.baseName())
			}
		}
		return reasons
	}
	fix := "undo that; if the change is yours, run verdict begin again"
	if r.options.Hook {
		fix = "undo that; if the user asked for it, tell them that it takes effect in a new session"
	} else if r.options.TaskID != "" {
		fix += " with --task-id " + r.id
	}
	if cfg.SHA256 != r.baseline.ConfigSHA256 {
		add("config_changed", fix, "%s is not as it was at begin", filepath.Base(cmp.Or(cfg.Path, config.FileName)))
		return reasons
	}
	now := PluginDigests(cfg)
	all := maps.Clone(now)
	maps.Copy(all, r.baseline.Plugins)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if now[path] != r.baseline.Plugins[path] {
			add("plugin_changed", fix, "the plugin file %s is not as it was at begin", strings.TrimPrefix(path, r.root+"/"))
		}
	}
	return reasons
}

func sameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(one, other)
}

// trustedEcosystems leaves out the external ones unless their files are as they were.
// Asking them starts them, and the snapshot that shows a change needs their answer.
func (r *Round) trustedEcosystems(ctx context.Context) ([]*sdk.Ecosystem, error) {
	cfg, local := r.Reader.Config, r.Reader.Host.LocalEcosystems()
	if len(cfg.Plugins) > 0 && r.baseline == nil && r.work != nil {
		var paths []string
		for _, file := range append(plugin.Files(cfg), cfg.Path) {
			if rel, inside := r.work.Rel(file); inside {
				paths = append(paths, rel)
			}
		}
		ignored := r.work.Ignored(ctx, paths)
		id, err := r.work.Add(ctx, slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(ignored, path) }))
		if err == nil {
			r.changes, err = r.work.Diff(ctx, r.base.Tree, id)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(cfg.Plugins) == 0 || len(r.altered()) > 0 {
		return local, nil
	}
	return r.Reader.Host.Ecosystems(ctx)
}

// alteredCommands finds test commands that are not the baseline's, or the base revision's.
func (r *Round) alteredCommands(ctx context.Context) ([]result.Reason, error) {
	given := r.options.Command
	if r.baseline == nil {
		return r.droppedSuites(ctx)
	}
	was := r.baseline.Suites
	if len(given) == 0 || len(was) == 0 {
		return nil, nil
	}
	if same, err := suite.Same(ctx, r.layout, was[0], given); err != nil || (same && len(was) == 1) {
		return nil, err
	}
	return []result.Reason{{
		Code: "command_changed", Fix: "leave the command out, or give the same one to verdict begin",
		Message: fmt.Sprintf("the test command is %s, and was %s at begin", process.String(given), process.String(was[0].Command)),
	}}, nil
}

// droppedSuites finds the suites that the base revision's markers and settings lead to, and today's do not.
func (r *Round) droppedSuites(ctx context.Context) (reasons []result.Reason, err error) {
	if len(r.options.Command) > 0 || len(r.Reader.Config.Tests) > 0 || r.work == nil {
		return nil, nil
	}
	earlier, err := r.earlierLayout(ctx)
	if err != nil || earlier == r.layout {
		return nil, err
	}
	suites, err := earlier.Detect(ctx)
	for _, s := range suites {
		switch {
		case slices.ContainsFunc(r.suites, func(now record.Suite) bool { return now.Ecosystem == s.Ecosystem && project.RunsProject(now, s.Dir) }):
		case r.isGone(s):
			r.dropped = append(r.dropped, s.Name)
		default:
			reasons = append(reasons, result.Reason{
				Code: "command_changed", Fix: "undo that; if the change is yours, commit it or run verdict begin",
				Message: fmt.Sprintf("the %s tests no longer run, because their project's files differ from %s", s.Name, r.baseName()),
			})
		}
	}
	return reasons, err
}
