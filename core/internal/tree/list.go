package tree

import (
	"context"
	"slices"
	"strings"

	"github.com/verdict/verdict/core/internal/process"
)

// List returns the files that a snapshot of a place would have, and takes none.
func List(ctx context.Context, place Place, folders func(dir string) FolderKind) ([]string, error) {
	dir, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	if _, err := (git{dir: dir}).run(ctx, "", "init", "-q", "--bare", "--template=", "."); err != nil {
		return nil, err
	}
	w := &Workspace{Place: place, Folders: folders, user: openRepository(ctx, place)}
	w.git = git{dir: place.Root, env: []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=" + place.Top}}
	files, err := w.untracked(ctx)
	return slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "/") }), err
}
