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
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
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
	if r.options.TaskID != "" {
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
	if was := r.baseline.Suites; len(r.options.Command) > 0 && len(was) > 0 && (len(was) > 1 || !suite.Same(was[0].Command, r.options.Command)) {
		add("command_changed", "leave the command out, or give the same one to verdict begin",
			"the test command is %s, and was %s at begin", process.String(r.options.Command), process.String(was[0].Command))
	}
	return reasons
}

func sameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(one, other)
}

// droppedSuites finds the suites that the base revision's manifests lead to and
// today's do not. With a baseline there is none, since it keeps its own.
func (r *Round) droppedSuites(ctx context.Context) (reasons []result.Reason, err error) {
	if r.baseline != nil || len(r.options.Command) > 0 || len(r.Reader.Config.Tests) > 0 {
		return nil, nil
	}
	for _, c := range r.changes {
		if !suite.IsManifest(c.Path) || !c.Old.Exists() {
			continue
		}
		content, err := r.work.Read(ctx, []tree.Blob{c.Old})
		if err != nil {
			return nil, err
		}
		name := suite.SuiteOf(c.Path, content[c.Old.ID])
		if name != "" && !slices.ContainsFunc(r.suites, func(s record.Suite) bool { return s.Name == name }) {
			reasons = append(reasons, result.Reason{
				Code: "command_changed", Fix: "undo that; if the change is yours, commit it or run verdict begin",
				Message: fmt.Sprintf("the %s tests no longer run, because %s differs from %s", name, c.Path, r.baseName()),
			})
		}
	}
	return reasons, nil
}
