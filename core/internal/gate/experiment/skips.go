package experiment

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/compare"
	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// SkippedBySource lists the tests that the new source keeps from running, where the
// baseline cannot show that they are lost because they did not load there.
func SkippedBySource(ctx context.Context, b Bench, s Subject) ([]result.Test, error) {
	if s.Before == nil || !compare.HasError(s.Before, result.RunBuild) || s.Now.Skipped == 0 {
		return nil, nil
	}
	return ask(ctx, b, s, (*lab).skippedBySource)
}

func (l *lab) skippedBySource() []result.Test {
	if !l.now.Named {
		return nil
	}
	suspects := list.Where(l.Now.Tests, func(test result.Test) bool { return test.Status == result.Skipped && !l.before.Lists(test) })
	if len(suspects) > 0 {
		o, _ := l.runByFunction(nil, true)
		suspects = list.Where(suspects, func(test result.Test) bool { return o != nil && o.Of(test).Failed > 0 })
	}
	return append(l.silentFiles(), suspects...)
}

// silentFiles finds the files of tests that did not load at the baseline, have no skip
// of their own, and still have no test in the run. It needs a runner that names files.
func (l *lab) silentFiles() (silent []result.Test) {
	layout, heard := l.Layout, map[string]bool{}
	for _, test := range l.Now.Tests {
		heard[test.Suite] = heard[test.Suite] || test.Status != result.Skipped || !strings.Contains(test.Name, path.Base(test.Suite))
	}
	var complaint string
	for _, e := range l.Before.Errors {
		complaint += e.Message + "\n"
	}
	files := layout.Under(l.Suite.Dir)
	if !slices.ContainsFunc(files, func(name string) bool { return heard[name] }) {
		return nil
	}
	for _, name := range files {
		if heard[name] || !compare.HasWord(complaint, name) {
			continue
		}
		f, err := layout.Unchanged(l.ctx, path.Join(l.Suite.Dir, name))
		l.failOn(err)
		if outline := compare.OutlineOf(f.New); len(outline.Tests) > 0 && len(outline.Skips) == 0 && f.Role == sdk.TestRole {
			silent = append(silent, result.Test{Name: f.Path, File: &f.Path, Status: result.Skipped})
		}
	}
	return silent
}
