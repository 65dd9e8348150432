package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/verdict/verdict/core/internal/process"
)

// The bounds on copies.
const (
	mostCopies     = 4
	mostCopyBytes  = 8 << 30  // in one copy's files
	mostTotalBytes = 16 << 30 // in all copies, with their build products
)

// evictCopies removes the copies that are not in use, the longest unused first, until the rest are within bounds.
func evictCopies(stateDir string, count int, bytes int64) {
	type found struct {
		dir  string
		used time.Time
	}
	var copies []found
	entries, _ := os.ReadDir(filepath.Join(stateDir, "copies"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			copies = append(copies, found{filepath.Join(stateDir, "copies", entry.Name()), info.ModTime()})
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
