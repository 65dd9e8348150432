package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/verdict/verdict/core/internal/process"
)

// ErrNoBase is returned when there is no commit to compare with.
var ErrNoBase = errors.New("there is no git commit to compare with")

// Base is what a workspace with no baseline is compared with.
type Base struct {
	Tree   string
	Commit string    // empty for a bare tree
	Time   time.Time // of its commit; zero for a bare tree
}

// OpenAt returns a workspace that can be compared with a revision of the user's
// repository, as findBase reads it. Its snapshots last until Close.
func OpenAt(ctx context.Context, stateDir string, place Place, revision string) (*Workspace, Base, error) {
	user := openRepository(ctx, place)
	if user == nil {
		return nil, Base{}, cmp.Or(refusal(ctx, place.Root), ErrNoBase)
	}
	base, err := user.findBase(ctx, revision)
	if err != nil {
		return nil, Base{}, err
	}
	dir, remove, err := process.TempDir()
	if err != nil {
		return nil, Base{}, err
	}
	w := &Workspace{Place: place, user: user, stateDir: stateDir, dir: dir, borrowed: true, remove: remove}
	w.git = git{
		dir: place.Root,
		env: []string{
			"GIT_INDEX_FILE=" + filepath.Join(dir, "index"), "GIT_OBJECT_DIRECTORY=" + dir,
			"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + user.asAlternate(),
		},
		// Git LFS stores each file that it is shown. It finds the user's beside the alternate.
		settings: []string{"-c", "lfs.storage=" + filepath.Join(dir, "lfs")},
	}
	w.skip(stateDir)
	if _, err := w.copyIndex(ctx); err != nil {
		remove()
		return nil, Base{}, err
	}
	return w, base, nil
}

// findBase gives the merge base of a revision and HEAD, so that what the revision
// has gained since the two parted does not count as removed. "A...B" or "A..B" names both sides.
func (r *repository) findBase(ctx context.Context, revision string) (Base, error) {
	from, to, _ := strings.Cut(revision, "..")
	to = strings.TrimPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	commit, head := r.git.resolve(ctx, from+"^{commit}"), r.git.resolve(ctx, to+"^{commit}")
	if commit == "" {
		if tree := r.git.resolve(ctx, revision+"^{tree}"); tree != "" {
			return Base{Tree: tree}, nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return Base{}, ctx.Err()
	case commit == "" && revision == "HEAD":
		return Base{}, ErrNoBase
	case commit == "" || (head == "" && to != "HEAD"):
		return Base{}, fmt.Errorf("--base %q is not a revision of this repository: %s", revision, r.fetchAdvice(from, "give a branch, a tag or a commit"))
	case to != "HEAD" && !r.isCheckedOut(ctx, head):
		return Base{}, fmt.Errorf("--base %q ends at %s, but verdict judges the files that are checked out: check %[2]s out first", revision, to)
	case to != "HEAD" && head != r.git.resolve(ctx, "HEAD"):
		head = "HEAD" // a merge of the two, as CI checks out for a pull request
	}
	if head != "" && head != commit {
		if commit = r.git.ask(ctx, "merge-base", commit, head); commit == "" {
			return Base{}, fmt.Errorf("--base %q has no commit in common with %s: %s", revision, to, r.fetchAdvice(from, "give the branch that this one started from"))
		}
	}
	base := Base{Commit: commit}
	var seconds int64
	out, err := r.git.run(ctx, "", "log", "-1", "--no-show-signature", "--format=%T %ct", commit, "--")
	if err == nil {
		_, err = fmt.Sscan(out, &base.Tree, &seconds)
	}
	base.Time = time.Unix(seconds, 0)
	return base, err
}

// isCheckedOut reports whether a commit is HEAD, or the branch that HEAD merges.
func (r *repository) isCheckedOut(ctx context.Context, commit string) bool {
	return commit == r.git.resolve(ctx, "HEAD") || commit == r.git.resolve(ctx, "HEAD^2")
}

// fetchAdvice tells a shallow clone what to fetch, and gives any other the plain advice.
func (r *repository) fetchAdvice(revision, plain string) string {
	if !readable(filepath.Join(r.common, "shallow")) {
		return plain
	}
	fetch := "git fetch --unshallow origin"
	if branch, remote := strings.CutPrefix(revision, "origin/"); remote {
		fetch += fmt.Sprintf(" +refs/heads/%s:refs/remotes/origin/%[1]s", branch)
	}
	return "this clone is shallow, so run " + fetch + " (fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)"
}

// BaseReader returns a function that reads a file, given its absolute path, as it is
// in the base that OpenAt finds for a revision. A file outside the repository is read from disk.
func BaseReader(ctx context.Context, dir, revision string) (func(path string) ([]byte, error), error) {
	place := Locate(ctx, dir)
	user := openRepository(ctx, place)
	if user == nil {
		return nil, cmp.Or(refusal(ctx, dir), fmt.Errorf("the base's config cannot be read, because %s is in no git repository", dir))
	}
	base, err := user.findBase(ctx, revision)
	if err != nil {
		return nil, err
	}
	return func(path string) ([]byte, error) {
		rel, inside := inRepository(place.Top, path)
		if !inside {
			return os.ReadFile(path)
		}
		out, err := user.git.run(ctx, base.Tree+":"+rel+"\n", "cat-file", "--batch=%(objecttype)", "--follow-symlinks")
		header, content, _ := strings.Cut(out, "\n")
		switch {
		case err != nil:
			return nil, err
		case header == "blob":
			return []byte(strings.TrimSuffix(content, "\n")), nil
		case strings.HasSuffix(header, " missing"):
			return nil, fmt.Errorf("%w in the base", fs.ErrNotExist)
		}
		return nil, fmt.Errorf("in the base, %s is neither a file nor a link to one in the repository", rel)
	}, nil
}

// inRepository returns a path from the top. Links are followed only to get into
// the repository: inside it, the commit has its own.
func inRepository(top, path string) (rel string, inside bool) {
	if rel, err := filepath.Rel(top, path); err == nil && filepath.IsLocal(rel) {
		return rel, true
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	top, _ = filepath.EvalSymlinks(top)
	return Place{Root: top}.Rel(path)
}
