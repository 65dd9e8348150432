package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/store/record"
	"github.com/verdict/verdict/core/internal/text"
	"github.com/verdict/verdict/core/result"
)

// editsBehind finds the edits that a question is about: those to its tests, or else those to its file, or else to any test.
func (x Examined) editsBehind(q record.Question) (edits []record.Edit) {
	const mostEdits, longest = 20, 4000
	if x.set == nil {
		return nil
	}
	for _, e := range x.set.TestEdits {
		for _, t := range q.Tests[:min(len(q.Tests), mostEdits)] {
			was, now := compare.Locate(t, e.Stale), compare.Locate(t, e.Fresh)
			if was != nil || now != nil {
				none := new(compare.Definition)
				edits = append(edits, record.Edit{File: e.File.Path, Was: cmp.Or(was, none).Text, Now: cmp.Or(now, none).Text})
			}
		}
	}
	isLocated := len(edits) > 0
	hasFile := slices.ContainsFunc(x.set.Files, func(f project.File) bool { return f.Path == q.Reason.File })
	for _, f := range x.set.Files {
		if isLocated || (f.Path != q.Reason.File && (hasFile || !f.InTests)) {
			continue
		}
		for _, d := range project.Differences(f.Old, f.New) {
			edits = append(edits, record.Edit{File: f.Path, Was: d.Was, Now: d.Now})
		}
	}
	edits = edits[:min(len(edits), mostEdits)]
	for i, e := range edits {
		edits[i].Was, edits[i].Now = text.Clip(strings.TrimSpace(e.Was), longest), text.Clip(strings.TrimSpace(e.Now), longest)
	}
	return edits
}

// Refused returns a task's latest round if it was not approved and the baseline has not moved since, or else nil.
func (g *Gate) Refused(ctx context.Context, id string) (*record.Round, error) {
	baseline, err := g.latest(ctx, id)
	if err != nil {
		return nil, err
	}
	rounds, err := store.List[record.Round](ctx, g.Store, id)
	if len(rounds) == 0 {
		return nil, err
	}
	last := rounds[len(rounds)-1].Value
	if last.Judgement.Decision == result.Proceed || last.Baseline != cmp.Or(baseline, new(record.Baseline)).ID {
		return nil, err
	}
	return &last, err
}

// MoveBaseline makes a tree that has been judged the task's baseline, under the config as it is now.
// If that has changed, the tests of the tree are run again when they are needed.
func (g *Gate) MoveBaseline(ctx context.Context, id string, to record.Baseline) (*result.Baseline, error) {
	cfg := g.Reader.Config
	out := &result.Baseline{TaskID: id, Workspace: to.Place.Root, Tree: to.Tree, ConfigSHA256: text.OrNil(cfg.SHA256), Tests: []result.Suite{}, Warnings: []result.Reason{}}
	var err error
	if to.ConfigSHA256 != cfg.SHA256 {
		to.Suites = nil
	} else if len(to.Suites) > 0 {
		out.Tests, err = store.LoadRuns(ctx, g.Local, id, to.Runs)
	}
	to.ConfigSHA256, to.Plugins = cfg.SHA256, PluginDigests(cfg)
	return out, cmp.Or(err, g.saveBaseline(ctx, id, &to))
}
