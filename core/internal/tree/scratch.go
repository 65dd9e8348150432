package tree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// File is what a scratch copy has at a path in place of the workspace's file.
type File struct {
	Path    string
	Mode    string // as in a Blob; empty for a plain file
	Content string
	Absent  bool
}

// Scratch copies the workspace to a temporary folder, lays files over it, and
// returns the copy's root. Installed dependencies, and the rest of the
// repository around the root, are linked and not copied.
func (w *Workspace) Scratch(ctx context.Context, files []File) (root string, remove func(), err error) {
	temp, err := os.MkdirTemp("", "verdict-replay-")
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot make a scratch copy: %w; check TMPDIR", err)
	}
	remove = func() { _ = os.RemoveAll(temp) }
	if root, err = w.linkSurroundings(temp); err == nil {
		err = w.copyTo(ctx, root, temp, files)
	}
	if err == nil {
		err = overlay(root, files)
	}
	if err != nil {
		remove()
		return "", nil, fmt.Errorf("cannot make a scratch copy: %w", err)
	}
	return root, remove, nil
}

// linkSurroundings mirrors the folders from the repository's top down to the
// root, since a project can use its siblings by relative path.
func (w *Workspace) linkSurroundings(temp string) (string, error) {
	from, to := w.Top, filepath.Join(temp, filepath.Base(w.Top))
	for from != w.Root {
		rel, _ := filepath.Rel(from, w.Root)
		next, _, _ := strings.Cut(rel, string(filepath.Separator))
		entries, err := os.ReadDir(from)
		if err == nil {
			err = os.Mkdir(to, 0o700)
		}
		for _, entry := range entries {
			if err == nil && entry.Name() != next {
				err = os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
			}
		}
		if err != nil {
			return "", err
		}
		from, to = filepath.Join(from, next), filepath.Join(to, next)
	}
	return to, nil
}

func (w *Workspace) copyTo(ctx context.Context, root, temp string, files []File) error {
	overlaid := func(dir string) bool {
		return slices.ContainsFunc(files, func(f File) bool { return strings.HasPrefix(f.Path, dir+"/") })
	}
	return filepath.WalkDir(w.Root, func(from string, entry fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(w.Root, from)
		to := filepath.Join(root, rel)
		switch {
		case err != nil || ctx.Err() != nil:
		case entry.Type()&fs.ModeSymlink != 0:
			var target string
			if target, err = os.Readlink(from); err == nil {
				if inside, ok := w.Rel(target); ok && filepath.IsAbs(target) {
					target = filepath.Join(root, inside)
				}
				err = os.Symlink(target, to)
			}
		case entry.Type().IsRegular():
			err = copyFile(from, to)
		case !entry.IsDir():
		case rel == ".":
			err = os.Mkdir(to, 0o700)
		case from == temp || slices.Contains(caches, entry.Name()) || slices.Contains(w.skipped, rel) ||
			(entry.Name() == "target" && w.Has(filepath.Join(rel, "..", "Cargo.toml"))):
			return fs.SkipDir
		case entry.Name() == ".git" || (slices.Contains(dependencies, entry.Name()) && !overlaid(rel)):
			if err = os.Symlink(from, to); err == nil {
				return fs.SkipDir
			}
		default:
			err = os.Mkdir(to, 0o700)
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			err = nil // the tests could not have read it either
		}
		return errors.Join(err, ctx.Err())
	})
}

// overlay writes through an os.Root, so that no link leads it into the real tree.
func overlay(dir string, files []File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Mode == submoduleMode })
	for _, f := range files {
		// A file or a link may have taken the place of a folder above it.
		for i, c := range f.Path {
			if c != '/' || f.Absent {
				continue
			}
			if info, err := root.Lstat(f.Path[:i]); err == nil && !info.IsDir() {
				_ = root.Remove(f.Path[:i])
			}
		}
		_ = root.RemoveAll(f.Path) // what stays in the way fails below
	}
	for _, f := range files {
		if f.Absent {
			continue
		}
		if err := root.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
			return err
		}
		switch f.Mode {
		case linkMode:
			err = root.Symlink(f.Content, f.Path)
		case executableMode:
			err = root.WriteFile(f.Path, []byte(f.Content), 0o700)
		default:
			err = root.WriteFile(f.Path, []byte(f.Content), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyFile keeps the mode and the time, on which git's index and make rely.
func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
