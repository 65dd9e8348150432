package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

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
	type found struct {
		dir  string
		used time.Time
	}
	var copies []found
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			copies = append(copies, found{filepath.Join(folder, entry.Name()), info.ModTime()})
		}
	}
	slices.SortFunc(copies, func(a, b found) int { return b.used.Compare(a.used) })
	for _, c := range copies {
		written, _ := os.ReadFile(filepath.Join(c.dir, "size"))
		size, _ := strconv.ParseInt(string(written), 10, 64)
		if count, bytes = count-1, bytes-size; count >= 0 && bytes >= 0 {
			continue
		}
		if lock, err := process.TryLock(filepath.Join(c.dir, "lock"), process.Exclusive); err == nil {
			removeCopy(c.dir)
			lock.Release()
		}
	}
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
