package experiment

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/compare"
	"github.com/verdict/verdict/core/internal/project"
	"github.com/verdict/verdict/core/result"
	"github.com/verdict/verdict/sdk"
)

// SkippedBySource lists the tests that the new source keeps from running, where the
// baseline cannot show that they are lost because they did not load there.
func (l *Lab) SkippedBySource(ctx context.Context, s Subject) ([]result.Test, error) {
	s = s.indexed()
	if s.Before == nil || !hasError(s.Before, result.RunBuild) || !s.now.Named || s.Now.Skipped == 0 {
		return nil, nil
	}
	skipped, err := l.silentFiles(ctx, s)
	suspects := where(s.Now.Tests, func(test result.Test) bool { return test.Status == result.Skipped && !s.before.Lists(test) })
	if err != nil || len(suspects) == 0 {
		return skipped, err
	}
	t, _, err := l.runByFunction(ctx, s, nil, true)
	if err != nil || t == nil {
		return skipped, err
	}
	return append(skipped, where(suspects, func(test result.Test) bool { return t.Of(test).Failed > 0 })...), nil
}

// silentFiles finds the files of tests that did not load at the baseline, have no skip
// of their own, and still have no test in the run. It needs a runner that names files.
func (l *Lab) silentFiles(ctx context.Context, s Subject) (silent []result.Test, err error) {
	layout, heard := l.Runner.Layout, map[string]bool{}
	for _, test := range s.Now.Tests {
		heard[test.Suite] = heard[test.Suite] || test.Status != result.Skipped || !strings.Contains(test.Name, path.Base(test.Suite))
	}
	var complaint string
	for _, e := range s.Before.Errors {
		complaint += e.Message + "\n"
	}
	files := layout.Under(s.Suite.Dir)
	if !slices.ContainsFunc(files, func(name string) bool { return heard[name] }) {
		return nil, nil
	}
	for _, name := range files {
		if heard[name] || compare.IndexWord(complaint, name) < 0 {
			continue
		}
		f := project.File{ChangedFile: sdk.ChangedFile{Path: path.Join(s.Suite.Dir, name)}}
		f.Language = layout.Language(f.Path)
		content, _ := layout.Text(f.Path)
		v, err := f.Version(ctx, content)
		if err != nil {
			return nil, err
		}
		if v.Outline != nil && len(v.Outline.Tests) > 0 && len(v.Outline.Skips) == 0 && layout.Role(f.Path) == sdk.TestRole {
			silent = append(silent, result.Test{Name: f.Path, File: &f.Path, Status: result.Skipped})
		}
	}
	return silent, nil
}
