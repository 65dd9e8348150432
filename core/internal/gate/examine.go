package gate

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/verdict/verdict/core/internal/gate/rules"
	"github.com/verdict/verdict/core/internal/store"
	"github.com/verdict/verdict/core/internal/suite"
	"github.com/verdict/verdict/core/internal/testsource"
	"github.com/verdict/verdict/core/internal/tree"
	"github.com/verdict/verdict/core/result"
)

// Examine runs the tests, sorts the changes, and replays edited tests.
func (r *Round) Examine(ctx context.Context) error {
	if !r.Trusted() {
		return nil
	}
	e := &r.evidence
	for _, path := range r.options.Deliverables {
		if !exists(r.fromDir(path)) && !exists(filepath.Join(r.root, path)) {
			e.Missing = append(e.Missing, path)
		}
	}
	var before []result.Suite
	var err error
	if r.baseline != nil {
		if before, err = store.LoadRuns(ctx, r.Local, r.id, r.baseline.Runs); err != nil {
			return err
		}
	}
	sinceWritten := watch(r.root, r.changes)
	runs, err := r.runAll(ctx, r.root, r.suites)
	if err != nil {
		return err
	}
	for i, run := range runs {
		e.Suites = append(e.Suites, rules.Suite{Now: run})
		if i < len(before) {
			e.Suites[i].Before = &before[i]
		}
	}
	if r.work == nil {
		return nil
	}
	var wrote []string
	if r.after, wrote, err = written(ctx, r.work, r.after); err != nil {
		return err
	}
	r.outputs = append(r.outputs, wrote...)
	rewritten := sinceWritten()
	r.sortChanges(ctx, rewritten)
	if e.Edits, err = r.readEdits(ctx, rewritten); err != nil {
		return err
	}
	unread, err := r.work.Unread(ctx, r.changes)
	if err != nil {
		return err
	}
	for _, path := range unread {
		e.Warnings = append(e.Warnings, result.Reason{
			Code: "submodule_unread", Fix: "run verdict begin before the agent starts",
			Message: "the submodule " + path + " has changed, and with no baseline its files are not compared",
		})
	}
	for i := range r.suites {
		if err := r.replay(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *Round) fromDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

func (r *Round) readEdits(ctx context.Context, rewritten map[string]bool) ([]testsource.Edit, error) {
	var commands [][]string
	for _, s := range r.suites {
		commands = append(commands, suite.Commands(s, r.root)...)
	}
	var files []testsource.File
	var blobs []tree.Blob
	for _, c := range r.changes {
		if role := testsource.RoleOf(c.Path, commands); role != testsource.Source && c.Old.ID != c.New.ID {
			files = append(files, testsource.File{Path: c.Path, Role: role, Was: c.Old.ID, Now: c.New.ID, Added: !c.Old.Exists(), Deleted: !c.New.Exists()})
			blobs = append(blobs, c.Old, c.New)
		}
	}
	content, err := r.work.Read(ctx, blobs)
	for i, f := range files {
		files[i].Was, files[i].Now = content[f.Was], content[f.Now]
	}
	edits := testsource.Edits(files)
	for i, edit := range edits {
		// What the tests write on every run is restored in a replay, but is no reason for one.
		if edit.Role == testsource.Support && rewritten[edit.Path] && r.baseline != nil && slices.Contains(r.baseline.Outputs, edit.Path) {
			edits[i].Harmless = true
		}
	}
	return edits, err
}

// Moved lists the files that have changed since Examine, or since the last call.
// What running the tests again would write is left out.
func (r *Round) Moved(ctx context.Context) (paths []string, err error) {
	if r.work == nil {
		return nil, nil
	}
	if r.after, paths, err = written(ctx, r.work, r.after); err != nil {
		return nil, err
	}
	outputs := r.knownOutputs()
	return slices.DeleteFunc(paths, func(path string) bool {
		return outputs.holds(path) || outputs.resembles(path) || matches(r.evidence.Gate.Ignore, path)
	}), nil
}
