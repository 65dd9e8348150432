package tree

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// Change is a file that differs between two trees.
type Change struct {
	Path     string
	Old, New Blob
}

// Paths lists the changed files.
func Paths(changes []Change) []string {
	return list.Map(changes, func(c Change) string { return c.Path })
}

// Undo returns the files that take changes back.
func Undo(changes []Change) []File {
	return list.Map(changes, func(c Change) File { return File{Path: c.Path, Blob: c.Old} })
}

// Status says whether the file was added, modified or deleted.
func (c Change) Status() string {
	switch {
	case !c.Old.Exists():
		return "added"
	case !c.New.Exists():
		return "deleted"
	}
	return "modified"
}

// Blob is one version of a file. The zero Blob means that there is no file.
type Blob struct{ Mode, ID string }

// Exists reports whether there is a file.
func (b Blob) Exists() bool { return b.ID != "" }

// Diff lists the files that differ between two trees, in order.
func (w *Workspace) Diff(ctx context.Context, from, to string) ([]Change, error) {
	fields, err := w.git.list(ctx, "", "diff-tree", "-r", "-z", "--no-renames", "--relative", cmp.Or(w.followedIn[from], from), to)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for ; len(fields) >= 2; fields = fields[2:] {
		// ":OLDMODE NEWMODE OLDID NEWID STATUS"
		if raw := strings.Fields(fields[0][1:]); len(raw) == 5 {
			changes = append(changes, Change{fields[1], blob(raw[0], raw[2]), blob(raw[1], raw[3])})
		}
	}
	return changes, nil
}

func blob(mode, id string) Blob {
	if mode == "000000" {
		return Blob{}
	}
	return Blob{mode, id}
}

// Files lists the files of the last snapshot, in order, and those of them that are links.
func (w *Workspace) Files(ctx context.Context) (files, links []string, err error) {
	entries, err := w.git.index(ctx)
	return namesOf(entries), namesOf(list.Where(entries, func(e indexEntry) bool { return e.Mode == linkMode })), err
}

// Unread lists the submodules that have changed. A workspace from OpenAt sees
// only their commits, and not their files.
func (w *Workspace) Unread(ctx context.Context, changes []Change) ([]string, error) {
	if modules, _ := os.Stat(filepath.Join(w.Top, ".gitmodules")); modules == nil || !w.borrowed {
		return nil, nil
	}
	paths, err := w.git.list(ctx, "", "diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=untracked", "--", ".")
	paths = slices.DeleteFunc(paths, func(path string) bool { return !w.Has(path + "/.git") })
	for _, c := range changes {
		if c.New.Mode == submoduleMode && !slices.Contains(paths, c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths, err
}

// Holds reports whether a tree is among the snapshots.
func (w *Workspace) Holds(ctx context.Context, tree string) bool {
	_, err := w.git.run(ctx, "", "cat-file", "-e", tree)
	return err == nil
}

// Read returns the content of each blob of up to limit bytes, by its id.
func (w *Workspace) Read(ctx context.Context, blobs []Blob, limit int) (map[string]string, error) {
	const header = "%(objectname) %(objectsize)"
	var all, small strings.Builder
	for _, b := range blobs {
		if b.Exists() && b.Mode != submoduleMode {
			all.WriteString(b.ID + "\n")
		}
	}
	content := map[string]string{}
	if all.Len() == 0 {
		return content, nil
	}
	sizes, err := w.git.run(ctx, all.String(), "cat-file", "--batch-check="+header)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(sizes) {
		id, field, _ := strings.Cut(strings.TrimSpace(line), " ")
		size, err := strconv.Atoi(field)
		if err != nil {
			return nil, fmt.Errorf("a file of the baseline is lost (%s): run verdict begin again", id)
		}
		if size <= limit {
			small.WriteString(id + "\n")
		}
	}
	out, err := w.git.run(ctx, small.String(), "cat-file", "--batch="+header)
	for err == nil && out != "" {
		line, rest, _ := strings.Cut(out, "\n")
		id, field, _ := strings.Cut(line, " ")
		size, _ := strconv.Atoi(field)
		content[id], out = rest[:size], rest[size+1:]
	}
	return content, err
}

// writeBlob streams a file as it would be checked out at path.
func (w *Workspace) writeBlob(ctx context.Context, to io.Writer, path string, b Blob) error {
	if !w.borrowed || b.Mode == linkMode {
		return w.git.stream(ctx, "", to, "cat-file", "blob", b.ID)
	}
	// The user's repository holds a file as its filters left it: Git LFS, or line ends.
	fromTop := w.fromTop(path)
	atTop := git{dir: w.Top, env: w.git.env, settings: w.git.settings}
	if attributes, err := atTop.run(ctx, "", "check-attr", "--all", "--", fromTop); err == nil && attributes == "" && !w.user.convertsLineEnds(ctx) {
		return atTop.stream(ctx, "", to, "cat-file", "blob", b.ID) // unlike --filters, this does not hold it in memory
	}
	return atTop.stream(ctx, "", to, "cat-file", "--filters", "--path="+fromTop, b.ID)
}

// git's modes.
const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)
