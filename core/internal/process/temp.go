package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const tempPrefix = "verdict-temp-"

// TempDir makes a temporary folder, and clears those of killed processes. A
// folder is locked while it is in use, which is how the two are told apart.
func TempDir() (dir string, remove func(), err error) {
	left, _ := fs.Glob(os.DirFS(os.TempDir()), tempPrefix+"*")
	for _, name := range left {
		if remove, err := claim(filepath.Join(os.TempDir(), name)); err == nil {
			remove()
		}
	}
	for {
		if dir, err = os.MkdirTemp("", tempPrefix); err != nil {
			return "", nil, fmt.Errorf("cannot make a temporary folder: %w; check TMPDIR", err)
		}
		remove, err = claim(dir)
		clearedByAnother := errors.Is(err, ErrLocked) || errors.Is(err, fs.ErrNotExist)
		if !clearedByAnother {
			return dir, remove, err
		}
	}
}

func claim(dir string) (remove func(), err error) {
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	lock, err := lockOpen(file, Exclusive)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(dir); err != nil {
		lock.Release()
		return nil, err
	}
	return func() {
		_ = RemoveAll(dir)
		lock.Release()
	}, nil
}

// RemoveAll is os.RemoveAll for what commands leave, which can have read-only folders.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
