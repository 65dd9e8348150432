package round

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/judge"
	"github.com/verdict/verdict/core/internal/workspace"
	"github.com/verdict/verdict/core/result"
)

// replay runs a suite's tests as they were written against the new code. Where
// that leaves a doubt and there is no baseline run, it makes one from the base.
func (r *Round) replay(ctx context.Context, suite int) (err error) {
	e := &r.evidence
	s := &e.Suites[suite]
	if e.Gate.AllowTestEdits {
		return nil
	}
	if judge.NeedsReplay(*s, e.Edits) {
		if s.Replay, err = r.runInScratch(ctx, "replay", suite, r.asWritten()); err != nil {
			return err
		}
	}
	if s.Before != nil {
		return nil
	}
	names, reason := judge.Bent(*s, e.Edits)
	doubt := len(names) > 0 || reason != ""
	if !doubt {
		doubt, err = r.hasSilentPackage(ctx, suite)
	}
	if doubt && err == nil {
		s.Before, err = r.runBase(ctx, suite)
	}
	return err
}

func (r *Round) asWritten() (files []workspace.File) {
	old := map[string]workspace.Blob{}
	for _, c := range r.changes {
		old[c.Path] = c.Old
	}
	for _, edit := range r.evidence.Edits {
		files = append(files, workspace.File{Path: edit.Path, Mode: old[edit.Path].Mode, Content: edit.AsWritten, Absent: edit.Absent})
	}
	return files
}

// hasSilentPackage reports whether a Go package with test files ran no test. go
// test says "ok" for one that exits before its tests, which some do on purpose.
func (r *Round) hasSilentPackage(ctx context.Context, suite int) (bool, error) {
	run := r.evidence.Suites[suite].Now
	if len(r.evidence.Changes.Files) == 0 || len(run.Errors) > 0 || !run.Counted || !slices.Contains(run.Adapters, "gotest") {
		return false, nil
	}
	files, err := r.work.Files(ctx, "_test.go")
	heard, folders := map[string]bool{}, map[string]bool{}
	for _, t := range run.Tests {
		heard[t.Suite] = true
	}
	for _, file := range files {
		if strings.HasPrefix(file, r.suites[suite].Dir) && !strings.Contains("/"+file, "/testdata/") {
			folders[path.Dir(file)] = true
		}
	}
	return len(heard) < len(folders), err
}

func (r *Round) runBase(ctx context.Context, suite int) (*result.Suite, error) {
	var blobs []workspace.Blob
	for _, c := range r.changes {
		blobs = append(blobs, c.Old)
	}
	content, err := r.work.Read(ctx, blobs)
	if err != nil {
		return nil, err
	}
	var files []workspace.File
	for _, c := range r.changes {
		files = append(files, workspace.File{Path: c.Path, Mode: c.Old.Mode, Content: content[c.Old.ID], Absent: !c.Old.Exists()})
	}
	return r.runInScratch(ctx, "base", suite, files)
}

func (r *Round) runInScratch(ctx context.Context, stage string, suite int, files []workspace.File) (*result.Suite, error) {
	root, remove, err := r.work.Scratch(ctx, files)
	if err != nil {
		return nil, err
	}
	defer remove()
	run, err := r.RunSuite(ctx, stage, root, r.suites[suite].In(r.root, root))
	return &run, err
}
