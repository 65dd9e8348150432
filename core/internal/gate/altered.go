package gate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/config"
	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/plugin"
	"github.com/verdict/verdict/core/internal/process"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/internal/codes"
	"github.com/verdict/verdict/sdk"
)

// alteredSetUp lists what of the config and the plugins is no longer as it was at begin, or in the base revision.
func (r *Round) alteredSetUp(changes []tree.Change) (reasons []result.Reason) {
	cfg := r.Reader.Config
	if r.baseline == nil {
		return r.alteredSinceBase(changes)
	}
	fix := "undo that; if the change is yours, run verdict begin again"
	if r.Hook {
		fix = "undo that; if the user asked for it, tell them to run verdict accept"
	} else if r.TaskID != "" {
		fix += " with --task-id " + r.id
	}
	if cfg.SHA256 != r.baseline.ConfigSHA256 {
		name := filepath.Base(cmp.Or(cfg.Path, config.FileName))
		if len(cfg.Files()) > 1 {
			name += ", its lock or a file that it includes"
		}
		return []result.Reason{rules.Reason(codes.ConfigChanged, fix, "%s is not as it was at begin", name)}
	}
	now := PluginDigests(cfg)
	all := maps.Clone(now)
	maps.Copy(all, r.baseline.Plugins)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if now[path] != r.baseline.Plugins[path] {
			reasons = append(reasons, rules.Reason(codes.PluginChanged, fix, "the plugin file %s is not as it was at begin", strings.TrimPrefix(path, r.root+"/")))
		}
	}
	return reasons
}

const commitOrBegin = "undo that; if the change is yours, commit it or run verdict begin"

func (r *Round) alteredSinceBase(changes []tree.Change) (reasons []result.Reason) {
	configFix, pluginFix := commitOrBegin, commitOrBegin
	if r.Base != "" {
		configFix, pluginFix = "undo that; if the change is meant, judge by the base's config with --config-from-base", "undo that, or merge the plugin's change by itself first"
	}
	if !r.ConfigFromBase {
		reasons = r.changedConfig(changes, "%s differs from %s", configFix)
	}
	return append(reasons, r.changedAmong(changes, plugin.Files(r.Reader.Config), codes.PluginChanged, "the plugin file %s differs from %s", pluginFix)...)
}

func (r *Round) changedConfig(changes []tree.Change, format, fix string) []result.Reason {
	files := append(slices.Clone(r.Reader.Config.Files()), filepath.Join(r.root, config.FileName))
	return r.changedAmong(changes, files, codes.ConfigChanged, format, fix)
}

// changedAmong has a reason for each of the files that has changed. format takes the file and the base.
func (r *Round) changedAmong(changes []tree.Change, files []string, code codes.Code, format, fix string) (reasons []result.Reason) {
	for _, c := range changes {
		path := filepath.Join(r.root, c.Path)
		if slices.ContainsFunc(files, func(file string) bool { return file == path || sameFile(path, file) }) {
			reason := rules.Reason(code, fix, format, c.Path, r.baseName())
			reason.File = c.Path
			reasons = append(reasons, reason)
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
	cfg := r.Reader.Config
	var changes []tree.Change
	if len(cfg.Plugins) > 0 && r.baseline == nil && r.work != nil {
		var paths []string
		for _, file := range append(plugin.Files(cfg), cfg.Files()...) {
			if rel, inside := r.work.Rel(file); inside {
				paths = append(paths, rel)
			}
		}
		id, err := r.work.Add(ctx, list.Without(paths, r.work.Ignored(ctx, paths)))
		if err == nil {
			changes, err = r.work.Diff(ctx, r.base.Tree, id)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(cfg.Plugins) == 0 || len(r.alteredSetUp(changes)) > 0 {
		return r.Reader.Host.LocalEcosystems(), nil
	}
	return r.Reader.Host.Ecosystems(ctx)
}

// alteredCommand refuses a test command that is not the baseline's.
func (r *Round) alteredCommand(ctx context.Context) ([]result.Reason, error) {
	was := r.baseline.Suites
	if len(r.Command) == 0 {
		return nil, nil
	}
	if same, err := suite.Same(ctx, r.view.layout, was[0], r.Command); err != nil || (same && len(was) == 1) {
		return nil, err
	}
	return []result.Reason{rules.Reason(codes.CommandChanged, "leave the command out, or give the same one to verdict begin",
		"the test command is %s, and was %s at begin", process.String(r.Command), process.String(was[0].Command))}, nil
}

// droppedSuites finds the suites that the base revision's markers and settings lead to, and
// today's do not: those that are gone with their project, and those that were turned off.
func (r *Round) droppedSuites(ctx context.Context, p plan) (gone []string, turnedOff []result.Reason, err error) {
	if len(r.Command) > 0 || len(r.Reader.Config.Tests) > 0 || r.work == nil {
		return nil, nil, nil
	}
	earlier, err := r.layoutBefore(ctx, r.view, r.view.layout.Describes)
	if err != nil || earlier == r.view.layout {
		return nil, nil, err
	}
	suites, err := earlier.Detect(ctx)
	for _, s := range suites {
		stillRuns := slices.ContainsFunc(p.suites, func(now record.Suite) bool {
			return (now.Ecosystem == s.Ecosystem && project.RunsProject(now, s.Dir)) || p.moves.LeadsTo(s, now)
		})
		if !stillRuns && isGone(s, r.view.layout, p.moves) {
			gone = append(gone, s.Name)
		} else if !stillRuns {
			turnedOff = append(turnedOff, rules.Reason(codes.CommandChanged, commitOrBegin, "the %s tests no longer run, because their project's files differ from %s", s.Name, r.baseName()))
		}
	}
	return gone, turnedOff, err
}
