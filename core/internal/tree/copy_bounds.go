package tree

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/verdict/verdict/core/internal/compare/list"
	"github.com/verdict/verdict/core/internal/process"
)

// The bounds on copies.
const (
	mostCopies     = 4
	mostCopyBytes  = 8 << 30  // in one copy's files
	mostTotalBytes = 16 << 30 // in all copies, with their build products
)

// copiesFolder returns where copies are kept. Their paths are written into scripts, in which a space or a
// quote would end them, and macOS's state folder has a space. The cache folder then takes them.
func copiesFolder(stateDir string) string {
	isPlain := func(dir string) bool {
		return filepath.IsAbs(dir) && !strings.ContainsAny(dir, " \t\n\"'`$&;:|<>()[]{}*?#\\")
	}
	if isPlain(stateDir) {
		return filepath.Join(stateDir, "copies")
	}
	cache, _ := os.UserCacheDir()
	for _, dir := range []string{filepath.Join(cache, "verdict"), filepath.Join(os.TempDir(), fmt.Sprint("verdict-", os.Geteuid()))} {
		if isPlain(dir) && os.MkdirAll(dir, 0o700) == nil && isPrivate(dir) {
			return filepath.Join(dir, "copies")
		}
	}
	return filepath.Join(stateDir, "copies")
}

func isPrivate(dir string) bool {
	var info unix.Stat_t
	return unix.Lstat(dir, &info) == nil && info.Mode&unix.S_IFMT == unix.S_IFDIR && int(info.Uid) == os.Geteuid() && info.Mode&0o022 == 0
}

// CopyFolder names the folder of the workspace's copy. What is kept there goes when the copy does.
func (w *Workspace) CopyFolder() string { return filepath.Join(copiesFolder(w.stateDir), w.ID()) }

// ScratchFolder names what will be the copy's Scratch.
func (w *Workspace) ScratchFolder() string { return filepath.Join(w.CopyFolder(), scratchFolder) }

// evictCopies removes the copies that are not in use, the longest unused first, until the rest are within bounds.
func evictCopies(folder string, count int, bytes int64) {
	for _, dir := range NewestFirst(folder) {
		written, _ := os.ReadFile(filepath.Join(dir, "size"))
		size, _ := strconv.ParseInt(string(written), 10, 64)
		count, bytes = count-1, bytes-size
		if count >= 0 && bytes >= 0 {
			continue
		}
		if lock, err := process.TryLock(filepath.Join(dir, "lock"), process.Exclusive); err == nil {
			removeCopy(dir)
			lock.Release()
		}
	}
}

// NewestFirst lists the paths of a folder's entries by the time that each was last changed.
func NewestFirst(folder string) []string {
	paths := list.Map(namesIn(folder), func(name string) string { return filepath.Join(folder, name) })
	modified := func(path string) int64 {
		s, _ := stampOf(path) // one that has gone comes last
		return s.Modified
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(modified(b), modified(a)) })
	return paths
}

// removeCopy needs the copy's lock, which it removes last.
func removeCopy(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != "lock" {
			_ = process.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.RemoveAll(dir)
}
