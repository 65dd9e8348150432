package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/verdict/verdict/core/internal/compare/list"
)

// repository is the user's repository. It is only ever read.
type repository struct {
	git    git
	dir    string // has HEAD and the index
	common string // has the objects and references; dir, except in a linked worktree

	// folders holds the absolute path of each folder in which git tracks a file, and of each submodule.
	folders func() map[string]bool
}

// openRepository returns nil if the place is in no repository that git can read.
func openRepository(ctx context.Context, place Place) *repository {
	if Top(place.Root) != place.Top {
		return nil
	}
	r := &repository{git: git{dir: place.Top}}
	out, err := r.git.run(ctx, "", "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil
	}
	r.dir, r.common, _ = strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	r.folders = sync.OnceValue(func() map[string]bool {
		folders := map[string]bool{}
		entries, _ := r.git.index(ctx) // one that git cannot read tracks nothing
		for _, entry := range entries {
			name := filepath.Join(place.Top, entry.name)
			if entry.Mode != submoduleMode {
				name = filepath.Dir(name)
			}
			for ; len(name) > len(place.Top) && !folders[name]; name = filepath.Dir(name) {
				folders[name] = true
			}
		}
		return folders
	})
	return r
}

// refusal returns why git will not read the repository around dir. It is nil if git does, or if there is none.
// Such a repository must not pass for a plain folder, whose work is compared with nothing.
func refusal(ctx context.Context, dir string) error {
	top := Top(dir)
	if top == "" {
		return nil
	}
	_, err := git{dir: top, env: []string{"LC_ALL=C"}}.run(ctx, "", "rev-parse", "--git-dir")
	switch _, refused := errors.AsType[*exec.ExitError](err); {
	case !refused || strings.Contains(err.Error(), "not a git repository"):
		return nil
	case strings.Contains(err.Error(), "safe.directory"):
		quoted := "'" + strings.ReplaceAll(top, "'", `'\''`) + "'"
		return fmt.Errorf("git refuses the repository %s for its dubious ownership: another user owns it\n  if you trust that user, run: git config --global --add safe.directory %s", top, quoted)
	}
	return fmt.Errorf("git cannot read the repository %s: %w", top, err)
}

// asAlternate names the folder of its objects, in quotes if it would otherwise be read as a list.
func (r *repository) asAlternate() string {
	objects := filepath.Join(r.common, "objects")
	if strings.Contains(objects, ":") {
		return quote(objects)
	}
	return objects
}

func (r *repository) tracks(dir string) bool { return r != nil && r.folders()[dir] }

func (r *repository) convertsLineEnds(ctx context.Context) bool {
	setting := r.git.ask(ctx, "config", "--type=bool-or-str", "core.autocrlf")
	return setting != "" && setting != "false"
}

// copyIndex gives a workspace the user's index, which saves reading every file,
// less the flags by which git can be told to overlook an edit. It returns the entries.
func (w *Workspace) copyIndex(ctx context.Context) ([]indexEntry, error) {
	from, to := filepath.Join(w.user.dir, "index"), filepath.Join(w.dir, "index")
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// git reads again the files that are as new as the index, so its time must be kept.
	if err := errors.Join(copyFile(from, to, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime())); err != nil {
		return nil, err
	}
	entries, err := w.git.index(ctx)
	hidden := namesOf(list.Where(entries, func(e indexEntry) bool {
		assumedUnchanged, outOfWorktree := e.flag == 'h', e.flag == 's' || e.flag == 'S'
		return assumedUnchanged || (outOfWorktree && (!w.borrowed || w.Has(e.name)))
	}))
	return entries, cmp.Or(err, w.git.updateIndex(ctx, hidden, "--no-assume-unchanged", "--stdin"), w.git.updateIndex(ctx, hidden, "--no-skip-worktree", "--stdin"))
}

func copyFile(from, to string, mode fs.FileMode) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
