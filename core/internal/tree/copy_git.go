package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// listRepository gives the copy a repository of its own, with the user's index,
// references and settings. It borrows the objects, which git never changes.
func (l *lister) listRepository(ctx context.Context, to string) error {
	user := l.work.user
	if user == nil {
		return nil
	}
	l.wanted[to] = original{stamp: stamp{Mode: unix.S_IFDIR}}
	for dir, names := range map[string][]string{
		user.dir + "/.": {"HEAD", "index"},
		user.common:     {"refs", "packed-refs", "reftable", "shallow", "info"},
	} {
		for _, name := range names {
			if err := l.add(ctx, filepath.Join(dir, name), filepath.Join(to, name), true); err != nil {
				return err
			}
		}
	}
	return nil
}

// finishRepository writes what sync has removed, since it is no plain copy.
func (c *Copy) finishRepository(ctx context.Context) error {
	user, dir := c.work.user, filepath.Join(c.moves.inPath(c.work.Top), ".git")
	if user == nil {
		// Without this, git would look for a repository in the folders above the copy.
		return os.WriteFile(filepath.Join(c.dir, filesFolder, ".git"), nil, 0o600)
	}
	if c.gitSettings == "" {
		entries, err := user.git.list(ctx, "", "config", "--local", "--list", "-z")
		if err != nil {
			return err
		}
		c.gitSettings = settingsFile(entries)
	}
	alternates := c.original(filepath.Join(user.common, "objects")) + "\n"
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, "objects", "info"), 0o700),
		os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(alternates), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(c.gitSettings), 0o600),
	)
}

// settingsFile writes git's settings, each "NAME\nVALUE", less those that say where files are.
func settingsFile(entries []string) string {
	var file strings.Builder
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "\n")
		if slices.Contains([]string{"core.worktree", "core.bare", "core.hookspath", "core.fsmonitor", "lfs.storage", "extensions.worktreeconfig"}, name) {
			continue
		}
		if !hasValue {
			value = "true"
		}
		last := strings.LastIndexByte(name, '.')
		section, subsection, nested := strings.Cut(name[:last], ".")
		if nested {
			section += " " + quote(subsection)
		}
		fmt.Fprintf(&file, "[%s]\n%s = %s\n", section, name[last+1:], quote(value))
	}
	return file.String() + "[core]\nbare = false\n"
}
