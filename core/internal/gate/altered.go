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
		return r.alteredSinceBase()
	}
	fix := "undo that; if the change is yours, run verdict begin again"
	if r.options.Hook {
		fix = "undo that; if the user asked for it, tell them to run verdict accept"
	} else if r.options.TaskID != "" {
		fix += " with --task-id " + r.id
	}
	if cfg.SHA256 != r.baseline.ConfigSHA256 {
		name := filepath.Base(cmp.Or(cfg.Path, config.FileName))
		if len(cfg.Files()) > 1 {
			name += ", its lock or a file that it includes"
		}
		add("config_changed", fix, "%s is not as it was at begin", name)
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

// alteredSinceBase is altered for a round with no baseline.
func (r *Round) alteredSinceBase() (reasons []result.Reason) {
	configFix := "undo that; if the change is yours, commit it or run verdict begin"
	pluginFix := configFix
	if r.options.Base != "" {
		configFix, pluginFix = "undo that; if the change is meant, judge by the base's config with --config-from-base", "undo that, or merge the plugin's change by itself first"
	}
	if !r.ConfigFromBase {
		reasons = r.changedConfig("%s differs from %s", configFix)
	}
	plugins := plugin.Files(r.Reader.Config)
	for _, c := range r.changes {
		if r.isAmong(c.Path, plugins) {
			message := fmt.Sprintf("the plugin file %s differs from %s", c.Path, r.baseName())
			reasons = append(reasons, result.Reason{Code: "plugin_changed", Message: message, Fix: pluginFix, File: c.Path})
		}
	}
	return reasons
}

// unusedConfig warns of the changes to a config that was read from the base.
func (r *Round) unusedConfig() []result.Reason {
	if !r.ConfigFromBase || r.baseline != nil {
		return nil
	}
	return r.changedConfig("%s differs from %s, whose config was used", "have a person review the change: it applies once it is merged")
}

// changedConfig has a reason for each changed file of the config. format takes the file and the base.
func (r *Round) changedConfig(format, fix string) (reasons []result.Reason) {
	files := r.Reader.Config.Files()
	for _, c := range r.changes {
		if c.Path == config.FileName || r.isAmong(c.Path, files) {
			reasons = append(reasons, result.Reason{Code: "config_changed", Message: fmt.Sprintf(format, c.Path, r.baseName()), Fix: fix, File: c.Path})
		}
	}
	return reasons
}

// isAmong reports whether a path from the root, which may be gone, is one of these files.
func (r *Round) isAmong(path string, files []string) bool {
	path = filepath.Join(r.root, path)
	return slices.ContainsFunc(files, func(file string) bool { return file == path || sameFile(path, file) })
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
		for _, file := range append(plugin.Files(cfg), cfg.Files()...) {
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
		case slices.ContainsFunc(r.suites, func(now record.Suite) bool { return r.moves.leadsTo(s, now) }):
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
