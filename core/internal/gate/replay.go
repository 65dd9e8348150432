package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// replay runs a suite's tests as they were written against the new code. Where
// that leaves a doubt and there is no baseline run, it makes one from the base.
func (r *Round) replay(ctx context.Context, i int) (err error) {
	e := &r.evidence
	s := &e.Suites[i]
	if e.Gate.AllowTestEdits {
		return nil
	}
	if rules.NeedsReplay(*s, e.Edits) {
		if s.Replay, err = r.runInScratch(ctx, "replay", i, r.asWritten()); err != nil {
			return err
		}
	}
	if s.Before != nil {
		return nil
	}
	names, reason := rules.Bent(*s, e.Edits)
	doubt := len(names) > 0 || reason != ""
	if !doubt {
		doubt, err = r.hasSilentPackage(ctx, i)
	}
	if doubt && err == nil {
		s.Before, err = r.runBase(ctx, i)
	}
	return err
}

func (r *Round) asWritten() (files []tree.File) {
	old := map[string]tree.Blob{}
	for _, c := range r.changes {
		old[c.Path] = c.Old
	}
	for _, edit := range r.evidence.Edits {
		files = append(files, tree.File{Path: edit.Path, Mode: old[edit.Path].Mode, Content: edit.AsWritten, Absent: edit.Absent})
	}
	return files
}

// hasSilentPackage reports whether a Go package with test files ran no test. go
// test says "ok" for one that exits before its tests, which some do on purpose.
func (r *Round) hasSilentPackage(ctx context.Context, i int) (bool, error) {
	run := r.evidence.Suites[i].Now
	if len(r.evidence.Changes.Files) == 0 || len(run.Errors) > 0 || !run.Counted || !slices.Contains(run.Adapters, "gotest") {
		return false, nil
	}
	files, err := r.work.Files(ctx, "_test.go")
	heard, folders := map[string]bool{}, map[string]bool{}
	for _, t := range run.Tests {
		heard[t.Suite] = true
	}
	for _, file := range files {
		if strings.HasPrefix(file, r.suites[i].Dir) && !strings.Contains("/"+file, "/testdata/") {
			folders[path.Dir(file)] = true
		}
	}
	return len(heard) < len(folders), err
}

func (r *Round) runBase(ctx context.Context, i int) (*result.Suite, error) {
	var blobs []tree.Blob
	for _, c := range r.changes {
		blobs = append(blobs, c.Old)
	}
	content, err := r.work.Read(ctx, blobs)
	if err != nil {
		return nil, err
	}
	var files []tree.File
	for _, c := range r.changes {
		files = append(files, tree.File{Path: c.Path, Mode: c.Old.Mode, Content: content[c.Old.ID], Absent: !c.Old.Exists()})
	}
	return r.runInScratch(ctx, "base", i, files)
}

func (r *Round) runInScratch(ctx context.Context, stage string, i int, files []tree.File) (*result.Suite, error) {
	root, remove, err := r.work.Scratch(ctx, files)
	if err != nil {
		return nil, err
	}
	defer remove()
	run, err := r.RunSuite(ctx, stage, root, suite.In(r.suites[i], r.root, root))
	return &run, err
}
