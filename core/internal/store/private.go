package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const databaseName = "verdict.db"

// makePrivate closes what verdict keeps in a state folder to other users. The folder itself
// is left as it is if it may serve others: it is a link, is another user's, or holds other files.
func makePrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil || (info.IsDir() && !isOpen(info)) {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	owner, _ := info.Sys().(*syscall.Stat_t)
	isOwn := info.IsDir() && int(owner.Uid) == os.Geteuid()
	for _, entry := range entries {
		if !isState(entry.Name()) {
			isOwn = false
		} else if err := closeToOthers(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	if !isOwn {
		return nil
	}
	return closeToOthers(dir)
}

// isState reports whether verdict makes an entry of this name in the state folder.
func isState(name string) bool {
	return strings.HasPrefix(name, databaseName) || slices.Contains([]string{"workspaces", "copies", "locks"}, name)
}

func isOpen(info fs.FileInfo) bool { return info.Mode().Perm()&0o077 != 0 }

// closeToOthers follows no link. A file may be gone, since SQLite removes its log.
func closeToOthers(path string) error {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink == 0 && isOpen(info) {
		err = os.Chmod(path, info.Mode().Perm()&0o700)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// createPrivate makes an empty database, whose mode SQLite gives to its -wal and -shm files.
// It never opens one that exists: closing that would drop this process's locks on it.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}
